"""Where the open questions are."""

from itertools import count

import numpy as np
from rtree.index import Index as Rtree

from closeup.domain import Box, Point, Question, Site

SHAPE = {"leaf_capacity": 16, "index_capacity": 16, "near_minimum_overlap_factor": 4}
PACKING_GAIN = 20  # boxes are packed into a new tree in the time that one takes to insert


class Chart:
    """An rtree of the boxes around questions' sites. New ones wait until it is read, as thousands do at a start."""

    def __init__(self) -> None:
        self._tree, self._numbers = Rtree(**SHAPE), count()
        self._waiting: dict[str, Site] = {}
        self._entries: dict[str, tuple[int, list[Box]]] = {}
        self._ids: dict[int, str] = {}

    def add(self, question: Question) -> None:
        if question.id not in self._entries:
            self._waiting[question.id] = question.site

    def discard(self, id: str) -> None:
        self._waiting.pop(id, None)
        if id in self._entries:
            number, parts = self._entries.pop(id)
            del self._ids[number]
            for part in parts:
                self._tree.delete(number, part)

    def touching(self, box: Box) -> list[str]:
        """The ids, the latest added first."""
        self._enter_waiting()
        numbers = set[int]()
        for part in box.parts():
            found, _ = self._tree.intersection_v([part[:2]], [part[2:]])  # type: ignore[no-untyped-call]
            numbers.update(found.tolist())
        return [self._ids[number] for number in sorted(numbers, reverse=True)]

    def _enter_waiting(self) -> None:
        afresh = len(self._waiting) * PACKING_GAIN > len(self._entries)
        for id, site in self._waiting.items():
            number, parts = next(self._numbers), Box.around(Point(site.lat, site.lon), site.extent_m).parts()
            self._entries[id], self._ids[number] = (number, parts), id
            for part in () if afresh else parts:
                self._tree.insert(number, part)
        self._waiting = {}
        if afresh:
            rows = np.array([(number, *part) for number, parts in self._entries.values() for part in parts])
            self._tree = Rtree((rows[:, 0].astype(np.int64), rows[:, 1:3], rows[:, 3:]), **SHAPE)
