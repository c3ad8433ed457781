"""The retrieval pipeline: each stage proposes candidates and scores them all, and a ranker weighs the scores."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from closeup.archive import concepts, subqueries, translation, vectors
from closeup.archive.copies import Print
from closeup.archive.index import Field, Index, Scores, Weighted
from closeup.archive.terms import terms
from closeup.archive.texts import Text
from closeup.archive.vectors import Encoder
from closeup.archive.weights import Stages, Weights
from closeup.sentences import Vectors

CANDIDATES = 20  # from each stage at least: twice what is usually shown, so that the ranker has a choice
# An entry is worth showing if its meaning is this near, or if it shares this much of the query's words or of its own
# title's. Set on the project's examples.
NEAR_MEANING, SHARED_WORDS = 0.4, 0.6
RELEARN_GROWTH = 1.2  # the translation table is learnt again when the archive has grown by a fifth


@dataclass(frozen=True)
class Query:
    """A text, as each stage that is on has read it."""

    text: Text
    words: Weighted
    title: Weighted
    concepts: Weighted
    subqueries: list[tuple[str, ...]]
    vector: Vectors | None

    def matches(self) -> dict[str, tuple[Weighted, Field]]:
        """The features that are BM25 of some terms in some field."""
        return {
            "words": (self.words, "whole"),
            "title words": (self.title, "title"),
            "answer words": (self.words, "answers"),
            "concepts": (self.concepts, "whole"),
            "subqueries": (Counter(term for one in self.subqueries for term in one), "whole"),
        }


class Hit(NamedTuple):
    id: str
    score: float
    copies: int  # near copies that it stands for


class Engine:
    def __init__(self, encoder: Encoder, weights: Weights, stages: Stages, index: Index | None = None) -> None:
        self.encoder, self.weights, self.stages = encoder, weights, stages
        self.index = Index() if index is None else index
        self._table: translation.Table = {}
        self._learnt_from = 0
        if "subqueries" in stages:
            subqueries.parser()

    def commit(self) -> None:
        """Make what was added and removed count."""
        self.index.commit()
        if "translation" in self.stages and len(self.index) > RELEARN_GROWTH * self._learnt_from:
            self._table, self._learnt_from = translation.learn(self.index), len(self.index)

    def search(self, text: Text, limit: int, places: Sequence[str] = ()) -> list[Hit]:
        """The entries worth showing: those at `places` first, and otherwise the best first."""
        query = self.read(text)
        ranked = self.rank(query, limit, places)
        in_order = sorted(ranked, key=lambda row: self.index[row].place not in places)
        shown = self.fold((row for row in in_order if self.is_useful(query, row)), limit)
        return [Hit(self.index[row].id, ranked[row], copies) for row, copies in shown.items()]

    def read(self, text: Text) -> Query:
        index, stages, words = self.index, self.stages, concepts.counted(text.whole)
        emphasised: Weighted = {}
        chosen, vector = [], None
        if "concepts" in stages:
            words = dict(concepts.best_terms(words, index))
            emphasised = concepts.emphasised(text, words, index, list(self.weights.concepts.values()))
            text = concepts.digest(text, words, index)
        if "subqueries" in stages:
            chosen = subqueries.chosen(text, index, list(self.weights.subqueries.values()))
        if "embeddings" in stages:
            vector = vectors.embed(self.encoder, [text])[0]
        return Query(text, words, concepts.counted(text.title), emphasised, chosen, vector)

    def rank(self, query: Query, depth: int, places: Sequence[str] = ()) -> dict[int, float]:
        """Rows and their scores, the best first and of equals the newest: `depth` or more, if there are so many."""
        count = max(CANDIDATES, depth)
        rows = list(dict.fromkeys(self._candidates(query, count, ())))
        if places:
            rows = list(dict.fromkeys([*rows, *self._candidates(query, count, places)]))
        scores = dict(zip(rows, self.score(query, rows).tolist(), strict=True))
        return {row: scores[row] for row in sorted(rows, key=lambda row: (-round(scores[row], 6), -self.index[row].at))}

    def score(self, query: Query, rows: Sequence[int]) -> Scores:
        """The ranker's weighted sum of `features`."""
        weights = self.weights.ranker(self.stages)
        total = self.index.scores([(*match, weights.get(name, 0)) for name, match in query.matches().items()], rows)
        for name, values in self._likenesses(query, rows).items():
            total += weights[name] * values
        return total

    def features(self, query: Query, rows: Sequence[int]) -> dict[str, Scores]:
        matches = {name: self.index.scores([(*match, 1)], rows) for name, match in query.matches().items()}
        return matches | self._likenesses(query, rows)

    def is_useful(self, query: Query, row: int) -> bool:
        """A ranking always has a first place, even when the archive holds nothing on the subject."""
        if query.vector is not None and self.index.cloud.at([row])[0] @ query.vector >= NEAR_MEANING:
            return True
        entry = self.index[row]
        said = terms(" ".join([entry.whole, *entry.answers]))
        return max(self._shared(query.words, said), self._shared(terms(entry.title), query.words)) >= SHARED_WORDS

    def fold(self, rows: Iterable[int], limit: int) -> dict[int, int]:
        """The first `limit` rows that copy no earlier one, each with the number of its copies met on the way."""
        copies: dict[int, int] = {}
        prints: dict[int, Print] = {}
        for row in rows:
            if "copies" in self.stages:
                prints[row] = Print(self.index[row])
                if (first := next((one for one in copies if prints[row].is_copy_of(prints[one])), None)) is not None:
                    copies[first] += 1
                    continue
            if len(copies) == limit:
                break
            copies[row] = 0
        return copies

    def _candidates(self, query: Query, count: int, places: Sequence[str]) -> list[int]:
        index = self.index
        rows = index.best(query.concepts or query.words, count, places=places)
        if "ranker" in self.stages:  # nothing else gives the words of answers a weight
            rows += index.best(query.words, count // 4, "answers", places)
        for one in query.subqueries:
            rows += index.best(dict.fromkeys(one, 1), count // 2, places=places)
        if "translation" in self.stages:
            rows += index.best(translation.expanded(query.words, self._table), count // 2, places=places)
        if query.vector is not None:
            rows += index.cloud.nearest(query.vector, count, index.rows_at(places) if places else None)
        return rows

    def _likenesses(self, query: Query, rows: Sequence[int]) -> dict[str, Scores]:
        index, found = self.index, {}
        if "translation" in self.stages:
            entries = [index[row] for row in rows]
            found["translation"] = translation.likelihoods(query.words, entries, self._table, index)
        if query.vector is not None:
            cosines = index.cloud.centred(index.cloud.at(rows)) @ index.cloud.centred(query.vector)
            found["meaning"] = cosines.astype(float)
        return found

    def _shared(self, wanted: Iterable[str], said: Iterable[str]) -> float:
        rarities = {term: self.index.rarity(term) for term in wanted}
        return sum(rarities[term] for term in rarities.keys() & set(said)) / (sum(rarities.values()) or 1)
