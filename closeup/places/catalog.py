"""The places that a server knows: an index of the sources, with the operator's edits laid over it."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import NotRequired, TypedDict, Unpack

from closeup.domain import MINUTE, Box, Conflict, Invalid, NotFound, Point, one_line
from closeup.geo import distance_m
from closeup.places.crew import Crew
from closeup.places.finder import find
from closeup.places.index import Entry, Index
from closeup.places.kinds import kind_of
from closeup.places.overlay import Overlay
from closeup.places.place import LARGEST_EXTENT_M, Place
from closeup.places.readers.values import MOST_CHARACTERS
from closeup.places.shelf import Shelf
from closeup.places.words import terms, words
from closeup.store import places as store
from closeup.store.database import Database
from closeup.store.places import Edit, Source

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
        self._overlay = Overlay(database, shelf, index)
        self._crew = Crew()
        self._switching: asyncio.Task[None] | None = None
        self._failed_at = -RETRY_S

    @classmethod
    async def open(cls, database: Database, data_folder: Path) -> "Places":
        shelf = Shelf(database, data_folder)
        while True:
            sources = await database.read(store.list_sources)
            try:
                places = cls(database, shelf, sources, await shelf.index_of(sources))
            except Conflict:
                continue  # an import finished meanwhile
            await places._overlay.lay()
            return places

    async def aclose(self) -> None:
        await self._crew.aclose()

    @property
    def count(self) -> int:
        return sum(layer.index.count - len(layer.hidden) for layer in self._overlay.layers)

    @property
    def bounds(self) -> Box | None:
        """Of the sources, or else of the edits."""
        return next(filter(None, (layer.index.atlas.bounds for layer in self._overlay.layers)), None)

    @property
    def attributions(self) -> list[str]:
        return list(dict.fromkeys(source.attribution for source in self._sources if source.attribution))

    async def refresh(self) -> None:
        """Take up what other processes have changed. A long rebuild goes on behind, while the old index serves."""
        await self._overlay.lay()
        sources = await self._database.read(store.list_sources)
        idle = self._switching is None or self._switching.done()
        if sources != self._sources and idle and time.monotonic() - self._failed_at >= RETRY_S:
            self._switching = asyncio.create_task(self._switch(sources))
            await asyncio.wait([self._switching], timeout=1)

    def find(self, query: str, near: Point | None = None, limit: int = 10) -> list[Place]:
        """The places that a name or a kind may mean, best first."""
        return find(self._overlay.layers, query, near, limit)

    async def look_up(self, query: str, near: Point | None, limit: int) -> list[Place]:
        """As `find`, but on other cores once there are many."""
        return await self._crew.find(self._overlay.layers, query, near, limit)

    async def is_name(self, text: str, near: Point | None) -> bool:
        """Whether the place that comes first for a text is called just that, word for word."""
        letters = "".join(terms(text))
        if not any(layer.index.bears(letters) for layer in self._overlay.layers):
            return False
        return [words(place.name) for place in await self.look_up(text, near, 1)] == [words(text)]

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
        return entry.shown() if (entry := self._overlay.entry(place_id)) else None

    async def save(self, place_id: str | None, **details: Unpack[Details]) -> Place:
        """Add a place, or correct one so that later imports leave the correction alone."""
        return await self.put(self._existing(place_id).id if place_id else secrets.token_hex(8), **details)

    async def put(self, place_id: str, **details: Unpack[Details]) -> Place:
        """Add or replace the place of an id that the caller chooses. Building, floor and extent stay unless given."""
        await self._overlay.save(_edit(place_id, details, self.get(place_id)))
        return self._existing(place_id)

    async def remove(self, place_id: str) -> None:
        """Take a place away, and keep it away when its source is imported again."""
        await self._overlay.save(Edit(self._existing(place_id).id, "", 0, 0, removed=True))

    def _existing(self, place_id: str) -> Place:
        if place := self.get(place_id):
            return place
        raise NotFound("No place has this id; search for the place again.")

    def _gather(self, rows_of: Callable[[Index, int], list[int]]) -> list[Entry]:
        """From the layers in turn. `rows_of` is told how many rows to spare for those that are hidden."""
        each = [
            [layer.index.entry(row) for row in rows_of(layer.index, len(layer.hidden)) if row not in layer.hidden]
            for layer in self._overlay.layers
        ]
        return [entry for entries in zip_longest(*each) for entry in entries if entry is not None]

    async def _switch(self, sources: list[Source]) -> None:
        try:
            await self._overlay.lay(await self._shelf.index_of(sources))
            self._sources = sources
        except Conflict:
            pass  # overtaken by a newer import, which the next refresh sees
        except Exception:
            log.exception("The new places cannot be loaded; the earlier ones stay in use.")
            self._failed_at = time.monotonic()


def _edit(place_id: str, details: Details, was: Place | None) -> Edit:
    texts = [details["name"], details.get("category", ""), details.get("address", "")]
    for given, kept in (details.get("building"), was and was.building), (details.get("floor"), was and was.floor):
        texts.append(given if given is not None else kept or "")
    if not one_line(texts[0]) or max(map(len, [place_id, *texts])) > MOST_CHARACTERS or not place_id.isprintable():
        raise Invalid(f"A place needs a name, a printable id, and no text longer than {MOST_CHARACTERS} characters.")
    if not (abs(details["lat"]) <= 90 and abs(details["lon"]) <= 180):
        raise Invalid("A place needs a lat from -90 to 90 and a lon from -180 to 180.")
    if (extent_m := details.get("extent_m")) is None:
        extent_m = was.extent_m if was and was.extent_m != kind_of(was.category).extent_m else 0
    if not 0 <= extent_m <= LARGEST_EXTENT_M:
        raise Invalid(f"extent_m must be a radius from 0 to {LARGEST_EXTENT_M} metres.")
    name, category, address, building, floor = map(one_line, texts)
    return Edit(place_id, name, details["lat"], details["lon"], category, address, building, floor, extent_m)
