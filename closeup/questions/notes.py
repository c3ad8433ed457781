"""Notes that people on site post unasked, such as "lift B is out". The current ones are kept in memory for searches."""

import asyncio
import re
import time
from collections import defaultdict
from typing import Annotated

from msgspec import Meta, Struct
from sqlalchemy import Connection

from closeup import geo
from closeup.bus import Bus, DeviceErased, NotesChanged
from closeup.devices.preferences import PlaceId
from closeup.domain import Forbidden, Invalid, Note, NotFound, new_id, one_line
from closeup.places import Places
from closeup.questions import authors
from closeup.questions.public import PlaceName, Time, moment
from closeup.questions.sites import known_place, site_of
from closeup.store import notes
from closeup.store.database import Database
from closeup.understanding import answer_form

SHOWN = 5
RELOAD_S = 30  # in case an event from another node was lost

_WORD = re.compile(r"\w{3,}")


class NoteDraft(Struct, frozen=True, forbid_unknown_fields=True):
    place_id: PlaceId
    text: Annotated[str, Meta(max_length=200)]


class PublicNote(Struct, frozen=True):
    id: str
    place: PlaceName
    text: str
    created_at: Time
    expires_at: Time


class Notes:
    def __init__(self, database: Database, bus: Bus, places: Places, presence: geo.Presence, *, limited: bool) -> None:
        self._database, self._bus, self._places, self._presence = database, bus, places, presence
        self._limited = limited
        self._by_place: dict[str, list[Note]] = {}
        self._loading = asyncio.Lock()
        self._reload_at = 0.0
        bus.subscribe(NotesChanged, self._outdate)
        bus.subscribe(DeviceErased, self._outdate)

    def at(self, place_id: str, now: float, query: str = "") -> list[PublicNote]:
        """Those that share most words with the query first, and then the newest."""
        current = [note for note in self._by_place.get(place_id, ()) if now < note.expires_at]
        current.sort(key=lambda note: -len(_stems(query) & _stems(note.text) - _stems(note.place_name)))
        return [_public(note) for note in current[:SHOWN]]

    async def post(self, device: str, draft: NoteDraft, now: float) -> PublicNote:
        if not (text := one_line(draft.text)):
            raise Invalid("text is blank; write the note.")
        place = known_place(self._places, draft.place_id)
        site = site_of(place)
        authors.check_words(text, site, self._places, asking=False)
        note = Note(new_id(), place.id, place.name, text, now, now + answer_form(text, place.name).fresh_s)

        def post(connection: Connection) -> None:
            writer = authors.author(connection, device)
            if not authors.basis(connection, device, site, self._presence, now):
                raise Forbidden("Only someone at a place can post a note on it; share your location or check in.")
            if self._limited:
                authors.spend_in_district(connection, writer, site, now)
            notes.add(connection, device, note)

        await self._database.write(post)
        await self._announce(now)
        return _public(note)

    async def withdraw(self, device: str, id: str, now: float) -> None:
        if not await self._database.write(notes.withdraw, device, id, now):
            raise NotFound("You have no current note with this id.")
        await self._announce(now)

    async def refresh(self, now: float) -> None:
        async with self._loading:
            if time.monotonic() < self._reload_at:
                return
            self._reload_at, by_place = time.monotonic() + RELOAD_S, defaultdict(list)
            for note in await self._database.read(notes.current, now):
                by_place[note.place_id].append(note)
            self._by_place = by_place

    async def _announce(self, now: float) -> None:
        self._bus.publish(NotesChanged())
        await self.refresh(now)

    def _outdate(self, _: object) -> None:
        self._reload_at = 0


def _stems(text: str) -> set[str]:
    return {word[:4] for word in _WORD.findall(text.casefold())}


def _public(note: Note) -> PublicNote:
    place = PlaceName(note.place_id, note.place_name)
    return PublicNote(note.id, place, note.text, moment(note.created_at), moment(note.expires_at))
