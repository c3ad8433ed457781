"""The one sentence encoder, shared by answer quality and the archive."""

import threading
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer

from closeup.settings import model_folder

DIMENSIONS = 384
# The length that the encoder was trained at. What follows it is ignored.
MOST_TOKENS = 128
# Far more than fills MOST_TOKENS; cutting first keeps a huge text from costing the tokenizer anything.
MOST_CHARACTERS = 2000
# Texts are sorted by length and padded within a batch; larger batches are no faster on one core.
BATCH = 16

Vectors = NDArray[np.float32]


class Sentences:
    """Turns texts into unit vectors whose dot product says how alike they are in meaning. Safe across threads."""

    def __init__(self, models: Path) -> None:
        self._folder = model_folder(models, "sentences")
        self._loading = threading.Lock()
        self._parts: tuple[CompiledTokenizer, ctranslate2.Encoder] | None = None

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row for each text. It blocks for a millisecond or two a text, so call it off the event loop."""
        _, encoder = self._load()
        ids = [self._ids(text) for text in texts]
        by_length = sorted(range(len(ids)), key=lambda row: len(ids[row]))
        vectors = np.empty((len(ids), DIMENSIONS), np.float32)
        for start in range(0, len(ids), BATCH):
            rows = by_length[start : start + BATCH]
            states = np.asarray(encoder.forward_batch([ids[row] for row in rows]).last_hidden_state)
            for row, state in zip(rows, states, strict=True):
                vectors[row] = state[: len(ids[row])].mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is one of the 20,000 or so common ones that the encoder holds whole."""
        return self._load()[0].token_to_id(word) is not None

    def _ids(self, text: str) -> list[int]:
        # Half a surrogate pair is legal in JSON and in a Python string, but the tokenizer takes only UTF-8.
        ids: list[int] = self._load()[0].encode(text[:MOST_CHARACTERS].encode(errors="replace").decode()).ids
        return ids[:-1][: MOST_TOKENS - 1] + ids[-1:]

    def _load(self) -> tuple[CompiledTokenizer, ctranslate2.Encoder]:
        with self._loading:
            if self._parts is None:
                self._parts = (
                    Tokenizer.from_file(str(self._folder / "tokenizer.json")).compile(),
                    ctranslate2.Encoder(str(self._folder), compute_type="int8", intra_threads=1),
                )
            return self._parts
