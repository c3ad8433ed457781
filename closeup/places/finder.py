"""Finding places by name: Tantivy proposes a few candidates, and `ranking` puts them in order.

Tantivy answers a plain AND or OR of terms in 10 to 30 µs, but takes 500 over one query that holds every wish as
an optional clause. So a search is a series of small questions, which stops when more could not change the answer.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tantivy import Query

from closeup.domain import Point
from closeup.geo import distance_m
from closeup.places import ranking
from closeup.places.blocks import block_around
from closeup.places.index import Entry, Index, all_of, any_of, decode_place, marked, mentioned, named, spelt
from closeup.places.kinds import KIND_TERMS
from closeup.places.merging import differ
from closeup.places.reading import Reading, bits
from closeup.places.words import FEWEST_INITIALS, MOST_INITIALS

CANDIDATES = 8  # from each question: more found nothing better, and each costs 6 µs to rank
BRANCHES = 4  # of a chain that are sure to be considered, nearest first
RAREST = 5  # words by which partial matches are sought
LOCAL_LEVEL = 1  # the block, 5 km wide, in which partial matches get a turn of their own
DOUBTFUL = 0.25  # if the best place so far costs more, names that are merely spelt alike are tried too
FAR_BEHIND = 0.55  # a wording that costs this much more than the best is noise, unless it wins on distance
# The cost of wording where the query is a place's kind, where it is its initials, and the other way round.
OF_THE_KIND, BY_INITIALS, AS_INITIALS = 0.02, 0.2, 0.45
LONGEST_SPELT = 40  # letters
BY_DISTRICT = 0.9  # the worth of the words that name a landmark, for a branch beside it
DISTRICT_M = 1500  # how far from a landmark a branch may be and still go by its name
SAME_CHAIN = 0.5  # of the difference in wording, which is forgiven between its branches
DOUBLE_M = 50  # between two maps' records of one place


class Layer(NamedTuple):
    index: Index
    hidden: frozenset[int] = frozenset()  # the rows that an edit replaces or removes


class Candidate(NamedTuple):
    cost: float
    wording: float
    covered: int
    entry: Entry


def find(layers: Sequence[Layer], query: str, near: Point | None, limit: int) -> list[Entry]:
    reading = Reading(query, [index.vocabulary for index, _ in layers])
    if not reading.terms:
        return []
    found = [each for layer in layers for each in _Search(layer, reading, near, limit).run()]
    if near and found:
        found = _as_one_chain(found)
    found.sort(key=lambda each: each.cost)
    shown: list[Entry] = []
    for _, wording, _, entry in found:
        if len(shown) < limit and wording <= found[0].wording + FAR_BEHIND and not _has_double(entry, shown):
            shown.append(entry)
    return shown


class _Search:
    def __init__(self, layer: Layer, reading: Reading, near: Point | None, limit: int) -> None:
        self._index, self._hidden = layer
        self._reading, self._near, self._limit = reading, near, limit
        self._found: dict[int, Candidate] = {}
        self._seen = set(self._hidden)
        self._best_wording = ranking.NO_MATCH[0]

    def run(self) -> Iterable[Candidate]:
        reading = self._reading
        self._whole(named)
        verbatim = self._best_wording <= ranking.VERBATIM
        if not verbatim:
            if reading.widen():
                self._seen = set(self._hidden)
                self._whole(named)
            self._whole(mentioned)
        if len(reading.senses) > 1:
            self._partial(everywhere=not (verbatim and self._near))
        if not verbatim and len(reading.terms) > 1:
            self._by_district()
        if not verbatim and min((each.cost for each in self._found.values()), default=1) > DOUBTFUL:
            self._alike()
        if reading.kind:
            self._consider(self._pick(marked(reading.kind.mark), self._limit, self._index.count), OF_THE_KIND)
        if (
            len(reading.terms) == 1
            and FEWEST_INITIALS <= len(reading.letters) <= MOST_INITIALS
            and reading.letters.isalpha()
        ):
            self._consider(self._pick(marked(reading.letters), BRANCHES, 0), BY_INITIALS)
        return self._found.values()

    def _whole(self, field: Callable[[str], Query]) -> None:
        """Places that answer every word."""
        choices = self._reading.choices
        if all(choices):
            query, wanted = self._every(field, choices), max(CANDIDATES, self._limit)
            rows = self._index.best(query, wanted)
            self._consider(rows)
            if len(rows) == wanted:
                self._consider(self._pick(query, max(BRANCHES, self._limit // 2), self._fewest(choices)))
                self._branches()

    def _partial(self, *, everywhere: bool) -> None:
        """Names that have some of the words."""
        reading = self._reading
        known = [at for at, choice in enumerate(reading.choices) if choice]
        rarest = sorted(known, key=reading.weights.__getitem__)[-RAREST:]
        # Tantivy weighs a term by its own rarity, which flatters an odd guess at a common word.
        senses = [(meant, *reading.senses[meant][1:]) for at in rarest for meant in reading.choices[at]]
        query = any_of([Query.boost_query(named(meant), gain / fill) for meant, gain, fill in senses])
        if everywhere:
            rows = self._index.best(query, CANDIDATES)
            self._consider(rows)
            if len(rows) < CANDIDATES:
                return
        if self._near:
            self._consider(self._index.best(self._local(query), CANDIDATES))
        if everywhere:
            self._branches()

    def _alike(self) -> None:
        """Names spelt nearly the same, wherever their spaces are, and a name that is the query's initials."""
        if trigrams := self._index.rare_trigrams(self._reading.letters[:LONGEST_SPELT]):
            query = any_of(list(map(spelt, trigrams)))
            self._consider(self._index.best(query, CANDIDATES))
            self._consider(self._index.best(self._local(query), CANDIDATES) if self._near else [])
        for letters in self._reading.initials():
            rows = self._pick(named(letters), BRANCHES, self._reading.uses(letters))
            self._consider([row for row in rows if self._index.entry(row).names[0].letters == letters], AS_INITIALS)

    def _local(self, query: Query) -> Query:
        return all_of([query, marked(block_around(*self._near, LOCAL_LEVEL))]) if self._near else query

    def _branches(self) -> None:
        """If the best wording is a chain's, its nearest branches."""
        if self._near and self._found:
            name = min(self._found.values(), key=lambda each: each.wording).entry.names[0]
            if sum(each.entry.names[0].letters == name.letters for each in self._found.values()) > 1:
                choices = [[word] for word in name.terms]
                self._consider(self._pick(self._every(named, choices), BRANCHES, self._fewest(choices)))

    def _by_district(self) -> None:
        """A brand followed by a landmark or a district: the branch there, even if it has no address to show it."""
        reading, count = self._reading, len(self._reading.terms)
        cuts = {covered: at for at in range(1, count) for covered in (bits(0, at), bits(at, count))}
        parts = [each for each in self._found.values() if each.covered in cuts]
        if not parts or not all(reading.choices):
            return
        at = cuts[min(parts, key=lambda each: each.wording).covered]
        if KIND_TERMS.issuperset(reading.terms[at:]):
            return
        brand, district = reading.choices[:at], self._every(named, reading.choices[at:])
        for row in self._index.best(district, 1):
            centre = Point((landmark := self._index.entry(row)).lat, landmark.lon)
            for branch in self._index.nearest(self._every(mentioned, brand), centre, 1, self._fewest(brand)):
                entry = self._index.entry(branch)
                closeness = 1 - (distance_m(entry.lat, entry.lon, *centre) / DISTRICT_M) ** 2
                if closeness > 0 and branch not in self._hidden and self._is_just(entry, brand):
                    gain = sum(reading.weights[at:]) * BY_DISTRICT * closeness
                    self._keep(branch, entry, *ranking.mismatch(reading, entry, bits(at, count), gain))

    def _is_just(self, entry: Entry, brand: list[list[str]]) -> bool:
        """Whether a place is of that kind, or its name is the brand with nothing telling added."""
        meant = KIND_TERMS.union(*brand)
        return f" {brand[0][0]} " in entry.kind or any(meant.issuperset(name.terms) for name in entry.names)

    def _every(self, field: Callable[[str], Query], choices: list[list[str]]) -> Query:
        return all_of(
            [field(choice[0]) if len(choice) == 1 else any_of(list(map(field, choice))) for choice in choices]
        )

    def _fewest(self, choices: list[list[str]]) -> int:
        """No more places than this can answer every word."""
        return min(sum(map(self._reading.uses, choice)) for choice in choices)

    def _pick(self, query: Query, limit: int, at_most: int) -> list[int]:
        """Among equals: the nearest, or else the most prominent."""
        if self._near:
            return self._index.nearest(query, self._near, limit, at_most)
        return self._index.foremost(query, limit)

    def _consider(self, rows: Iterable[int], wording: float | None = None) -> None:
        for row in rows:
            if wording is not None and row not in self._hidden:
                self._keep(row, self._index.entry(row), wording, self._reading.everything)
            elif row not in self._seen:
                self._seen.add(row)
                entry = self._index.entry(row)
                self._keep(row, entry, *ranking.mismatch(self._reading, entry))

    def _keep(self, row: int, entry: Entry, wording: float, covered: int) -> None:
        if wording < (self._found[row].wording if row in self._found else ranking.NO_MATCH[0]):
            away_m = distance_m(entry.lat, entry.lon, *self._near) if self._near else None
            self._found[row] = Candidate(
                wording + ranking.remoteness(away_m, entry.prominence), wording, covered, entry
            )
            self._best_wording = min(self._best_wording, wording)


def _as_one_chain(found: list[Candidate]) -> list[Candidate]:
    """A chain's branches are written in many ways (Costa, Costa Coffee, Costa Express), and the nearest is wanted."""
    _, best, _, leader = min(found, key=lambda each: each.wording)
    if not leader.in_chain:
        return found
    brand = set(leader.names[0].terms)

    def evened(each: Candidate) -> Candidate:
        name = each.entry.names[0].terms
        alike = brand.issubset(name) or (brand.issuperset(name) and name[0] == leader.names[0].terms[0])
        if not alike or differ(each.entry.family, leader.family):
            return each
        return each._replace(cost=each.cost - SAME_CHAIN * (each.wording - best))

    return list(map(evened, found))


def _has_double(entry: Entry, shown: list[Entry]) -> bool:
    """Whether another source's record of this place is shown already, under a name that merging could not equate."""
    for other in shown:
        if other.origin != entry.origin and distance_m(entry.lat, entry.lon, other.lat, other.lon) <= DOUBLE_M:
            alike = any(KIND_TERMS.issuperset(set(a.terms) ^ set(b.terms)) for a in entry.names for b in other.names)
            if alike and not differ(entry.family, other.family):
                return not differ(decode_place(entry.place).floor or "", decode_place(other.place).floor or "")
    return False
