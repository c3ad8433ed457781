"""Looking places up in one index: Tantivy proposes candidates, and `ranking` puts them in order."""

from collections.abc import Container, Iterable

from tantivy import Occur, Query

from closeup.domain import Point
from closeup.geo import distance_m
from closeup.places import ranking
from closeup.places.blocks import block_around
from closeup.places.index import Entry, Index, all_of, any_of, described, marked, named
from closeup.places.reading import Reading

CANDIDATES = 16
LEADS = 400  # places that the rarest terms may bring up for scoring; commoner terms only add to their scores
NEAR_BONUS = ((1, 3.0), (3, 3.0))  # block levels, and their worth in BM25's units, where a rare word earns about 8
ADDRESS_BONUS = 0.5
BRANCHES = 5
OF_THE_KIND, BY_INITIALS = 0.95, 0.75

Found = tuple[float, int, Entry]


class Search:
    def __init__(self, index: Index, hidden: Container[int], reading: Reading, near: Point | None, limit: int) -> None:
        self._index, self._hidden, self._reading, self._near, self._limit = index, hidden, reading, near, limit
        self._found: dict[int, tuple[float, int, Entry]] = {}

    def run(self) -> list[tuple[float, int, Entry]]:
        reading, index, near = self._reading, self._index, self._near
        wanted = max(CANDIDATES, self._limit)
        if query := self._query():
            rows = index.best(query, wanted)
            self._consider(rows)
            if len(rows) == wanted and self._found:
                self._branches(rows[-1])
        if reading.kind:
            self._consider(self._pick(marked(reading.kind.mark), self._limit, index.count), OF_THE_KIND)
        if reading.initials:
            self._consider(self._pick(marked(reading.initials), BRANCHES, 0), BY_INITIALS)
        return list(self._found.values())

    def _pick(self, query: Query, limit: int, at_most: int) -> list[int]:
        return (
            self._index.nearest(query, self._near, limit, at_most) if self._near else self._index.foremost(query, limit)
        )

    def _query(self) -> Query | None:
        vocabulary, clauses = self._index.vocabulary, []
        for meant, sense in self._reading.senses.items():
            if uses := vocabulary.named.get(meant):
                clauses.append((uses, named(meant)))
            if uses := vocabulary.described.get(meant):
                clauses.append((uses * 2, Query.const_score_query(described(meant), sense.gain * ADDRESS_BONUS)))
        if not clauses:
            return None
        clauses.sort(key=lambda clause: clause[0])
        leads, rest, brought = [], [], 0
        for uses, query in clauses:
            brought += uses
            if brought <= LEADS or not leads:
                leads.append(query)
            else:
                rest.append((Occur.Should, query))
        if self._near:
            for level, bonus in NEAR_BONUS:
                rest.append((Occur.Should, Query.const_score_query(marked(block_around(*self._near, level)), bonus)))
        return Query.boolean_query([(Occur.Must, any_of(leads)), *rest])

    def _branches(self, last: int) -> None:
        _, covered, entry = max(self._found.values(), key=lambda found: found[0])
        if covered and last in self._found and self._found[last][1] & covered == covered:
            shared = {word for name in entry.names[:1] for word in name.terms if word in self._reading.senses}
            if shared:
                at_most = min(self._index.vocabulary.named[word] for word in shared)
                self._consider(self._pick(all_of(map(named, shared)), BRANCHES, at_most))

    def _consider(self, rows: Iterable[int], least: float = 0) -> None:
        for row in rows:
            if row in self._hidden or (row in self._found and not least):
                continue
            entry = self._index.entry(row)
            fit, covered = ranking.match(self._reading, entry)
            if fit := max(fit, least):
                score = fit + ranking.PROMINENCE * entry.prominence
                if self._near:
                    score -= ranking.remoteness(distance_m(entry.lat, entry.lon, *self._near))
                self._found[row] = score, covered, entry
