"""An index on disk: Tantivy for words, flat arrays for everything else. It is written once and then only mapped."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from hashlib import blake2b
from itertools import accumulate
from pathlib import Path
from typing import Any, Self, cast

import msgspec
import numpy as np
import tantivy
from msgspec.structs import replace
from numpy.typing import NDArray
from tantivy import Occur, Query

from closeup.domain import Point
from closeup.geo import distance_m
from closeup.places import blocks
from closeup.places.atlas import Atlas
from closeup.places.place import Place
from closeup.places.vocabulary import Vocabulary

LAYOUT = 15  # raised whenever the same records would give another index, so that old ones are rebuilt
CHECKSUMS = "checksums.json"
TOWN_LEVEL = 2  # of a block 20 km wide
KEPT_QUERIES = 1 << 13  # for each field: the common terms, which most look-ups need
UNION_WINDOW = 4096  # places, for which Tantivy reads all of an OR to see whether one of them matches
WINDOW_POSTINGS = 60  # that could be read in the time that it takes to open such a window
MOST_SCORED = 6000  # postings, about 0.1 ms


class Name(msgspec.Struct, array_like=True, gc=False):
    """One way to call a place."""

    terms: tuple[str, ...]
    letters: str  # the terms run together
    weight: float  # of all its terms
    cost: float  # of being found by it, which is 0 for the name itself


class Entry(msgspec.Struct, array_like=True, gc=False):
    """What ranking needs of a place. The rest is decoded only for the winners."""

    lat: float
    lon: float
    prominence: float
    draw: float  # the prominence of its name, which is that of its best-known bearer, and nothing for a chain
    in_chain: bool  # other places bear the same name
    names: tuple[Name, ...]
    kind: str  # terms between spaces, as is `address`
    address: str
    family: str
    origin: int  # a hash of who surveyed it
    place: msgspec.Raw

    @property
    def terms(self) -> tuple[str, ...]:
        """Those of its own name, which has none if it is only signs, such as an emoji."""
        return self.names[0].terms if self.names else ()

    def shown(self, near: Point | None = None) -> Place:
        place = _decode_place(self.place)
        return replace(place, distance=round(distance_m(self.lat, self.lon, *near), 1)) if near else place


_decode_entry = msgspec.msgpack.Decoder(Entry).decode
_decode_place = msgspec.msgpack.Decoder(Place).decode


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("name", tokenizer_name="whitespace", index_option="freq")
    for field in ("anywhere", "mark"):  # names, address and category; blocks, initials, kinds and whole names
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="basic")
    builder.add_text_field("letters", tokenizer_name="trigrams", index_option="freq")
    builder.add_integer_field("row", fast=True)
    builder.add_float_field("prominence", fast=True)
    return builder.build()


SCHEMA = _schema()


@lru_cache(maxsize=KEPT_QUERIES)
def named(term: str) -> Query:
    return Query.term_query(SCHEMA, "name", term, "freq")


@lru_cache(maxsize=KEPT_QUERIES)
def mentioned(term: str) -> Query:
    return Query.term_query(SCHEMA, "anywhere", term, "basic")


@lru_cache(maxsize=KEPT_QUERIES)
def spelt(trigram: str) -> Query:
    return Query.term_query(SCHEMA, "letters", trigram, "freq")


@lru_cache(maxsize=KEPT_QUERIES)
def marked(mark: str) -> Query:
    return Query.term_query(SCHEMA, "mark", mark, "basic")


def whole_name(letters: str) -> str:
    """The mark of the places that are called just this."""
    return f"'{letters}"


def around(near: Point, level: int) -> Query:
    return any_of(list(map(marked, blocks.blocks_around(*near, level))))


def rarest(terms: Iterable[str], uses: Callable[[str], int], most: int) -> list[str]:
    """The rarest of some terms that are used at all, up to so many uses in all."""
    known = sorted((count, term) for term in terms if (count := uses(term)))
    totals = accumulate(count for count, _ in known)
    return [term for (_, term), total in zip(known, totals, strict=True) if total <= most]


def any_of(queries: Sequence[Query]) -> Query:
    return queries[0] if len(queries) == 1 else Query.boolean_query([(Occur.Should, query) for query in queries])


def all_of(queries: Sequence[Query]) -> Query:
    return queries[0] if len(queries) == 1 else Query.boolean_query([(Occur.Must, query) for query in queries])


def id_number(place_id: str) -> int:
    return int.from_bytes(blake2b(place_id.encode(errors="replace"), digest_size=8).digest(), signed=True)


def checksums(folder: Path) -> bytes:
    sums = {}
    for file in sorted(folder.iterdir()):
        if file.name != CHECKSUMS and not file.name.startswith("."):
            with file.open("rb") as stream:
                sums[file.name] = 0
                while chunk := stream.read(1 << 22):
                    sums[file.name] = zlib.crc32(chunk, sums[file.name])
    return msgspec.json.encode(sums)


class Index:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

        def array(name: str) -> NDArray[Any]:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

        self._entries, self._offsets = array("entries").data, array("offsets").data
        self._ids, self._id_rows = array("ids"), array("id_rows")
        self.count = len(self._offsets) - 1
        self.prominent: list[int] = array("prominent").tolist()
        self.atlas = Atlas(array("lats"), array("lons"), array("ranks"))
        self.vocabulary = Vocabulary.load(folder / "vocabulary")
        words = tantivy.Index.open(str(folder))
        words.config_reader("manual")
        self._searcher = words.searcher()
        # One thread wrote the places in order. Reading each hit's own row would take 160 µs a search among millions.
        firsts = [tantivy.DocAddress(segment, 0) for segment in range(self._searcher.num_segments)]
        self._first_rows = cast(list[int], self._searcher.fast_field_values("row", firsts))

    @classmethod
    def checked(cls, folder: Path) -> Self:
        """Raises OSError where the folder is missing or is not as it was written."""
        if (folder / CHECKSUMS).read_bytes() != checksums(folder):
            raise OSError(f"{folder} is damaged")
        return cls(folder)

    def entry(self, row: int) -> Entry:
        return _decode_entry(self._entries[self._offsets[row] : self._offsets[row + 1]])

    def row_of(self, place_id: str) -> int | None:
        """The place that a record went into, whether or not it lent its id."""
        number = id_number(place_id)
        at = self._ids.searchsorted(number)
        return int(self._id_rows[at]) if at < len(self._ids) and self._ids[at] == number else None

    def bears(self, letters: str) -> bool:
        return bool(self._searcher.doc_freq("mark", whole_name(letters)))

    def rare_trigrams(self, letters: str) -> list[str]:
        """Those of a name's trigrams that are quick to look up, which are also the most telling."""
        trigrams = {letters[at : at + 3] for at in range(len(letters) - 2)}
        return rarest(trigrams, partial(self._searcher.doc_freq, "letters"), MOST_SCORED)

    def postings(self, uses: list[list[int]]) -> float:
        """About how many are read to find the places with a term of each group, given the uses of those terms."""
        fewest = min(map(sum, uses))
        in_unions = sum(sum(group) for group in uses if len(group) > 1)
        windows = self.count / UNION_WINDOW
        return fewest * len(uses) + (in_unions and min(fewest, windows) * (in_unions / windows + WINDOW_POSTINGS))

    def region(self, near: Point, share: float) -> Query:
        """The largest surroundings of a point that hold at most this share of the places, and at least a town."""
        for level in reversed(blocks.LEVELS[TOWN_LEVEL:]):
            if self._searcher.doc_freq("mark", block := blocks.block_around(*near, level)) <= share * self.count:
                break
        return marked(block)

    def search(self, query: Query, limit: int, by: str | None) -> list[int]:
        hits = self._searcher.search(query, limit, False, by).hits
        return [self._first_rows[address.segment_ord] + address.doc for _, address in hits]
