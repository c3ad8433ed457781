"""The parts of a running CloseUp, put together, and the chores that keep it current."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing

from closeup import geo
from closeup.archive.service import Archive
from closeup.bus import Bus
from closeup.delivery import Courier
from closeup.devices.admin import admin_token
from closeup.devices.identities import Identities
from closeup.devices.joining import Networks
from closeup.devices.retries import Retries
from closeup.domain import Chore, Unavailable
from closeup.labelling.game import Game
from closeup.places import Places
from closeup.questions.answering import Answering
from closeup.questions.asking import Asking
from closeup.questions.board import Board
from closeup.questions.feeds import Feeds
from closeup.questions.moderation import Moderation
from closeup.questions.notes import Notes
from closeup.questions.people import People
from closeup.questions.public import public
from closeup.questions.reputation import Reputation
from closeup.questions.router import Router
from closeup.questions.scoring import Scoring
from closeup.search import Search
from closeup.settings import Settings
from closeup.store import retention, sole_server
from closeup.store.database import Database, open_database
from closeup.understanding import Understanding
from closeup.websearch import WebSearch

log = logging.getLogger(__name__)


class Services:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        bus: Bus,
        presence: geo.Presence,
        places: Places,
        understanding: Understanding,
    ) -> None:
        self.settings, self.database, self.bus, self.presence, self.places = settings, database, bus, presence, places
        self.admin_token, self.admin_token_is_new = admin_token(settings)
        self.board = board = Board(database, bus)
        self.identities = Identities(database, bus)
        self.retries = Retries(database)
        self.courier = Courier(database, bus, settings, public)
        self.web = WebSearch(settings)
        self.feeds = Feeds(bus, board, settings.most_streams)
        self.router = Router(database, bus, board, presence)
        limited, scoring = settings.rate_limits == "on", Scoring(settings.models)
        self.networks = Networks(settings, self.admin_token)
        self.asking = Asking(database, bus, board, places, presence, limited=limited)
        self.answering = Answering(database, bus, board, places, presence, scoring)
        self.reputation = Reputation(database, bus, board, scoring.quality, limited=limited)
        self.moderation = Moderation(database, bus, board)
        self.notes = Notes(database, bus, places, presence, limited=limited)
        self.people = People(database, bus, board, places, presence)
        self.archive = Archive(database, bus, settings)
        self.game = Game(database, self.archive.mirror)
        self.search = Search(understanding, places, board, self.notes)

    def chores(self) -> list[Chore]:
        return [
            (self.router.run, 1),
            (self.courier.run, 1),
            (self.places.refresh, 1),
            (self.archive.catch_up, 1),
            (lambda: self.notes.refresh(time.time()), 1),
            (self.reputation.grade_closed, 2),
            (self._forget_positions, 5),
            (lambda: self.board.catch_up(time.time()), 5 if self.settings.nats_url else 30),
            (self._forget_links, 60),
        ]

    async def _forget_positions(self) -> None:
        self.presence.sweep(time.time())

    async def _forget_links(self) -> None:
        forgot = False
        while await self.database.write(retention.forget_expired, time.time()):
            forgot = True
        if forgot:
            await self.database.scrub()


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    """Everything, at rest. That is enough to search, and safe beside a running server."""
    async with open_database(settings) as database, _assemble(settings, database, geo.Presence(), Bus()) as services:
        yield services


@asynccontextmanager
async def run_services(settings: Settings) -> AsyncIterator[Services]:
    """Everything, joined to the other nodes if there are any, with its chores running."""
    async with sole_server.claim(settings), open_database(settings) as database, AsyncExitStack() as stack:
        presence = geo.Presence()
        nats = None
        if settings.nats_url:
            from closeup.bus.nats import NatsBus

            nats = NatsBus(settings.nats_url, database, presence)
        services = await stack.enter_async_context(_assemble(settings, database, presence, nats or Bus()))
        if nats:
            await stack.enter_async_context(nats.joined())
            await stack.enter_async_context(running(nats.chores()))
            await nats.caught_up.wait()  # a node that did not know who is where would say that nobody is
        await stack.enter_async_context(running(services.chores()))
        yield services


@asynccontextmanager
async def _assemble(
    settings: Settings, database: Database, presence: geo.Presence, bus: Bus
) -> AsyncIterator[Services]:
    with closing(Understanding(settings.models)) as understanding:
        places = await Places.open(database, settings.data)
        services = Services(settings, database, bus, presence, places, understanding)
        await services.board.load(time.time())
        await services.notes.refresh(time.time())
        try:
            yield services
        finally:
            await services.web.close()
            await services.archive.aclose()
            await places.aclose()


@asynccontextmanager
async def running(chores: list[Chore]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(_repeat(*chore)) for chore in chores]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _repeat(chore: Callable[[], Awaitable[object]], pause_s: float) -> None:
    while True:
        try:
            await chore()
        except Unavailable:
            pass  # the database has logged why
        except Exception:
            log.exception("A background chore failed, and will be tried again")
        await asyncio.sleep(pause_s)
