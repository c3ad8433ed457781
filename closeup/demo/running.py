"""Setting the demo up in a folder of its own, and keeping it going beside its server."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from pathlib import Path

import httpx
from msgspec.structs import replace
from websockets.exceptions import WebSocketException

from closeup.demo.bots import QuestionBot, ReplyBot
from closeup.demo.client import Client
from closeup.demo.phones import Crowd
from closeup.devices.identities import create_key
from closeup.domain import MINUTE, Box, NotFound, Unavailable
from closeup.places.importing import import_files
from closeup.services import Services
from closeup.settings import Settings
from closeup.store import devices
from closeup.store.database import Database, open_database
from closeup.store.places import list_sources

log = logging.getLogger(__name__)

EXAMPLE_QUERY = "maxwell food centre queue now"
EXAMPLE_PLACE = "Maxwell Food Centre"
PLACES_FILE = Path(__file__).with_name("places.csv")
MOST_PLACES = 500  # that get phones, should someone import more into the demo
KEY_NAME = "demo"
LOOK_EVERY_S, ASK_EVERY_S, REPORT_EVERY_S = 1, 10, MINUTE
# What a server that is starting, stopping or overloaded gives. Whatever failed so is due again soon.
PASSING_FAULTS = (httpx.HTTPError, WebSocketException, OSError, Unavailable)


def demo_settings(settings: Settings) -> Settings:
    """The same server, but with nothing of the real installation's data in reach."""
    return replace(settings, data=settings.data / "demo", database_url="", nats_url="")


async def prepare(settings: Settings) -> None:
    """Import the places, unless this version of them is there already."""
    async with open_database(settings) as database:
        written_at = (await asyncio.to_thread(PLACES_FILE.stat)).st_mtime
        if not any(source.updated_at > written_at for source in await database.read(list_sources)):
            await import_files(database, settings.data, [PLACES_FILE], source="demo", replace=True)


async def run(services: Services, url: str) -> None:
    """Play the phones and the bots against the server at `url`, until cancelled."""
    places = services.places.within(Box(-180, -90, 180, 90), MOST_PLACES)
    async with aclosing(Client(url, await _key(services.database))) as client, asyncio.TaskGroup() as tasks:
        # The example is left for the visitor to be the first to ask.
        question_bot = QuestionBot(client, services, [place for place in places if place.name != EXAMPLE_PLACE])
        crowd, reply_bot = Crowd(client, places, question_bot.meant_for_people), ReplyBot(client)

        async def look() -> None:
            questions = await client.open_questions()
            for phone in crowd.to_wake(questions):
                tasks.create_task(_attempt(crowd.wake(phone)))
            for question in reply_bot.overdue(questions, time.time()):
                tasks.create_task(_attempt(reply_bot.answer(question)))

        chores: dict[Callable[[], Awaitable[None]], float] = {
            crowd.report_fixes: REPORT_EVERY_S,
            look: LOOK_EVERY_S,
            lambda: question_bot.ask_what_is_due(time.time()): ASK_EVERY_S,
        }
        due = dict.fromkeys(chores, 0.0)
        while True:
            for chore, every_s in chores.items():
                if time.monotonic() >= due[chore] and await _attempt(chore()):
                    due[chore] = time.monotonic() + every_s
            await asyncio.sleep(LOOK_EVERY_S)


async def _key(database: Database) -> str:
    """A new secret at each start, under the old name, which keeps the same users."""
    with suppress(NotFound):
        await database.write(devices.revoke_key, KEY_NAME)
    return await create_key(database, KEY_NAME, ["users", "locations"])


async def _attempt(work: Awaitable[None]) -> bool:
    succeeded = False
    try:
        await work
        succeeded = True
    except* PASSING_FAULTS as faults:
        log.debug("The demo could not reach its server", exc_info=faults)
    return succeeded
