"""One index as a look-up sees it: without the rows that an edit replaces or removes."""

from msgspec import Struct
from tantivy import Query

from closeup.domain import Point
from closeup.places import blocks
from closeup.places.index import TOWN_LEVEL, Index, all_of, marked

FETCHED_WHOLE = 128  # matches that are cheaper to fetch and measure than to narrow down block by block
SPARSE = 1000  # matches in all, up to which the smallest block seldom holds enough
MOST_FETCHED = 2048  # 2 ms; reached only from far outside a place where a chain is very dense


class Layer(Struct, frozen=True):
    index: Index
    hidden: frozenset[int] = frozenset()

    def best(self, query: Query, limit: int, by: str | None = None) -> list[int]:
        """The best matches by BM25, or else the highest in a field."""
        rows, fetched = self.index.search(query, limit, by), limit
        if self.hidden.isdisjoint(rows):
            return rows
        while len(shown := [row for row in rows if row not in self.hidden]) < limit and len(rows) == fetched:
            rows = self.index.search(query, fetched := 4 * fetched, by)
        return shown[:limit]

    def nearest(self, query: Query, near: Point, limit: int, at_most: int) -> list[int]:
        """The matches nearest a point, given that there are `at_most` so many in all."""
        points = self.index.atlas.points
        if at_most <= SPARSE and len(rows := self.best(query, FETCHED_WHOLE)) < FETCHED_WHOLE:
            return points.nearest(rows, *near, limit)
        rows = []  # each step keeps them, since a larger block may hold more matches than are fetched
        for level in blocks.LEVELS[at_most <= SPARSE :]:
            in_block = self._all(all_of([query, marked(blocks.block_around(*near, level))]))
            rows = points.nearest(rows + in_block, *near, limit)
            enough = len(rows) == limit or (rows and level > TOWN_LEVEL)
            if enough and points.distance_m(rows[0], *near) <= blocks.reach_m(near.lat, level):
                return rows
        return points.nearest(rows + self._all(query), *near, limit)

    def _all(self, query: Query) -> list[int]:
        # Tantivy sets aside room for the limit, so a large one is slow even where little matches.
        rows = self.best(query, FETCHED_WHOLE)
        return rows if len(rows) < FETCHED_WHOLE else self.best(query, MOST_FETCHED)
