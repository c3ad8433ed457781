"""From records to drafts of the index's entries: text analysed, doubles merged, and every term counted."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import msgspec
import numpy as np

from closeup.places import atlas
from closeup.places.kinds import kind_named, kind_of, label
from closeup.places.merging import NAMED_AFTER, best_spelling, gather, without_qualified_doubles
from closeup.places.vocabulary import Vocabulary
from closeup.places.words import SPELLINGS, initials, telling, term, terms, without_qualifier, words
from closeup.store.places import Record

SHORTENED, OTHER = 0.05, 0.02  # the cost of matching a name without its qualifier, and a translation or brand
MOST_NAMES = 24  # a capital's landmark has hundreds of translations
MOST_TAGS = 12
CHAIN = 4  # places of one name from which it is a brand, rather than one landmark mapped in parts


class Batch(msgspec.Struct, array_like=True):
    source: str  # empty for the operator's edits
    created_at: float  # of the source: the oldest lends its ids to merged places
    records: list[Record]


class Draft(msgspec.Struct, array_like=True, gc=False):
    record: Record
    ids: list[str]  # of all the records that went into it
    words: list[str]
    names: list[tuple[tuple[str, ...], float]]  # terms, and the cost of matching them
    kind: str  # terms between spaces, as is `address`
    address: str
    family: str
    marks: str
    tags: list[str]


_encode, decode_draft = msgspec.msgpack.encode, msgspec.msgpack.Decoder(Draft).decode


class Drafts(NamedTuple):
    """In order along the map's curve."""

    packed: list[bytes]  # a quarter of the memory of the objects
    lats: atlas.Floats
    lons: atlas.Floats
    prominences: atlas.Floats
    draws: atlas.Floats
    in_chain: atlas.Floats  # 1 where other places bear the same name


def draft_all(batches: Iterable[Batch]) -> tuple[Drafts, Vocabulary]:
    keys: list[str] = []
    packed: list[bytes] = []
    figures, ages = array("d"), array("d")
    usage: Counter[str] = Counter()
    named: Counter[str] = Counter()
    described: Counter[str] = Counter()
    for batch in batches:
        for record in batch.records:
            record.origin = batch.source and f"{batch.source}/{record.origin}"
        drafts = [_draft(record, [record.id]) for record in batch.records]
        named.update([word for draft in drafts for word in {word for name, _ in draft.names for word in name}])
        described.update("".join([draft.kind + draft.address for draft in drafts]).split())
        usage.update([word for draft in drafts for word in draft.words if word in SPELLINGS])
        for draft in drafts:
            keys.append(_key(draft, SHORTENED))
            packed.append(_encode(draft))
            figures.extend(_figures(draft))
        ages.extend([batch.created_at] * len(drafts))
    table: atlas.Floats = np.array(figures, np.float64).reshape(-1, 5)
    kept: list[int] = []
    by_age = np.argsort(np.array(ages), kind="stable").tolist()
    for _, namesakes in groupby(sorted(by_age, key=keys.__getitem__), keys.__getitem__):
        rows = list(namesakes)
        kept += rows if len(rows) == 1 else _merge(rows, packed, table, usage)
    order = np.array(kept, np.int64)
    order = order[np.argsort(atlas.curve(table[order, 0], table[order, 1]), kind="stable")]
    merged = Drafts([packed[row] for row in order.tolist()], *np.ascontiguousarray(table[order].T))
    return merged, Vocabulary.of(len(kept), named, described)


def _key(draft: Draft, cost: float = 0) -> str:
    """The letters of the name of that cost, or else of the name itself."""
    for name, its_cost in draft.names[1:2] if cost else ():
        if its_cost == cost:
            return "".join(name)
    return "".join(draft.names[0][0]) if draft.words else draft.record.name


def _merge(rows: list[int], packed: list[bytes], table: atlas.Floats, usage: Counter[str]) -> list[int]:
    """Merge rows whose names differ at most by a qualifier, and return those that are left."""
    namesakes: dict[str, list[Record]] = {}
    row_of, called = {}, {}
    for row in rows:
        draft = decode_draft(packed[row])
        namesakes.setdefault(key := _key(draft), []).append(draft.record)
        row_of[id(draft.record)], called[draft.record.id] = row, (key, draft.record.name)
    kept: list[int] = []
    for places in without_qualified_doubles(list(map(gather, namesakes.values()))):
        for record, ids in places:
            kept.append(row := row_of[id(record)])
            if len(ids) > 1:
                own_key, bearers = called[record.id][0], [called[each] for each in ids]
                spellings = [name if key == own_key else without_qualifier(name) for key, name in bearers]
                record.name = best_spelling(spellings, usage)
                packed[row], table[row] = _encode(draft := _draft(record, ids)), _figures(draft)
        own = [row_of[id(record)] for record, _ in places if kind_of(record.category).family not in NAMED_AFTER]
        if len(own) > 1:
            table[own, 3:] = table[own, 2].max() if len(own) < CHAIN else 0, True
    return kept


def _draft(record: Record, ids: list[str]) -> Draft:
    found, kind = words(record.name), kind_of(record.category)
    kept = telling(found)
    address = telling(words(f"{record.building} {record.address}")) if record.address or record.building else []
    names = {(own := tuple(map(term, kept))): 0.0}
    if (short := without_qualifier(record.name)) != record.name:
        names.setdefault(tuple(terms(short)), SHORTENED)
    for other in record.other_names.splitlines()[:MOST_NAMES]:
        names.setdefault(tuple(terms(other)), OTHER)
    names.pop((), None)
    return Draft(
        record,
        ids,
        found,
        list(names.items()),
        _kind_terms(record.category),
        f" {' '.join(map(term, address))} ",
        kind.family or kind_named(own).family,
        f"{kind.mark} {' '.join(initials(found))}",
        [word for word in dict.fromkeys(kept + address) if len(word) > 2 and word.isalpha()][:MOST_TAGS],
    )


@lru_cache(maxsize=4096)
def _kind_terms(category: str) -> str:
    """The category's own terms, and the single words that mean the same."""
    synonyms = (phrase for phrase in kind_of(category).phrases if " " not in phrase)
    return f" {' '.join(dict.fromkeys([*terms(label(category)), *synonyms]))} "


def _figures(draft: Draft) -> tuple[float, float, float, float, float]:
    """Prominence runs from 0 to 1: mostly the kind, then signs of fame, size, and how many maps bother to list it."""
    record = draft.record
    kind = kind_of(record.category) if record.category or not draft.names else kind_named(draft.names[0][0])
    size, listed = min(math.log10(1 + record.extent_m / 30), 1), 1 - 1 / len(draft.ids)
    prominence = 0.55 * kind.prominence + 0.2 * record.fame + 0.1 * size + 0.15 * listed
    return record.lat, record.lon, prominence, prominence, False
