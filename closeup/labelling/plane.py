"""Each item as a point: x is its log likelihood among the relevant, and y among the rest.

An item is a direction in a space of terms and of meaning, and a class is a von Mises-Fisher distribution over
directions. A log likelihood is then, but for constants, the cosine to the class's mean.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from closeup.archive import concepts, vectors
from closeup.archive.engine import Engine
from closeup.archive.index import Index
from closeup.archive.texts import Text
from closeup.sentences import Vectors

# What goes into a class's mean, counted in training labels: so a few real labels outweigh the pseudo-judgments.
NEED_WEIGHT, POOL_WEIGHT, FIELD_WEIGHT = 2.0, 1.0, 5.0


class Plane:
    def __init__(self, engine: Engine, need: str, rows: Sequence[int]) -> None:
        index = engine.index
        texts = [" ".join([index[row].whole, *index[row].answers[:1]]) for row in rows]
        meanings = np.vstack([index.cloud.at(rows), vectors.embed(engine.encoder, [Text.of(need)])])
        centred = index.cloud.centred(meanings)
        self._cosines = (_cosines_by_terms([*texts, need], index) + centred @ centred.T) / 2  # the need comes last
        self.rows = list(rows)

    def points(self, pooled: Mapping[int, float], training: Mapping[int, bool]) -> Vectors:
        """A row of x and y for each item. None has a say in its own position."""
        votes = np.array([0 if row in training else pooled.get(row, 0) for row in self.rows])
        outside = np.array([row not in pooled and row not in training for row in self.rows])
        relevant = [training.get(row) is True for row in self.rows] + POOL_WEIGHT * votes / (sum(pooled.values()) or 1)
        others = [training.get(row) is False for row in self.rows] + FIELD_WEIGHT * outside / max(outside.sum(), 1)
        return np.column_stack([self._to_mean(np.append(relevant, NEED_WEIGHT)), self._to_mean(np.append(others, 0))])

    def _to_mean(self, weights: Vectors) -> Vectors:
        products = self._cosines @ weights
        own = weights * self._cosines.diagonal()
        length_without = np.sqrt(np.maximum(weights @ products - 2 * weights * products + weights * own, 1e-6))
        return np.asarray((products - own) / length_without, np.float32)[:-1]


def _cosines_by_terms(texts: Sequence[str], index: Index) -> Vectors:
    counted = [_counted(text) for text in texts]
    said = np.concatenate([hashes for hashes, _ in counted])
    _, first, columns, holders = np.unique(said, return_index=True, return_inverse=True, return_counts=True)
    rows = np.repeat(np.arange(len(texts)), [len(hashes) for hashes, _ in counted])
    terms = [term for _, weights in counted for term in weights]
    weights = np.array([weight for _, weights in counted for weight in weights.values()])
    weights *= np.array([index.rarity(terms[at]) for at in first])[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    # Most terms are in one text alone, and so add to no product but its own.
    shared = holders[columns] > 1
    matrix = np.zeros((len(texts), np.count_nonzero(holders > 1)), np.float32)
    matrix[rows[shared], (np.cumsum(holders > 1) - 1)[columns[shared]]] = weights[shared]
    cosines: Vectors = matrix @ matrix.T
    np.fill_diagonal(cosines, 1)
    return cosines


@lru_cache(maxsize=1000)  # a game meets the same few hundred items at every move
def _counted(text: str) -> tuple[NDArray[np.int64], dict[str, float]]:
    weights = concepts.counted(text)
    return np.fromiter(map(hash, weights), np.int64), weights
