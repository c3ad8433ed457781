"""The entries in Tantivy and in a cloud of vectors, each under one row number.

It lives in memory alone. So nothing on disk can be stale or damaged, and no file keeps the words of an erased question.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, cast

import numpy as np
import tantivy
from numpy.typing import NDArray
from tantivy import Occur, Query

from closeup.archive.terms import ANALYZER
from closeup.archive.texts import Entry
from closeup.archive.vectors import Cloud

Field = Literal["whole", "title", "answers"]
Weighted = Mapping[str, float]  # a query, as terms and their weights
Scores = NDArray[np.float64]

WRITER_BYTES = 50_000_000  # 100,000 short questions fit, and so make one segment


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for field in ("whole", "title", "answers"):
        builder.add_text_field(field, tokenizer_name="terms", index_option="freq")
    builder.add_text_field("place", tokenizer_name="raw", index_option="basic")
    return builder.add_integer_field("row", indexed=True, fast=True).build()


SCHEMA = _schema()


class Index:
    def __init__(self) -> None:
        self._tantivy = tantivy.Index(SCHEMA)
        self._tantivy.register_tokenizer("terms", ANALYZER)
        self._tantivy.config_reader("manual")
        self._writer = self._tantivy.writer(WRITER_BYTES, num_threads=1)
        self._searcher = self._tantivy.searcher()
        self._entries: dict[int, Entry] = {}
        self._at_place: defaultdict[str, set[int]] = defaultdict(set)
        self._vacated: list[int] = []  # rows that the searcher knows by their old entries until the next commit
        self._vacant: list[int] = []
        self._rarities: dict[str, float] = {}
        self.row_of: dict[int, int] = {}  # by key
        self.cloud = Cloud()

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, row: int) -> Entry:
        return self._entries[row]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def add(self, entries: Sequence[Entry], vectors: Sequence[bytes]) -> None:
        self.remove([entry.key for entry in entries])
        rows = []
        for entry in entries:
            rows.append(row := self._vacant.pop() if self._vacant else len(self._entries) + len(self._vacated))
            self._entries[row], self.row_of[entry.key] = entry, row
            self._at_place[entry.place].add(row)
            document = tantivy.Document()
            document.add_integer("row", row)
            document.add_text("whole", entry.whole)
            document.add_text("title", entry.title)
            document.add_text("answers", "\n".join(entry.answers))
            document.add_text("place", entry.place)
            self._writer.add_document(document)
        self.cloud.put(rows, vectors)

    def remove(self, keys: Iterable[int]) -> None:
        rows = [self.row_of.pop(key) for key in keys if key in self.row_of]
        for row in rows:
            self._at_place[self._entries.pop(row).place].discard(row)
            self._writer.delete_documents_by_term("row", row)
        self.cloud.clear(rows)
        self._vacated += rows

    def commit(self) -> None:
        self._writer.commit()
        self._tantivy.reload()
        self._searcher = self._tantivy.searcher()
        self._vacant += self._vacated
        self._vacated, self._rarities = [], {}

    def rows_at(self, places: Sequence[str]) -> list[int]:
        return [row for place in places for row in self._at_place.get(place, ())]

    def share(self, term: str) -> float:
        """The share of questions that hold a term."""
        return self._searcher.doc_freq("whole", term) / max(len(self), 1)

    def rarity(self, term: str) -> float:
        """BM25's inverse document frequency, from 1 for a term that no question holds down towards 0."""
        if (known := self._rarities.get(term)) is not None:
            return known
        holding = min(self._searcher.doc_freq("whole", term), len(self))
        rarity = math.log((len(self) + 1) / (holding + 0.5)) / self._rarest
        if holding:  # what strangers type must not fill the memory
            self._rarities[term] = rarity
        return rarity

    def best(self, query: Weighted, count: int, field: Field = "whole", places: Sequence[str] = ()) -> list[int]:
        """The rows with the highest BM25, the best first."""
        wanted = _any_of({(field, term): weight for term, weight in query.items()})
        if places:
            wanted = _within(Query.term_set_query(SCHEMA, "place", places), wanted, Occur.Must)
        return list(self._search(wanted, count))

    def scores(self, parts: Iterable[tuple[Weighted, Field, float]], rows: Sequence[int]) -> Scores:
        """For these rows, the weighted sum of several queries' BM25, in one pass over the index.

        Each is scaled so that an average question that holds each of its terms once gets 1.
        """
        boosts: defaultdict[tuple[Field, str], float] = defaultdict(float)
        for query, field, share in parts:
            full = self._rarest * sum(weight * self.rarity(term) for term, weight in query.items())
            for term, weight in query.items() if share else ():
                boosts[field, term] += share * weight / full
        found = self._search(_within(Query.term_set_query(SCHEMA, "row", rows), _any_of(boosts)), len(rows))
        return np.array([found.get(row, 0.0) for row in rows])

    @property
    def _rarest(self) -> float:
        return math.log(2 * len(self) + 2)

    def _search(self, query: Query, count: int) -> dict[int, float]:
        hits = self._searcher.search(query, max(count, 1), count=False).hits
        rows = cast(list[int], self._searcher.fast_field_values("row", [address for _, address in hits]))
        return {row: score for row, (score, _) in zip(rows, hits, strict=True) if row in self._entries}


def _any_of(boosts: Mapping[tuple[Field, str], float]) -> Query:
    each = (Query.boost_query(Query.term_query(SCHEMA, *term, "freq"), boost) for term, boost in boosts.items())
    return Query.boolean_query([(Occur.Should, one) for one in each])


def _within(bounds: Query, query: Query, occur: Occur = Occur.Should) -> Query:
    return Query.boolean_query([(Occur.Must, Query.const_score_query(bounds, 0)), (occur, query)])
