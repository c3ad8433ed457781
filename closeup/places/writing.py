"""Writing an index's files."""

import zlib
from array import array
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import tantivy
from numpy.typing import NDArray

from closeup.places import atlas
from closeup.places.blocks import blocks_holding
from closeup.places.drafts import Batch, Draft, Drafts, decode_draft, draft_all
from closeup.places.index import CHECKSUMS, SCHEMA, Entry, Name, checksums, id_number, whole_name
from closeup.places.kinds import kind_of, label
from closeup.places.place import Place
from closeup.places.vocabulary import Vocabulary
from closeup.places.words import term

MOST_PROMINENT = 200
LANDMARK_M = 250  # further than this, "near" would mislead
LANDMARKS_TRIED = 8  # on each side along the curve
# The most that Tantivy allows; it uses 300 bytes a place. Past this it starts another segment, and each slows a search.
# It would merge eight, which takes 100 million places, and `Index.search` relies on its not doing so.
WRITER_BYTES = 4_000_000_000

_encode = msgspec.msgpack.encode
_fleeting_term = term.__wrapped__  # for words that are seen once, and would push the common ones out of the cache


def write_index(folder: Path, batches: Iterable[Batch]) -> None:
    drafts, vocabulary = draft_all(batches)
    index = tantivy.Index(SCHEMA, str(folder))
    index.register_tokenizer("trigrams", tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(3, 3)).build())
    writer = index.writer(WRITER_BYTES, 1)
    arrays = _write_places(writer, drafts, vocabulary)
    with ThreadPoolExecutor(1) as beside:
        committing = beside.submit(writer.commit)  # a tenth of the whole time, and outside the interpreter's lock
        _save(folder, arrays, drafts, vocabulary)
    committing.result()
    writer.wait_merging_threads()
    (folder / CHECKSUMS).write_bytes(checksums(folder))


def _save(folder: Path, arrays: dict[str, NDArray[Any]], drafts: Drafts, vocabulary: Vocabulary) -> None:
    ranks = atlas.showing_ranks(drafts.lats, drafts.lons, drafts.prominences)
    prominent = np.lexsort((ranks, -drafts.prominences, -drafts.draws))[:MOST_PROMINENT]
    for name, values in dict(arrays, lats=drafts.lats, lons=drafts.lons, ranks=ranks, prominent=prominent).items():
        np.save(folder / name, values)
    vocabulary.save(folder / "vocabulary")


def _write_places(writer: tantivy.IndexWriter, drafts: Drafts, vocabulary: Vocabulary) -> dict[str, NDArray[Any]]:
    """Fill Tantivy's index and the vocabulary's halves, and return the arrays that hold the entries."""
    entries, offsets, ids, id_rows = bytearray(), array("q", [0]), array("q"), array("q")
    weight = cache(vocabulary.weight)
    standings = zip(
        drafts.prominences.tolist(), drafts.draws.tolist(), drafts.in_chain.astype(bool).tolist(), strict=True
    )
    for row, (packed, standing, landmark) in enumerate(zip(drafts.packed, standings, _landmarks(drafts), strict=True)):
        draft = decode_draft(packed)
        if landmark >= 0 and not draft.record.address:
            draft.record.address = f"near {decode_draft(drafts.packed[landmark]).record.name}"
        for left, right in pairwise(draft.words):
            if len(right) > 1 and (joined := _fleeting_term(left + right)) in vocabulary.named and joined.isalpha():
                vocabulary.halves[joined] = f"{term(left)} {term(right)}"
        entry = _entry(draft, standing, weight)
        entries += _encode(entry)
        offsets.append(len(entries))
        for place_id in draft.ids:
            ids.append(id_number(place_id))
            id_rows.append(row)
        writer.add_document(_document(entry, row, draft.marks))
    by_id = np.argsort(ids)
    return {
        "entries": np.frombuffer(entries, np.uint8),
        "offsets": np.array(offsets),
        "ids": np.array(ids)[by_id],
        "id_rows": np.array(id_rows)[by_id],
    }


def _entry(draft: Draft, standing: tuple[float, float, bool], weight: Callable[[str], float]) -> Entry:
    record = draft.record
    names = tuple([Name(name, "".join(name), sum(map(weight, name)), cost) for name, cost in draft.names])
    extent_m = float(record.extent_m or kind_of(record.category).extent_m)
    details = (
        label(record.category),
        record.address,
        draft.tags,
        extent_m,
        record.building or None,
        record.floor or None,
    )
    place = msgspec.Raw(_encode(Place(record.id, record.name, record.lat, record.lon, *details)))
    origin = zlib.crc32(record.origin.encode())
    return Entry(record.lat, record.lon, *standing, names, draft.kind, draft.address, draft.family, origin, place)


def _document(entry: Entry, row: int, marks: str) -> tantivy.Document:
    in_names = " ".join({word for name in entry.names for word in name.terms})
    letters = entry.names[0].letters if entry.names else ""
    document = tantivy.Document()
    document.add_text("name", in_names)
    document.add_text("anywhere", in_names + entry.kind + entry.address)
    document.add_text("letters", letters)
    document.add_text("mark", f"{blocks_holding(entry.lat, entry.lon)} {marks} {whole_name(letters)}")
    document.add_integer("row", row)
    document.add_float("prominence", entry.prominence)
    return document


def _landmarks(drafts: Drafts) -> list[int]:
    """For each branch of a chain a notable neighbour that is one of a kind, or -1: an address, where it has none."""
    unique, branches = np.flatnonzero(drafts.in_chain == 0), np.flatnonzero(drafts.in_chain)
    best, best_cost = np.full(len(drafts.packed), -1), np.full(len(drafts.packed), np.inf)
    for step in range(-LANDMARKS_TRIED, LANDMARKS_TRIED) if len(unique) else ():
        others = unique[np.clip(unique.searchsorted(branches) + step, 0, len(unique) - 1)]
        away = atlas.distances_m(drafts.lats[branches], drafts.lons[branches], drafts.lats[others], drafts.lons[others])
        cost = np.where(away <= LANDMARK_M, away / LANDMARK_M - 2 * drafts.prominences[others], np.inf)
        better = cost < best_cost[branches]
        best[branches[better]], best_cost[branches[better]] = others[better], cost[better]
    rows: list[int] = best.tolist()
    return rows
