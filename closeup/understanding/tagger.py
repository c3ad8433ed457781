"""One pass of a small encoder says whether a query is live, and which of its words name the place."""

from pathlib import Path
from typing import NamedTuple

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from closeup.understanding.lexicon import Lexicon
from closeup.understanding.words import MARKS, Span, Word

# The encoder's table of positions: about forty words, and more than any live query needs.
MOST_PIECES = 64
# The start and the ending of a word tell what it is; the middle of a long foreign name only costs time.
MOST_PIECES_A_WORD = 4
# Each piece's type is its word's nameness (0 to 5) and whether it was typed with a capital.
TYPES = 12
# Added to the score of a span that would begin or end inside a word, or run backwards.
IMPOSSIBLE = -1e4
# In log odds against there being no name: about one chance in twenty.
DOUBT = 3

Scores = NDArray[np.float32]


class Pieces(NamedTuple):
    ids: list[int]
    types: list[int]
    firsts: dict[int, int]
    """For each piece at which a name may begin, the number of its word; `lasts` likewise for ending."""
    lasts: dict[int, int]


class Tagging(NamedTuple):
    live: float
    worded: float
    """The chance that the query is a well-formed question already."""
    span: Span | None
    doubted: Span | None = None
    """The words that came close to being taken for a name, where none were."""


class Piecer:
    """Cuts words into the encoder's pieces, for training as for serving."""

    def __init__(self, tokenizer: Tokenizer, lexicon: Lexicon) -> None:
        self._encode = tokenizer.compile().encode
        self._opening = self._encode("").ids[0]
        self._nameness = lexicon.nameness

    def word(self, plain: str) -> list[int]:
        ids = self._encode(plain, add_special_tokens=False).ids
        return ids if len(ids) <= MOST_PIECES_A_WORD else [*ids[: MOST_PIECES_A_WORD - 1], ids[-1]]

    def query(self, words: list[Word]) -> Pieces:
        pieces = Pieces([self._opening], [0], {}, {})
        for number, (plain, typed, _) in enumerate(words):
            ids = self.word(plain)
            if len(pieces.ids) + len(ids) > MOST_PIECES:
                break
            if ids and plain not in MARKS:
                pieces.firsts[len(pieces.ids)] = pieces.lasts[len(pieces.ids) + len(ids) - 1] = number
            pieces.ids.extend(ids)
            pieces.types.extend([2 * self._nameness.get(plain, 0) + typed[0].isupper()] * len(ids))
        return pieces


def borders(batch: list[Pieces]) -> Scores:
    """For each piece, 0 where a name may begin there, and 0 where it may end."""
    allowed = np.full((2, len(batch), max(len(pieces.ids) for pieces in batch)), IMPOSSIBLE, np.float32)
    for row, pieces in enumerate(batch):
        allowed[0, row].put(list(pieces.firsts), 0)
        allowed[1, row].put(list(pieces.lasts), 0)
    return allowed


class Tagger:
    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        self._piecer = Piecer(Tokenizer.from_file(str(folder / "tokenizer.json")), lexicon)
        self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
        with np.load(folder / "heads.npz") as heads:
            self._weight, self._bias = heads["weight"].T.copy(), heads["bias"]
        self._backwards = np.tril(np.full((MOST_PIECES, MOST_PIECES), IMPOSSIBLE, np.float32), -1)

    def tag(self, queries: list[list[Word]]) -> list[Tagging]:
        batch = [self._piecer.query(words) for words in queries]
        encoded = self._encoder.forward_batch([p.ids for p in batch], token_type_ids=[p.types for p in batch])
        # Six scores a piece: begins, ends or lies in a name; and, read off the first piece: live, worded, nameless.
        scores = np.asarray(encoded.last_hidden_state) @ self._weight + self._bias
        begins, ends, inside = scores[..., :3].transpose(2, 0, 1)
        allowed, length, running = borders(batch), scores.shape[1], inside.cumsum(1)
        spans = (begins + allowed[0] - running + inside)[:, :, None] + (ends + allowed[1] + running)[:, None, :]
        spans = (spans + self._backwards[:length, :length]).reshape(len(batch), -1)
        leads = (spans.max(1) - scores[:, 0, 5]).tolist()
        chances = (0.5 + 0.5 * np.tanh(scores[:, 0, 3:5] / 2)).tolist()
        taggings = []
        for pieces, (live, worded), best, lead in zip(batch, chances, spans.argmax(1).tolist(), leads, strict=True):
            span = (pieces.firsts[best // length], pieces.lasts[best % length] + 1) if lead > -DOUBT else None
            taggings.append(Tagging(live, worded, span) if lead > 0 else Tagging(live, worded, None, span))
        return taggings
