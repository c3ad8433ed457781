"""Where the open questions are."""

from itertools import count

from rtree.index import Index as Rtree

from closeup.domain import Box, Point, Question


class Chart:
    """An rtree of the boxes around questions' sites."""

    def __init__(self) -> None:
        self._tree, self._numbers = Rtree(leaf_capacity=16, index_capacity=16, near_minimum_overlap_factor=4), count()
        self._entries: dict[str, tuple[int, list[Box]]] = {}
        self._ids: dict[int, str] = {}

    def add(self, question: Question) -> None:
        if question.id not in self._entries:
            site, number = question.site, next(self._numbers)
            parts = Box.around(Point(site.lat, site.lon), site.extent_m).parts()
            self._entries[question.id], self._ids[number] = (number, parts), question.id
            for part in parts:
                self._tree.insert(number, part)

    def discard(self, id: str) -> None:
        if id in self._entries:
            number, parts = self._entries.pop(id)
            del self._ids[number]
            for part in parts:
                self._tree.delete(number, part)

    def touching(self, box: Box) -> list[str]:
        """The ids, the latest added first."""
        numbers = set[int]()
        for part in box.parts():
            found, _ = self._tree.intersection_v([part[:2]], [part[2:]])  # type: ignore[no-untyped-call]
            numbers.update(found.tolist())
        return [self._ids[number] for number in sorted(numbers, reverse=True)]
