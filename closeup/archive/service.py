"""The archive of a running CloseUp."""

import math
import string
import time

from closeup.archive import filing, patterns
from closeup.archive.engine import Engine
from closeup.archive.mirror import Mirror
from closeup.archive.patterns import Usual
from closeup.archive.shown import Related, shown
from closeup.archive.stored import about
from closeup.archive.texts import Text
from closeup.archive.weights import stages_named
from closeup.bus import Bus, QuestionRemoved, QuestionSaved
from closeup.domain import MINUTE, Unavailable
from closeup.places import Place
from closeup.settings import Settings
from closeup.store import archive
from closeup.store.database import Database
from closeup.understanding import gist

FILED_AT_ONCE = 10  # keeps the transaction to some 20 ms
SWEEP_S = 10 * MINUTE  # events say what to file; a sweep finds what a crash or a lost message left


class Archive:
    def __init__(self, database: Database, bus: Bus, settings: Settings) -> None:
        stages_named(settings.archive_stages)  # a wrong setting stops the start, not the first look-up
        self._database = database
        self.mirror = Mirror(database, settings)
        self._changed: set[str] = set()
        self._swept_at = -math.inf
        bus.subscribe(QuestionSaved, self._note)
        bus.subscribe(QuestionRemoved, self._note_removal)

    async def related(self, query: str, place: Place | None, limit: int) -> list[Related]:
        text = Text.of(query)
        if not text.title or await self.mirror.is_empty():
            return []
        if place and not text.body:
            text = about(string.capwords(text.title), place.name)  # a shortened name is known by its capital
        places = (place.id, place.name.lower()) if place else ()
        hits = await self.mirror.call(Engine.search, text, limit, places)
        return await self._database.read(shown, hits, places) if hits else []

    async def usual(self, place: Place, question: str, now: float) -> Usual | None:
        """The pattern for `question` comes first, if there is one."""
        topics = await self._database.read(patterns.topics_at, place.id, gist(question, place.name), now)
        found = await self.mirror.call(patterns.describe, place, topics, now) if topics else None
        return found if found and found.patterns else None

    async def catch_up(self) -> None:
        """File the questions that have closed or changed, and bring the index up to date."""
        try:
            await self._file()
        except Unavailable:
            self._swept_at = -math.inf  # the next sweep finds whatever this left half done
            raise
        await self.mirror.catch_up()

    async def aclose(self) -> None:
        await self.mirror.close()

    async def _file(self) -> None:
        if time.monotonic() > self._swept_at + SWEEP_S:
            self._swept_at = time.monotonic()
            self._changed.update(await self._database.read(archive.unfiled))
            for topic in await self._database.read(archive.vacant_topics):
                await self._database.write(filing.elect, [topic])
        while self._changed:
            ids = [self._changed.pop() for _ in range(min(FILED_AT_ONCE, len(self._changed)))]
            await self._database.write(filing.file, ids)

    def _note(self, event: QuestionSaved) -> None:
        if event.question.closed:
            self._changed.add(event.question.id)

    def _note_removal(self, event: QuestionRemoved) -> None:
        """It is hidden, or else erased with all that said which topic it stood for."""
        self._changed.add(event.id)
        self._swept_at = -math.inf
