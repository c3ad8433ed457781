"""The parts of a running CloseUp, put together, and the chores that keep it current."""

import asyncio
import fcntl
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from functools import partial

from closeup import geo
from closeup.bus import Bus
from closeup.devices.admin import admin_token
from closeup.devices.identities import Identities
from closeup.domain import Conflict, Unavailable
from closeup.places import Places
from closeup.questions.answering import Answering
from closeup.questions.asking import Asking
from closeup.questions.board import Board
from closeup.questions.feeds import Feeds
from closeup.questions.people import People
from closeup.questions.router import Router
from closeup.search import Search
from closeup.settings import Settings
from closeup.store import retention
from closeup.store.database import Database, open_database
from closeup.understanding import Understanding

log = logging.getLogger(__name__)


class Services:
    def __init__(self, settings: Settings, database: Database, places: Places, understanding: Understanding) -> None:
        self.settings, self.database, self.places = settings, database, places
        self.admin_token, self.admin_token_is_new = admin_token(settings)
        self.bus = bus = Bus()
        self.presence = presence = geo.Presence()
        self.board = board = Board(database, bus)
        self.identities = Identities(database, bus)
        self.feeds = Feeds(bus, board)
        self.router = Router(database, bus, board, presence)
        self.asking = Asking(database, bus, board, places, presence)
        self.answering = Answering(database, bus, board, presence)
        self.people = People(database, bus, board, places, presence)
        self.search = Search(understanding, places, board)

    def chores(self) -> list[tuple[Callable[[], Awaitable[object]], float]]:
        """What a server does by itself, each with the seconds to wait before doing it again."""
        return [
            (self.router.run, 1),
            (self.places.refresh, 1),
            (self._forget_positions, 5),
            (lambda: self.board.catch_up(time.time()), 30),
            (self._forget_links, 60),
        ]

    async def _forget_positions(self) -> None:
        self.presence.sweep(time.time())

    async def _forget_links(self) -> None:
        forget = partial(self.database.write, retention.forget_expired, time.time())
        if await forget():
            while await forget():
                pass
            await self.database.scrub()


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    """Everything, at rest. That is enough to search, and safe beside a running server."""
    async with open_database(settings) as database:
        with closing(Understanding(settings.models)) as understanding:
            services = Services(settings, database, await Places.open(database, settings.data), understanding)
            await services.board.catch_up(time.time())
            yield services


@asynccontextmanager
async def run_services(settings: Settings) -> AsyncIterator[Services]:
    """Everything, with its chores running."""
    async with AsyncExitStack() as stack:
        stack.enter_context(_only_server(settings))
        services = await stack.enter_async_context(open_services(settings))
        tasks = [asyncio.create_task(_repeat(*chore)) for chore in services.chores()]
        try:
            yield services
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


@contextmanager
def _only_server(settings: Settings) -> Iterator[None]:
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (settings.data / "server.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Conflict(
                f"Another server is using {settings.data}, and neither would see the other's phones; "
                "stop it, or set CLOSEUP_DATA to another folder."
            ) from None
        yield
