"""Entries as points of meaning, and the nearest of them to a query."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from closeup.archive.texts import Entry, Text
from closeup.sentences import DIMENSIONS, Vectors

# Beside the whole text's 1. On SemEval's development split anything from 0.5 to 1 does as well.
TITLE_SHARE = ANSWERS_SHARE = 0.5
ANSWERS_EMBEDDED, CHARACTERS_AN_ANSWER = 5, 200  # the encoder reads no further, and an answer's start says most
# Comparing signs finds these many; exact products then order them. The benchmark prints what that misses.
SHORTLIST = 600
# The centre of a handful of entries is mostly those entries themselves, so it counts in full only well past this.
CENTRE_DOUBT = 50
_WORDS = DIMENSIONS // 64


class Encoder(Protocol):
    def embed(self, texts: Sequence[str]) -> Vectors: ...


def embed(encoder: Encoder, texts: Sequence[Text]) -> Vectors:
    """One unit vector for each, which blends its whole text, its title and any answers."""
    blends = [_blend(text) for text in texts]
    distinct = list(dict.fromkeys(part for blend in blends for part, _ in blend))
    found = dict(zip(distinct, encoder.embed(distinct), strict=True))
    sums = [sum(share * found[part] for part, share in blend) for blend in blends]
    return unit(np.array(sums, np.float32).reshape(-1, DIMENSIONS))


def _blend(text: Text) -> list[tuple[str, float]]:
    parts = [(text.whole, 1.0), (text.title or text.whole, TITLE_SHARE)]
    if isinstance(text, Entry) and text.answers:
        starts = (answer[:CHARACTERS_AN_ANSWER] for answer in text.answers[:ANSWERS_EMBEDDED])
        parts.append((" ".join(starts), ANSWERS_SHARE))
    return parts


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def pack(vector: Vectors) -> bytes:
    """A byte a dimension. Only the direction is kept."""
    return bytes(np.rint(vector * (127 / np.abs(vector).max())).astype(np.int8))


def packed(encoder: Encoder, texts: Sequence[Text]) -> list[bytes]:
    return [pack(vector) for vector in embed(encoder, texts)]


def is_packed(stored: bytes | None) -> bool:
    return stored is not None and len(stored) == DIMENSIONS and any(stored)


class Cloud:
    """Packed vectors by row. Their signs are an eighth of their size, and 100,000 are scanned in a millisecond."""

    def __init__(self) -> None:
        self._bytes = np.zeros((0, DIMENSIONS), np.int8)
        self._signs = np.zeros((_WORDS, 0), np.uint64)
        self._scales = np.zeros(0, np.float32)  # to unit length; 0 marks an empty row
        self._sum, self._count, self._end = np.zeros(DIMENSIONS), 0, 0

    def put(self, rows: Sequence[int], packed: Sequence[bytes]) -> None:
        self._end = max(self._end, max(rows, default=-1) + 1)
        if (lacking := self._end - len(self._scales)) > 0:
            more = max(lacking, len(self._scales) // 4)
            self._bytes = np.pad(self._bytes, ((0, more), (0, 0)))
            self._signs = np.pad(self._signs, ((0, 0), (0, more)))
            self._scales = np.pad(self._scales, (0, more))
        at, vectors = np.array(rows, np.intp), np.frombuffer(b"".join(packed), np.int8).reshape(-1, DIMENSIONS)
        self._bytes[at] = vectors
        self._signs[:, at] = np.packbits(vectors > 0, axis=1).view(np.uint64).T
        self._scales[at] = 1 / np.linalg.norm(vectors.astype(np.float32), axis=1)
        self._sum += self.at(rows).sum(axis=0)
        self._count += len(rows)

    def clear(self, rows: Sequence[int]) -> None:
        self._sum -= self.at(rows).sum(axis=0)
        self._count -= len(rows)
        self._scales[list(rows)] = 0

    def at(self, rows: Sequence[int]) -> Vectors:
        at = np.array(rows, np.intp)
        vectors: Vectors = self._bytes[at] * self._scales[at, None]
        return vectors

    def centred(self, vectors: Vectors) -> Vectors:
        """Without what the whole archive has in common, such as the name of its town."""
        return unit(vectors - (self._sum / (self._count + CENTRE_DOUBT)).astype(np.float32))

    def nearest(self, query: Vectors, count: int, among: Sequence[int] | None = None) -> list[int]:
        rows = self._shortlist(query, max(SHORTLIST, count)) if among is None else np.array(among, np.intp)
        products = self._bytes[rows].astype(np.float32) @ query * self._scales[rows]
        best: list[int] = rows[np.argsort(-products, kind="stable")[:count]].tolist()
        return best

    def _shortlist(self, query: Vectors, count: int) -> NDArray[np.intp]:
        """The rows whose signs differ least from the query's."""
        differing = (self._scales[: self._end] == 0) * np.uint16(DIMENSIONS + 1)
        for word, signs in zip(np.packbits(query > 0).view(np.uint64), self._signs, strict=True):
            differing += np.bitwise_count(signs[: self._end] ^ word)
        most = min(int(np.searchsorted(np.bincount(differing).cumsum(), count)), DIMENSIONS)
        rows = np.flatnonzero(differing <= most)
        return rows[np.argsort(differing[rows], kind="stable")[:count]]
