"""The places that an operator or a service key has added, corrected or removed, laid over those of the sources.

Edits have two small indexes: one of nearly all of them, and one of the latest, which alone is rebuilt for each.
"""

import asyncio
from collections.abc import Collection, Iterable

from sqlalchemy import Connection

from closeup.places.drafts import OTHER
from closeup.places.index import Entry, Index
from closeup.places.layer import Layer
from closeup.places.shelf import Shelf
from closeup.store import places as store
from closeup.store.database import Database
from closeup.store.places import Edit, Record

MOST_RECENT = 100  # edits, which take about as long to index as an empty index takes to write


class Overlay:
    def __init__(self, database: Database, shelf: Shelf, index: Index) -> None:
        self._database, self._shelf = database, shelf
        self.layers = [Layer(index)]  # replaced, and never changed in place
        self._edits: dict[str, Edit] = {}
        self._version = 0  # the sum of theirs
        self._standing_in: dict[int, str] = {}  # the edit for each hidden row of the sources
        self._settled: Index | None = None
        self._recent: set[str] = set()
        self._saved: list[str] = []  # here, and not yet laid
        self._laying = asyncio.Lock()

    def entry(self, place_id: str) -> Entry | None:
        if (row := self.layers[0].index.row_of(place_id)) is not None:
            place_id = self._standing_in.get(row, place_id)
        for layer in self.layers:
            if (row := layer.index.row_of(place_id)) is not None and row not in layer.hidden:
                return layer.index.entry(row)
        return None

    async def save(self, edit: Edit) -> None:
        await self._database.write(store.save_edit, edit)
        self._saved.append(edit.id)
        await self.lay()

    async def lay(self, fresh: Index | None = None) -> None:
        """Take up every edit so far, over a `fresh` index of the sources if there is one."""
        async with self._laying:
            for layer in self.layers[1:]:
                self._shelf.keep(layer.index)
            saved, self._saved = self._saved, []
            version, news = await self._database.read(self._news, saved)
            if not (news or fresh):
                return  # edits that come together share one index
            index, edits, recent = fresh or self.layers[0].index, self._edits | news, self._recent | news.keys()
            if fresh or len(recent) > MOST_RECENT:
                standing_in, settled, recent = _rows(index, edits), await self._index_of(edits.values(), index), set()
            else:
                standing_in, settled = self._standing_in | _rows(index, news), self._settled
            layers = [Layer(index, frozenset(standing_in))]
            if settled:
                layers.append(Layer(settled, frozenset(_rows(settled, recent))))
            if latest := await self._index_of(map(edits.__getitem__, sorted(recent)), index):
                layers.append(Layer(latest))
            self.layers, self._edits, self._version = layers, edits, version
            self._standing_in, self._settled, self._recent = standing_in, settled, recent

    def _news(self, connection: Connection, saved: Collection[str]) -> tuple[int, dict[str, Edit]]:
        """The edits that have changed. All are read only if those `saved` here do not account for the version."""
        version = store.edits_version(connection)
        edits = store.list_edits(connection, saved) if 0 < len(saved) <= MOST_RECENT else []
        if self._version + sum(map(self._gain, edits)) != version:
            edits = store.list_edits(connection)
        return version, {edit.id: edit for edit in edits if self._gain(edit)}

    def _gain(self, edit: Edit) -> int:
        return edit.version - (self._edits[edit.id].version if edit.id in self._edits else 0)

    async def _index_of(self, edits: Iterable[Edit], sources: Index) -> Index | None:
        records = [_record(edit, sources) for edit in edits if not edit.removed]
        return await self._shelf.passing_index(records) if records else None


def _rows(index: Index, ids: Iterable[str]) -> dict[int, str]:
    return {row: place_id for place_id in ids if (row := index.row_of(place_id)) is not None}


def _record(edit: Edit, sources: Index) -> Record:
    """An edit, with the other names that its source knows."""
    names = sources.entry(row).names if (row := sources.row_of(edit.id)) is not None else ()
    others = "\n".join(" ".join(name.terms) for name in names if name.cost == OTHER)
    details = edit.category, edit.address, others, edit.building, edit.floor, edit.extent_m
    return Record(edit.name, edit.lat, edit.lon, *details, id=edit.id)
