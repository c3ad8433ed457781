"""The places that a server knows: an index of the sources, with a small one of the operator's edits laid over it."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import NotRequired, TypedDict, Unpack

from sqlalchemy import Connection

from closeup.domain import MINUTE, Box, Conflict, Invalid, NotFound, Point
from closeup.geo import distance_m
from closeup.places.candidates import Layer
from closeup.places.crew import Crew
from closeup.places.drafts import OTHER
from closeup.places.finder import find
from closeup.places.index import Entry, Index
from closeup.places.kinds import kind_of
from closeup.places.place import LARGEST_EXTENT_M, Place
from closeup.places.readers.values import MOST_CHARACTERS, tidy
from closeup.places.shelf import Shelf
from closeup.store import places as store
from closeup.store.database import Database
from closeup.store.places import Edit, Record, Source

log = logging.getLogger(__name__)

RETRY_S = MINUTE  # after a failed rebuild, which would otherwise take a core for as long as the disk stays full


class Details(TypedDict):
    name: str
    lat: float
    lon: float
    category: NotRequired[str]
    address: NotRequired[str]
    building: NotRequired[str | None]
    floor: NotRequired[str | None]
    extent_m: NotRequired[float | None]


class Places:
    """Look-ups touch no database."""

    def __init__(self, database: Database, shelf: Shelf, sources: list[Source], index: Index) -> None:
        self._database, self._shelf, self._sources = database, shelf, sources
        self._layers = [Layer(index)]
        self._crew = Crew()
        self._edited: dict[int, str] = {}  # the edit that stands in for a hidden row
        self._edits_version = 0
        self._editing = asyncio.Lock()
        self._switching: asyncio.Task[None] | None = None
        self._failed_at = -RETRY_S
        self.bounds: Box | None = index.atlas.bounds()

    @classmethod
    async def open(cls, database: Database, data_folder: Path) -> "Places":
        shelf = Shelf(database, data_folder)
        while True:
            sources = await database.read(store.list_sources)
            try:
                places = cls(database, shelf, sources, await shelf.index_of(sources))
            except Conflict:
                continue  # an import finished meanwhile
            await places._lay_edits()
            return places

    async def aclose(self) -> None:
        await self._crew.aclose()

    @property
    def count(self) -> int:
        return sum(layer.index.count - len(layer.hidden) for layer in self._layers)

    @property
    def attributions(self) -> list[str]:
        return list(dict.fromkeys(source.attribution for source in self._sources if source.attribution))

    async def refresh(self) -> None:
        """Take up what other processes have changed. A long rebuild goes on behind, while the old index serves."""
        sources, edits_version = await self._database.read(_state)
        if edits_version != self._edits_version:
            await self._lay_edits()
        idle = self._switching is None or self._switching.done()
        if sources != self._sources and idle and time.monotonic() - self._failed_at >= RETRY_S:
            self._switching = asyncio.create_task(self._switch(sources))
            await asyncio.wait([self._switching], timeout=1)

    def find(self, query: str, near: Point | None = None, limit: int = 10) -> list[Place]:
        """The places that a name or a kind may mean, best first."""
        return find(self._layers, query, near, limit)

    async def look_up(self, query: str, near: Point | None, limit: int) -> list[Place]:
        """As `find`, but on other cores once there are many."""
        return await self._crew.find(self._layers, query, near, limit)

    def nearby(self, near: Point, radius_m: float, limit: int) -> list[Place]:
        """Nearest first."""
        found = self._gather(lambda index, spare: index.atlas.nearest(near, radius_m, limit + spare))
        found.sort(key=lambda entry: distance_m(entry.lat, entry.lon, *near))
        return [entry.shown(near) for entry in found[:limit]]

    def within(self, box: Box, limit: int) -> list[Place]:
        """Prominent places, spread over a box."""
        shown = self._gather(lambda index, spare: index.atlas.within(box, limit + spare))
        return [entry.shown() for entry in shown[:limit]]

    def prominent(self, limit: int) -> list[Place]:
        """Well-known places that are not a chain's."""
        found = self._gather(lambda index, spare: index.prominent[: limit + spare])
        return [entry.shown() for entry in sorted(found, key=lambda entry: -entry.draw)[:limit]]

    def get(self, place_id: str) -> Place | None:
        if (row := self._layers[0].index.row_of(place_id)) is not None:
            place_id = self._edited.get(row, place_id)
        for layer in self._layers:
            if (row := layer.index.row_of(place_id)) is not None and row not in layer.hidden:
                return layer.index.entry(row).shown()
        return None

    async def save(self, place_id: str | None, **details: Unpack[Details]) -> Place:
        """Add a place, or correct one so that later imports leave the correction alone."""
        return await self.put(self._existing(place_id).id if place_id else secrets.token_hex(8), **details)

    async def put(self, place_id: str, **details: Unpack[Details]) -> Place:
        """Add or replace the place of an id that the caller chooses. Building, floor and extent stay unless given."""
        edit = _edit(place_id, details, self.get(place_id))
        await self._database.write(store.save_edit, edit)
        await self._lay_edits()
        return self._existing(place_id)

    async def remove(self, place_id: str) -> None:
        """Take a place away, and keep it away when its source is imported again."""
        await self._database.write(store.save_edit, Edit(self._existing(place_id).id, "", 0, 0, removed=True))
        await self._lay_edits()

    def _existing(self, place_id: str) -> Place:
        if place := self.get(place_id):
            return place
        raise NotFound("No place has this id; search for the place again.")

    def _gather(self, rows_of: Callable[[Index, int], list[int]]) -> list[Entry]:
        """From the layers in turn. `rows_of` is told how many rows to spare for those that are hidden."""
        each = [
            [layer.index.entry(row) for row in rows_of(layer.index, len(layer.hidden)) if row not in layer.hidden]
            for layer in self._layers
        ]
        return [entry for entries in zip_longest(*each) for entry in entries if entry is not None]

    async def _switch(self, sources: list[Source]) -> None:
        try:
            await self._lay_edits(await self._shelf.index_of(sources))
            self._sources = sources
        except Conflict:
            pass  # overtaken by a newer import, which the next refresh sees
        except Exception:
            log.exception("The new places cannot be loaded; the earlier ones stay in use.")
            self._failed_at = time.monotonic()

    async def _lay_edits(self, fresh: Index | None = None) -> None:
        async with self._editing:
            index = fresh or self._layers[0].index
            version, edits = await self._database.read(_edits)
            if version == self._edits_version and not fresh:
                return  # edits that come together share one index
            rows = {edit.id: index.row_of(edit.id) for edit in edits}
            edited = {row: place_id for place_id, row in rows.items() if row is not None}
            layers = [Layer(index, frozenset(edited))]
            if records := [_record(edit, index, rows[edit.id]) for edit in edits if not edit.removed]:
                layers.append(Layer(await self._shelf.passing_index(records)))
            self._layers, self._edited, self._edits_version = layers, edited, version
            self.bounds = index.atlas.bounds() or layers[-1].index.atlas.bounds()


def _state(connection: Connection) -> tuple[list[Source], int]:
    return store.list_sources(connection), store.edits_version(connection)


def _edits(connection: Connection) -> tuple[int, list[Edit]]:
    return store.edits_version(connection), store.list_edits(connection)


def _edit(place_id: str, details: Details, was: Place | None) -> Edit:
    texts = [details["name"], details.get("category", ""), details.get("address", "")]
    for given, kept in (details.get("building"), was and was.building), (details.get("floor"), was and was.floor):
        texts.append(given if given is not None else kept or "")
    if not tidy(texts[0]) or max(map(len, [place_id, *texts])) > MOST_CHARACTERS or not place_id.isprintable():
        raise Invalid(f"A place needs a name, a printable id, and no text longer than {MOST_CHARACTERS} characters.")
    if not (abs(details["lat"]) <= 90 and abs(details["lon"]) <= 180):
        raise Invalid("A place needs a lat from -90 to 90 and a lon from -180 to 180.")
    if (extent_m := details.get("extent_m")) is None:
        extent_m = was.extent_m if was and was.extent_m != kind_of(was.category).extent_m else 0
    if not 0 <= extent_m <= LARGEST_EXTENT_M:
        raise Invalid(f"extent_m must be a radius from 0 to {LARGEST_EXTENT_M} metres.")
    name, category, address, building, floor = map(tidy, texts)
    return Edit(place_id, name, details["lat"], details["lon"], category, address, building, floor, extent_m)


def _record(edit: Edit, index: Index, row: int | None) -> Record:
    """An edit, with the other names that its source knows."""
    others = [" ".join(name.terms) for name in index.entry(row).names if name.cost == OTHER] if row is not None else []
    details = edit.category, edit.address, "\n".join(others), edit.building, edit.floor, edit.extent_m
    return Record(edit.name, edit.lat, edit.lon, *details, id=edit.id)
