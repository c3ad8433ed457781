"""The demo beside a real server with its rate limits on, both in this process so that waits can be shortened."""

import asyncio
import csv
import time
from contextlib import aclosing, asynccontextmanager
from itertools import chain
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from sqlalchemy import func, select
from websockets.asyncio.client import connect

from closeup import demo
from closeup.api import limits
from closeup.api.app import create_app
from closeup.api.server import configure, listen
from closeup.demo import bots, phones, replies, running
from closeup.demo.client import Client
from closeup.devices.identities import create_key
from closeup.domain import HOUR, MINUTE, new_id
from closeup.services import run_services
from closeup.settings import Settings
from closeup.store.tables import devices
from closeup.trust.screen import screen


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(phones, "THINKING_S", (0.0, 0.3))
    monkeypatch.setattr(bots, "REPLY_AFTER_S", 0.5)
    monkeypatch.setattr(running, "LOOK_EVERY_S", 0.1)


@asynccontextmanager
async def served(folder):
    settings = demo.demo_settings(Settings(data=folder))
    await demo.prepare(settings)
    with listen("127.0.0.1", 0) as socket:
        url = f"http://127.0.0.1:{socket.getsockname()[1]}"
        async with run_services(settings) as services, httpx.AsyncClient(base_url=url, trust_env=False) as http:
            playing = asyncio.create_task(demo.run(services, url))
            server = uvicorn.Server(configure(create_app(services, demo=True), settings))
            serving = asyncio.create_task(server.serve([socket]))
            await until(lambda: len(services.presence))
            key, maxwell = await create_key(services.database, new_id(), ["users"]), services.places.find("maxwell")[0]
            try:
                yield SimpleNamespace(services=services, http=http, url=url, key=key, maxwell=maxwell)
            finally:
                assert playing.cancel()
                await asyncio.wait([playing])
                server.should_exit = True
                await serving


@pytest.fixture
async def site(tmp_path):
    async with served(tmp_path) as site:
        yield site


async def until(holds, seconds=15):
    deadline = time.monotonic() + seconds
    while not (found := holds()):
        assert time.monotonic() < deadline
        await asyncio.sleep(0.02)
    return found


async def ask(site, **question):
    """As a new user each time, so that only the demo's own limits are met."""
    headers = {"Authorization": f"Bearer {site.key}", "CloseUp-Device": new_id()}
    id = (await site.http.post("/v1/questions", json=question, headers=headers)).raise_for_status().json()["id"]
    return lambda: site.services.board.get(id).public


def test_the_demo_keeps_away_from_real_data(tmp_path):
    real = Settings(data=tmp_path, database_url="postgresql://127.0.0.1/real", nats_url="nats://127.0.0.1")
    assert demo.demo_settings(real) == Settings(data=tmp_path / "demo")


def test_nothing_that_the_demo_says_is_refused_by_the_screen():
    with running.PLACES_FILE.open() as file:
        names = [row["name"] for row in csv.DictReader(file)]
    questions = [(text.format(name), name) for text in bots.ABOUT_A_PLACE for name in names]
    for text, name in [*questions, *((text, None) for text in bots.PLACELESS)]:
        assert not screen(text, asking=True, place_name=name, names=lambda _: []), text
    for text in chain(replies.REMARKS, *replies.TEXTS.values()):
        assert not screen(text, asking=False, place_name=None, names=lambda _: []), text


async def test_phones_at_the_place_settle_one_question_after_another(site):
    assert site.maxwell.name == running.EXAMPLE_PLACE
    assert site.services.places.count > 190
    for subject in ("fan on", "floor wet", "toilet clean", "roof leaking", "music loud"):  # past the default budget
        question = await ask(site, text=f"Is the {subject}?", place_id=site.maxwell.id)
        await until(lambda question=question: sum(answer.on_site for answer in question().answers) >= 2)


async def test_the_reply_bot_answers_anywhere_and_outlasts_its_rate_limit(site):
    far_away = [{"lat": 48.85, "lon": 2 + step / 100} for step in range(limits.ANSWERS.most + 10)]
    questions = await asyncio.gather(*(ask(site, text="What is on the board?", **point) for point in far_away))
    await until(lambda: all(question().answers for question in questions))
    assert all(answer.text and not answer.on_site for question in questions for answer in question().answers)


async def test_a_restart_adds_no_devices(tmp_path):
    counts = []
    for subject in ("fan on", "floor wet"):
        async with served(tmp_path) as site:
            question = await ask(site, text=f"Is the {subject}?", lat=48.85, lon=2.35)
            await until(lambda question=question: question().answers)
            repliers = select(func.count()).where(devices.c.id.contains("reply-bot"))
            counts.append(await site.services.database.read(lambda db, query=repliers: db.scalar(query)))
    assert counts == [1, 1]


async def test_the_question_bot_asks_a_still_person_about_the_nearest_place_once(site, monkeypatch):
    person = (await site.http.post("/v1/devices")).json()
    monkeypatch.setattr(bots, "WAKING_HOURS", ())
    async with (
        aclosing(Client(site.url, site.key)) as client,
        connect(f"ws{site.url[4:]}/v1/stream", proxy=None) as stream,
    ):
        await stream.send(f'{{"type": "hello", "token": "{person["token"]}"}}')
        await stream.recv()
        bot, now = bots.QuestionBot(client, site.services, []), time.time()
        site.services.presence.add(person["id"], site.maxwell.lat, site.maxwell.lon, now, accuracy=5)

        async def asked_after(seconds):
            await bot.ask_what_is_due(now + seconds)
            return [site.services.board.get(id).question.site.place_name for id in bot.meant_for_people]

        assert await asked_after(MINUTE) == []
        assert await asked_after(3 * MINUTE) == [site.maxwell.name]
        assert await asked_after(0.9 * HOUR) == [site.maxwell.name]
        await until(lambda: site.services.board.inbox(person["id"], now))
