"""Each item as a point: x is its log likelihood among the relevant, and y among the rest.

An item is a direction in a space of terms and of meaning, and a class is a von Mises-Fisher distribution over
directions. A log likelihood is then, but for constants, the cosine to the class's mean.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from closeup.archive import concepts, vectors
from closeup.archive.engine import Engine
from closeup.archive.texts import Text
from closeup.archive.vectors import unit
from closeup.sentences import Vectors

# What goes into a class's mean, counted in training labels: so a few real labels outweigh the pseudo-judgments.
NEED_WEIGHT, POOL_WEIGHT, FIELD_WEIGHT = 2.0, 1.0, 5.0


class Plane:
    def __init__(self, engine: Engine, need: str, rows: Sequence[int]) -> None:
        index, text = engine.index, Text.of(need)
        counts = [concepts.counted(" ".join([index[row].whole, *index[row].answers[:1]])) for row in rows]
        counts.append(concepts.counted(need))
        columns = {term: at for at, term in enumerate(dict.fromkeys(term for one in counts for term in one))}
        words = np.zeros((len(counts), len(columns)), np.float32)
        for vector, one in zip(words, counts, strict=True):
            vector[[columns[term] for term in one]] = list(one.values())
        words *= np.array([index.rarity(term) for term in columns], np.float32)
        meanings = np.vstack([index.cloud.at(rows), vectors.embed(engine.encoder, [text])])
        directions = unit(np.hstack([unit(words), index.cloud.centred(meanings)]))
        self._cosines = directions @ directions.T  # the need comes last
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
        cosines: Vectors = ((products - own) / length_without)[:-1]
        return cosines
