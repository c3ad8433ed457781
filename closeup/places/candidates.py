"""The candidates for a query in one index.

Tantivy answers a plain AND or OR of terms in 10 to 30 µs, but takes 500 over one query that holds every wish as
an optional clause. So a search is a series of small questions, which stops when more could not change the answer.
"""

import math
from collections.abc import Callable, Collection

from msgspec import Struct
from tantivy import Query

from closeup.domain import Point
from closeup.geo import distance_m
from closeup.places import ranking
from closeup.places.index import (
    Entry,
    all_of,
    any_of,
    around,
    marked,
    mentioned,
    named,
    rarest,
    spelt,
    whole_name,
)
from closeup.places.layer import Layer
from closeup.places.reading import Reading

CANDIDATES = 6  # from each question: 24 found nothing better, and each takes 6 µs to rank
BRANCHES = 4  # of a chain that are sure to be considered, nearest first
SPARE = 30  # further matches fetched, which for a small chain are all its branches and save asking again
RAREST = 5  # words by which partial matches are sought
LOCAL_LEVEL = 1  # the block, 5 km wide, in which partial matches get a turn of their own
MOST_READ = 20_000  # postings, about 0.3 ms; a question that needs more is put to the searcher's region first
ONE_REGION = 100_000  # places, among which no word is as common as that
CLOSE = 0.15  # a wording that costs less leaves nothing for a place that lacks some of the words to win
DOUBTFUL = 0.3  # one that costs more may lose to a name that is merely spelt alike
REMOTE = 0.5  # past this cost in all, even a close wording is so far away that a looser one nearby may be meant
LONGEST_SPELT = 40  # letters
# The cost of wording where the query is a place's kind, where it is its initials, and the other way round.
OF_THE_KIND, BY_INITIALS, AS_INITIALS = 0.02, 0.2, 0.45

Choices = list[list[str]]
Field = Callable[[str], Query]


class Candidate(Struct, gc=False):
    entry: Entry
    cost: float
    wording: float  # the part of the cost that is not distance or obscurity
    covered: int  # the words of the query that its name answers
    located: bool  # the other words say where it is


class Search:
    def __init__(self, layer: Layer, reading: Reading, near: Point | None, limit: int) -> None:
        self._layer, self._index = layer, layer.index
        self._reading, self._near, self._limit = reading, near, limit
        self._found: dict[int, Candidate] = {}
        self._seen: set[int] = set()
        self._chains = {tuple(reading.terms)}  # names whose nearest branches have been sought
        self._around: Query | None = None
        self._unasked: Query | None = None  # of the world beyond the searcher's region
        self._best_wording = self._best_cost = math.inf

    def run(self, *, loosely: bool) -> Collection[Candidate]:
        """Unless `loosely`, only places that answer every word are sought."""
        reading = self._reading
        self._whole(named)
        if self._best_wording > CLOSE and self._index.bears(reading.letters):  # the spaces are in the wrong places
            self._very_name()
        enough = ranking.VERBATIM if loosely else CLOSE
        if self._best_wording > (CLOSE if reading.has_guessed else enough) and reading.widen():
            self._seen.clear()
            self._whole(named)
        if self._best_wording > enough and not self._index.vocabulary.described.keys().isdisjoint(reading.senses):
            if self._best_wording > CLOSE:
                self._whole(mentioned)
            elif self._best_cost > REMOTE and all(reading.choices):
                self._consider(self._layer.best(self._local(_every(mentioned, reading.choices)), BRANCHES))
        if reading.kind:
            self._admit(self._pick(marked(reading.kind.mark), self._limit, self._index.count), OF_THE_KIND)
        if reading.as_initials:
            self._admit(self._pick(marked(reading.as_initials), BRANCHES, 0), BY_INITIALS)
        if loosely and len(reading.senses) > 1:
            if self._best_wording > CLOSE or self._best_cost > REMOTE:
                self._partial()
            else:
                self._related()
        if self._unasked and self._best_wording > CLOSE:
            self._consider(self._layer.best(self._unasked, CANDIDATES))
            self._branches()
        if loosely and self._is_in_doubt():
            self._alike()
        return self._found.values()

    def _is_in_doubt(self) -> bool:
        """Whether a name that is merely spelt alike could win. The closer the best wording, the further it must be."""
        wording = self._best_wording
        return self._best_cost > (DOUBTFUL if wording > DOUBTFUL else REMOTE if wording > CLOSE else REMOTE + CLOSE)

    def _whole(self, field: Field) -> None:
        """Places that answer every word."""
        choices, wanted = self._reading.choices, max(CANDIDATES, self._limit)
        if not all(choices):
            return
        query, nearest = _every(field, choices), max(BRANCHES, wanted // 2)
        regional = self._regional(query, share := self._affordable(field, choices))
        rows = self._layer.best(regional or query, wanted + SPARE)
        self._consider(rows[:wanted])
        missed = bool(regional)  # whether a place that bears the very name may have been left out
        if share < 1 and not self._near and max(map(len, choices)) > 1:
            missed = True  # guesses at common words are not worth a second pass over the whole world
        elif len(rows) == wanted + SPARE or (len(rows) > wanted and not self._near):
            self._consider(picked := self._pick(query, nearest, min(map(sum, self._uses(field, choices)))))
            missed = not any(map(self._is_verbatim, picked))
        elif len(rows) > wanted and self._near:
            self._consider(self._index.atlas.points.nearest(rows, *self._near, nearest))
        if missed and field is named:
            self._unasked = query if regional else None
            self._very_name()
        if len(rows) > wanted or regional:
            self._branches()

    def _very_name(self) -> None:
        self._consider(self._pick(marked(whole_name(self._reading.letters)), 2, 0))

    def _related(self) -> None:
        """Nearby names with the query's first or rarest word: other spellings of the same chain or site."""
        reading = self._reading
        words = {*reading.choices[0][:1], *reading.choices[reading.weights.index(max(reading.weights))]}
        has_more = sum(map(self._index.vocabulary.in_names, words)) > len(self._found)
        if has_more and (self._near or self._affordable(named, [list(words)]) >= 1):
            self._consider(self._layer.best(self._local(_every(named, [sorted(words)])), BRANCHES))

    def _partial(self) -> None:
        """Names that have some of the words."""
        reading = self._reading
        known = [at for at, choice in enumerate(reading.choices) if choice]
        telling = sorted(known, key=reading.weights.__getitem__)[-RAREST:]
        senses = {meant: reading.senses[meant] for at in telling for meant in reading.choices[at]}
        # Tantivy weighs a term by its own rarity, which would flatter an odd guess at a common word.
        if each := {meant: Query.boost_query(named(meant), gain / fill) for meant, (_, gain, fill) in senses.items()}:
            query = any_of(list(each.values()))
            regional = self._regional(query, self._affordable(named, [list(each)]))
            self._here_and_further(query, regional or query)
            rare = rarest(each, self._index.vocabulary.in_names, MOST_READ) if regional else []
            if rare and self._best_wording > CLOSE:
                self._consider(self._layer.best(any_of([each[meant] for meant in rare]), CANDIDATES))
            self._branches()

    def _alike(self) -> None:
        """Names spelt nearly the same, wherever their spaces are, and a name that is the query's initials."""
        if trigrams := self._index.rare_trigrams(self._reading.letters[:LONGEST_SPELT]):
            self._here_and_further(query := any_of(list(map(spelt, trigrams))), query)
        for letters in self._reading.initials():
            rows = self._pick(named(letters), BRANCHES, self._reading.uses(letters))
            self._admit([row for row in rows if self._index.entry(row).names[0].letters == letters], AS_INITIALS)

    def _branches(self) -> None:
        """If the best wording is a chain's, its nearest branches."""
        if self._near and self._found:
            leader = min(self._found.values(), key=lambda each: each.wording).entry
            if leader.in_chain and (name := leader.terms) and name not in self._chains:
                self._chains.add(name)
                fewest = min(map(self._index.vocabulary.in_names, name))
                self._consider(self._pick(all_of(list(map(named, name))), BRANCHES, fewest))

    def _here_and_further(self, query: Query, further: Query) -> None:
        """What lies further is of use only while no wording is close."""
        if self._best_wording > CLOSE:
            self._consider(rows := self._layer.best(further, CANDIDATES))
            if len(rows) < CANDIDATES:
                return
        if self._near:
            self._consider(self._layer.best(self._local(query), CANDIDATES))

    def _is_verbatim(self, row: int) -> bool:
        return row in self._found and self._found[row].wording <= ranking.VERBATIM

    def _local(self, query: Query) -> Query:
        if self._near and not self._around:
            self._around = around(self._near, LOCAL_LEVEL)
        return all_of([query, self._around]) if self._around else query

    def _affordable(self, field: Field, choices: Choices) -> float:
        """The share of the places among which these words can be sought. Under 1, they are too common for all."""
        if self._index.count < ONE_REGION:
            return 1
        return MOST_READ / max(self._index.postings(self._uses(field, choices)), 1)

    def _regional(self, query: Query, share: float) -> Query | None:
        return all_of([query, self._index.region(self._near, share)]) if self._near and share < 1 else None

    def _uses(self, field: Field, choices: Choices) -> list[list[int]]:
        uses = self._index.vocabulary.in_names if field is named else self._reading.uses
        return [list(map(uses, choice)) for choice in choices]

    def _pick(self, query: Query, limit: int, at_most: int) -> list[int]:
        """Among equals: the nearest, or else the most prominent."""
        if self._near:
            return self._layer.nearest(query, self._near, limit, at_most)
        return self._layer.best(query, limit, by="prominence")

    def _consider(self, rows: list[int]) -> None:
        for row in rows:
            if row not in self._seen:
                self._seen.add(row)
                entry = self._index.entry(row)
                self._keep(row, entry, *ranking.mismatch(self._reading, entry))

    def _admit(self, rows: list[int], wording: float) -> None:
        """Take places whatever their names."""
        for row in rows:
            self._keep(row, self._index.entry(row), wording, self._reading.everything, False)

    def _keep(self, row: int, entry: Entry, wording: float, covered: int, located: bool) -> None:
        if wording < (self._found[row].wording if row in self._found else math.inf):
            away_m = distance_m(entry.lat, entry.lon, *self._near) if self._near else None
            cost = wording + ranking.remoteness(self._reading, entry, away_m, wording, located)
            self._found[row] = Candidate(entry, cost, wording, covered, located)
            self._best_wording, self._best_cost = min(self._best_wording, wording), min(self._best_cost, cost)


def _every(field: Field, choices: Choices) -> Query:
    return all_of([field(choice[0]) if len(choice) == 1 else any_of(list(map(field, choice))) for choice in choices])
