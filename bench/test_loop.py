"""The main loop through HTTP, beside what the same stack does with no CloseUp in it."""

import asyncio
import json
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import islice

from bench.clients import connection, drive, stream, until
from bench.load import Request, Timing, hammer, warmed
from tests.support.clients import Phone
from tests.support.machine import eventually, free_port, is_listening

QUESTIONS = 400
ANSWERS_EACH = 10
ASKS = 300


@contextmanager
def empty_app():
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "bench.empty_app:app", "--port", str(port), "--log-level", "error"]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def test_requests_beside_an_empty_app(city, city_server, compare):
    tokens = [Phone(city_server).token for _ in range(1000)]
    fixes = [Request("POST", "/v1/locations", token, json.dumps(city.fix())) for token in tokens]
    loads = {
        "one fix a request": (fixes, 1),
        "fixes in batches of 1,000": (islice(city.batches(city_server.key), 500), 1000),
        "place look-ups, 50,000 places": (islice(city.look_ups(), 50_000), 1),
        "live searches, 50,000 places": (islice(city.searches(), 30_000), 1),
    }
    with empty_app() as empty:
        for work, (requests, each) in loads.items():
            compare(work, hammer(city_server.url, requests).times(each), "an empty Starlette app", hammer(empty, fixes))


def test_a_fix_while_searches_and_look_ups_come_without_pause(city, city_server, compare):
    fix = [Request("POST", "/v1/locations", Phone(city_server).token, json.dumps(city.fix()))]
    alone = hammer(city_server.url, fix, connections=1)
    for work, requests in (("place look-ups", city.look_ups()), ("live searches", city.searches())):
        with ThreadPoolExecutor(1) as beside:
            flood = beside.submit(hammer, city_server.url, list(islice(requests, 30_000)), seconds=9)
            time.sleep(4)
            compare(
                f"one fix at a time, in a flood of {work}",
                hammer(city_server.url, fix, connections=1),
                "at rest",
                alone,
            )
            flood.result()


async def test_answers_beside_bare_commits(city, city_server, compare, tmp_path):
    """Each answer is on site, and each question's asker listens on a stream."""
    spots, ids = [city.somewhere() for _ in range(QUESTIONS)], {}

    async def ask(http, number):
        ids[number] = await http.ask(f"asker{number}", "Is there a long queue?", spots[number])

    async def arrive(http, number):
        lat, lon = spots[number % QUESTIONS]
        await http.call("POST", "/v1/locations", {"lat": lat, "lon": lon, "accuracy": 10}, f"voter{number}")

    async def answer(http, number):
        await http.call("POST", f"/v1/questions/{ids[number % QUESTIONS]}/answers", {"choice": 0}, f"voter{number}")

    def has_all(message):
        return message["type"] == "question" and sum(message["question"]["tally"]) == ANSWERS_EACH

    await drive(city_server, range(QUESTIONS * ANSWERS_EACH), arrive)
    await drive(city_server, range(QUESTIONS), ask)
    sockets = [await stream(city_server, f"asker{number}") for number in range(QUESTIONS)]
    listening = asyncio.gather(*(until(socket, has_all) for socket in sockets))
    ours = await drive(city_server, range(QUESTIONS * ANSWERS_EACH), answer)
    await listening
    await asyncio.gather(*(socket.close() for socket in sockets))
    compare("answers committed and streamed, 32 clients", ours, "bare sqlite3 commits", bare_commits(tmp_path))


def bare_commits(folder, rows=4000):
    with closing(sqlite3.connect(folder / "bare.db", isolation_level=None)) as bare:
        bare.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE answers (choice, at)")
        durations = []
        for _ in range(rows):
            began = time.perf_counter()
            bare.execute("INSERT INTO answers VALUES (0, ?)", (began,))
            durations.append(time.perf_counter() - began)
    return Timing.of(durations)


async def test_ask_to_invitation_under_half_the_search_load(city, city_server, compare):
    searches = list(islice(city.searches(), 30_000))
    half = warmed(city_server.url, searches).per_second / 2
    spots = [city.somewhere() for _ in range(ASKS)]
    sockets = [await stream(city_server, f"witness{number}") for number in range(ASKS)]
    durations, sent = [], 0

    async def search(http, number):
        nonlocal sent
        await asyncio.sleep(started + number / half - time.perf_counter())
        await http.call("GET", searches[number % len(searches)].path)
        sent += 1

    started = time.perf_counter()
    load = asyncio.create_task(drive(city_server, range(10**9), search))
    async with connection(city_server) as http:
        for number, (spot, socket) in enumerate(zip(spots, sockets, strict=True)):
            await http.call(
                "POST", "/v1/locations", {"lat": spot[0], "lon": spot[1], "accuracy": 10}, f"witness{number}"
            )
            await http.call("GET", "/v1/inbox", user=f"asker{number}")  # so that the asker is no longer new
            began = time.perf_counter()
            id = await http.ask(f"asker{number}", "Is the lift working?", spot)
            await until(socket, lambda message, id=id: message.get("question", {}).get("id") == id)
            durations.append(time.perf_counter() - began)
            await http.call("DELETE", "/v1/locations", user=f"witness{number}")
    load.cancel()
    achieved = sent / (time.perf_counter() - started)
    await asyncio.gather(*(socket.close() for socket in sockets))
    compare(f"ask to invitation, under {achieved:,.0f} searches a second (half is {half:,.0f})", Timing.of(durations))
