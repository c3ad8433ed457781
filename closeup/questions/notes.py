"""Notes that people on site post unasked, such as "lift B is out". The current ones are kept in memory for searches."""

import asyncio
import heapq
import re
import time
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct
from sqlalchemy import Connection

from closeup import geo
from closeup.bus import Bus, DeviceErased, NoteSaved, NotesChanged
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

SUBJECTS_REMEMBERED = 5000  # a search weighs every note at its place, and a stadium may have hundreds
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
        self._by_place: dict[str, dict[str, Note]] = {}
        self._heard: list[Note] = []  # since the last reading began, which may have come too early for them
        self._loading = asyncio.Lock()
        self._reload_at = 0.0
        bus.subscribe(NoteSaved, self._hear)
        bus.subscribe(NotesChanged, self._outdate)
        bus.subscribe(DeviceErased, self._outdate)

    def at(self, place_id: str, now: float, query: str = "") -> list[PublicNote]:
        """Those that share most words with the query first, and then the newest."""
        current = [note for note in self._by_place.get(place_id, {}).values() if now < note.expires_at]
        asked = _stems(query) if current else frozenset()
        best = heapq.nlargest(SHOWN, current, key=lambda note: (len(asked & _subject(note)), note.created_at))
        return [_public(note) for note in best]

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
        self._bus.publish(NoteSaved(note))
        return _public(note)

    async def withdraw(self, device: str, id: str, now: float) -> None:
        if (note := await self._database.write(notes.withdraw, device, id, now)) is None:
            raise NotFound("You have no current note with this id.")
        self._bus.publish(NoteSaved(note))

    async def refresh(self, now: float) -> None:
        """Read them all again, if that is due."""
        async with self._loading:
            if time.monotonic() < self._reload_at:
                return
            self._reload_at, self._heard = time.monotonic() + RELOAD_S, []
            stored = await self._database.read(notes.current, now)
            self._by_place = {}
            for note in *stored, *self._heard:
                self._put(note)

    def _hear(self, event: NoteSaved) -> None:
        self._heard.append(event.note)
        self._put(event.note)

    def _put(self, note: Note) -> None:
        """A note changes only by being withdrawn, so of two copies the one that expires first is the later."""
        there = self._by_place.setdefault(note.place_id, {})
        if note.expires_at <= there.get(note.id, note).expires_at:
            there[note.id] = note

    def _outdate(self, _: object) -> None:
        self._reload_at = 0


@lru_cache(SUBJECTS_REMEMBERED)
def _subject(note: Note) -> frozenset[str]:
    return _stems(note.text) - _stems(note.place_name)


def _stems(text: str) -> frozenset[str]:
    return frozenset(word[:4] for word in _WORD.findall(text.casefold()))


def _public(note: Note) -> PublicNote:
    place = PlaceName(note.place_id, note.place_name)
    return PublicNote(note.id, place, note.text, moment(note.created_at), moment(note.expires_at))
