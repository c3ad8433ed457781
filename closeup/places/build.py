"""Writing an index from a file of records. A server runs this as a process of its own, to go on answering."""

import gc
import math
import sys
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import tantivy

from closeup.places import atlas
from closeup.places.blocks import blocks_holding
from closeup.places.index import CHECKSUMS, SCHEMA, Entry, Name, checksums, id_number
from closeup.places.kinds import kind_of, label
from closeup.places.merging import NAMED_AFTER, gather
from closeup.places.place import Place
from closeup.places.vocabulary import Vocabulary
from closeup.places.words import initials, telling, term, terms, without_qualifier, words
from closeup.store.places import Record

RECORDS = ".records"
SHORTENED, OTHER = 0.05, 0.02  # the cost of matching a name without its qualifier, and a translation or brand
MOST_NAMES = 24  # a capital's landmark has hundreds of translations
MOST_TAGS = 12
MOST_PROMINENT = 200
LANDMARK_M = 250  # further than this, "near" would mislead
WRITER_BYTES = 400_000_000  # Tantivy uses what it needs, and starts another segment past this

_encode = msgspec.msgpack.encode


class Draft(msgspec.Struct, array_like=True, gc=False):
    """A place with its text analysed, kept packed until every term has been counted."""

    record: Record
    ids: list[str]
    words: list[str]
    names: list[tuple[tuple[str, ...], float]]
    address: list[str]


_decode_draft = msgspec.msgpack.Decoder(Draft).decode
_decode_record = msgspec.msgpack.Decoder(tuple[Record, list[str]]).decode


class Drafts(NamedTuple):
    packed: list[bytes]
    lats: atlas.Floats
    lons: atlas.Floats
    prominences: atlas.Floats
    in_chain: atlas.Floats  # 1 where other places bear the same name


def spool(records: list[Record], folder: Path) -> None:
    """Leave records in a folder, for `build` to index there."""
    packed = _encode(records)
    with (folder / RECORDS).open("ab") as file:
        file.write(len(packed).to_bytes(8) + packed)


def _spooled(path: Path) -> Iterator[Record]:
    path.touch()
    with path.open("rb") as file:
        while size := int.from_bytes(file.read(8)):
            yield from msgspec.msgpack.decode(file.read(size), type=list[Record])
    path.unlink()


def build(folder: Path) -> None:
    named: Counter[str] = Counter()
    described: Counter[str] = Counter()
    drafts = _draft(_namesakes(_spooled(folder / RECORDS)), named, described)
    vocabulary = Vocabulary.of(len(drafts.packed), named, described, {})
    order = np.argsort(atlas.curve(drafts.lats, drafts.lons), kind="stable")
    drafts = Drafts([drafts.packed[at] for at in order], *(column[order] for column in drafts[1:]))
    ranks = atlas.showing_ranks(drafts.lats, drafts.lons, drafts.prominences)
    prominent = np.lexsort((ranks, -drafts.prominences, drafts.in_chain))[:MOST_PROMINENT]
    arrays = _write_places(folder, drafts, vocabulary)
    for name, values in (
        arrays | {"lats": drafts.lats, "lons": drafts.lons, "ranks": ranks, "prominent": prominent}
    ).items():
        np.save(folder / name, values)
    vocabulary.save(folder / "vocabulary")
    (folder / CHECKSUMS).write_bytes(checksums(folder))


def _namesakes(records: Iterable[Record]) -> Iterator[list[tuple[Record, list[str]]]]:
    """Records with their words, in groups whose names are the same but for spelling and spacing."""
    keys, packed = [], []
    for record in records:
        found = words(record.name)
        keys.append("".join(map(term, telling(found))) or record.name)
        packed.append(_encode((record, found)))
    for _, group in groupby(sorted(range(len(keys)), key=keys.__getitem__), keys.__getitem__):
        namesakes = []
        for at in group:
            namesakes.append(_decode_record(packed[at]))
            packed[at] = b""
        yield namesakes


def _draft(groups: Iterable[list[tuple[Record, list[str]]]], named: Counter[str], described: Counter[str]) -> Drafts:
    packed, figures = [], array("d")
    for group in groups:
        words_of = {record.name: found for record, found in group}
        places = gather([record for record, _ in group])
        branches = sum(kind_of(record.category).family not in NAMED_AFTER for record, _ in places)
        for record, ids in places:
            names = _names(record, words_of[record.name])
            address = telling(words(f"{record.building} {record.address}")) if record.address or record.building else []
            named.update({word for name, _ in names for word in name})
            described.update({*map(term, address), *_kind_terms(record.category)})
            packed.append(_encode(Draft(record, ids, words_of[record.name], names, address)))
            figures.extend((record.lat, record.lon, _prominence(record, len(ids)), branches > 1))
    return Drafts(packed, *np.array(figures).reshape(-1, 4).T)


def _names(record: Record, found: list[str]) -> list[tuple[tuple[str, ...], float]]:
    names = {tuple(map(term, telling(found))): 0.0}
    if (short := without_qualifier(record.name)) != record.name:
        names.setdefault(tuple(terms(short)), SHORTENED)
    for other in record.other_names.splitlines():
        names.setdefault(tuple(terms(other)), OTHER)
    return [(name, cost) for name, cost in names.items() if name][:MOST_NAMES]


@lru_cache(maxsize=4096)
def _kind_terms(category: str) -> tuple[str, ...]:
    """The category's own terms, and the single words that mean the same."""
    synonyms = (phrase for phrase in kind_of(category).phrases if " " not in phrase)
    return tuple(dict.fromkeys([*terms(label(category)), *synonyms]))


def _prominence(record: Record, records: int) -> float:
    """From 0 to 1: mostly its kind, then signs of fame, its size, and how many maps bother to list it."""
    size = min(math.log10(1 + record.extent_m / 30), 1)
    return 0.55 * kind_of(record.category).prominence + 0.2 * record.fame + 0.1 * size + 0.15 * (1 - 1 / records)


def _landmarks(drafts: Drafts) -> list[int]:
    """For each place a notable neighbour that is one of a kind, or -1. Neighbours on the curve are near on the map."""
    unique = np.flatnonzero(drafts.in_chain == 0)
    best, best_cost = np.full(len(drafts.packed), -1), np.full(len(drafts.packed), np.inf)
    branches = np.flatnonzero(drafts.in_chain)
    for step in range(-8, 8) if len(unique) else ():
        others = unique[np.clip(unique.searchsorted(branches) + step, 0, len(unique) - 1)]
        away = atlas.distances_m(drafts.lats[branches], drafts.lons[branches], drafts.lats[others], drafts.lons[others])
        cost = np.where(away <= LANDMARK_M, away / LANDMARK_M - 2 * drafts.prominences[others], np.inf)
        better = cost < best_cost[branches]
        best[branches[better]], best_cost[branches[better]] = others[better], cost[better]
    return best.tolist()  # type: ignore[no-any-return]


def _write_places(folder: Path, drafts: Drafts, vocabulary: Vocabulary) -> dict[str, np.ndarray]:
    """Fill Tantivy's index and the vocabulary's halves, and return the arrays that hold the entries."""
    index = tantivy.Index(SCHEMA, str(folder))
    index.register_tokenizer("trigrams", tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(3, 3)).build())
    writer = index.writer(WRITER_BYTES, 1)
    entries, offsets, ids, id_rows = bytearray(), array("q", [0]), array("q"), array("q")
    in_chain = drafts.in_chain.astype(bool).tolist()
    weight, landmarks = cache(vocabulary.weight), _landmarks(drafts)
    for row, (packed, prominence) in enumerate(zip(drafts.packed, drafts.prominences.tolist(), strict=True)):
        draft = _decode_draft(packed)
        record, kind, address = draft.record, _kind_terms(draft.record.category), list(map(term, draft.address))
        if not record.address and landmarks[row] >= 0:
            record.address = f"near {_decode_draft(drafts.packed[landmarks[row]]).record.name}"
        for left, right in pairwise(draft.words):
            if (joined := term(left + right)) in vocabulary.named and joined.isalpha() and len(right) > 1:
                vocabulary.halves[joined] = f"{term(left)} {term(right)}"
        names = tuple([Name(name, "".join(name), sum(map(weight, name)), cost) for name, cost in draft.names])
        place = msgspec.Raw(_encode(_place(draft)))
        spaced = f" {' '.join(kind)} ", f" {' '.join(address)} "
        family, origin = kind_of(record.category).family, zlib.crc32(record.origin.encode()) >> 16
        entries += _encode(
            Entry(record.lat, record.lon, prominence, names, *spaced, family, origin, in_chain[row], place)
        )
        offsets.append(len(entries))
        for place_id in draft.ids:
            ids.append(id_number(place_id))
            id_rows.append(row)
        document = tantivy.Document()
        in_names = " ".join({word for name in names for word in name.terms})
        document.add_text("name", in_names)
        document.add_text("anywhere", f"{in_names}{spaced[0]}{spaced[1]}")
        document.add_text("letters", names[0].letters if names else "")
        document.add_text("mark", f"{blocks_holding(record.lat, record.lon)} {_marks(draft)}")
        document.add_integer("row", row)
        document.add_float("prominence", prominence)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    by_id = np.argsort(ids)
    return {
        "entries": np.frombuffer(entries, np.uint8),
        "offsets": np.array(offsets),
        "ids": np.array(ids)[by_id],
        "id_rows": np.array(id_rows)[by_id],
    }


def _marks(draft: Draft) -> str:
    return f"{kind_of(draft.record.category).mark} {' '.join(initials(draft.words))}"


def _place(draft: Draft) -> Place:
    record = draft.record
    tags = [word for word in dict.fromkeys(telling(draft.words) + draft.address) if len(word) > 2 and word.isalpha()]
    return Place(
        record.id,
        record.name,
        record.lat,
        record.lon,
        label(record.category),
        record.address,
        tags[:MOST_TAGS],
        float(record.extent_m or kind_of(record.category).extent_m),
        record.building or None,
        record.floor or None,
    )


def main() -> None:
    gc.disable()  # nothing here makes cycles
    build(Path(sys.argv[1]))
