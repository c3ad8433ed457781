"""How good a written answer is: a logistic regression over `features`."""

import math
import threading
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from closeup.domain import Invalid
from closeup.sentences import DIMENSIONS, Sentences, Vectors
from closeup.settings import model_folder
from closeup.trust.features import LETTERS, NAMES, Floats, Language, Thread, describe

FILE = "weights.npz"
VECTORS_REMEMBERED = 5000  # 8 MB, so that a question and its earlier answers are seldom encoded twice


class Weights(NamedTuple):
    slopes: Floats  # one for each feature, then the intercept
    language: Language

    @classmethod
    def load(cls, models: Path) -> "Weights":
        path = model_folder(models, "quality") / FILE
        try:
            with np.load(path) as saved:
                slopes, trigrams, words = saved["slopes"], saved["trigrams"].astype(np.float64), saved["words"].tolist()
            if slopes.shape == (len(NAMES) + DIMENSIONS + len(words) + 1,) and trigrams.shape == (LETTERS**3,):
                return cls(slopes, Language(trigrams, {word: at for at, word in enumerate(words)}))
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            pass
        raise Invalid(f"{path} holds no quality model for this version; make it again with `closeup train quality`.")

    def save(self, models: Path) -> Path:
        (folder := models / "quality").mkdir(parents=True, exist_ok=True)
        trigrams, words = self.language.trigrams.astype(np.float16), np.array(list(self.language.common), str)
        np.savez_compressed(folder / FILE, slopes=self.slopes, trigrams=trigrams, words=words)
        return folder


class Quality:
    """Safe across threads."""

    def __init__(self, weights: Weights, sentences: Sentences) -> None:
        self._weights, self._sentences = weights, sentences
        self._vectors: LRUCache[str, Vectors] = LRUCache(VECTORS_REMEMBERED)
        self._lock = threading.Lock()

    def score(self, thread: Thread, most: int | None = None) -> list[float]:
        """The chance that each of the first `most` replies is a good answer."""
        if not thread.replies:
            return []
        vectors = self._embed([thread.question, *(reply.text for reply in thread.replies)])
        rows = describe(thread, vectors, self._weights.language, self._sentences, most)
        return [float(score) for score in chance(rows @ self._weights.slopes[:-1] + self._weights.slopes[-1])]

    def nudged(self, score: float, feature: str, change: float) -> float:
        """What a score becomes when one feature changes, without reading the text again."""
        gain = math.exp(self._weights.slopes[NAMES.index(feature)] * change)
        return score * gain / (score * gain + 1 - score)

    def _embed(self, texts: list[str]) -> Vectors:
        with self._lock:
            known = {text: self._vectors[text] for text in texts if text in self._vectors}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, self._sentences.embed(new), strict=True))
        with self._lock:
            self._vectors.update((text, known[text]) for text in new)
        return np.stack([known[text] for text in texts])


def chance(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
