"""One node under the largest crowds that it is meant for."""

import asyncio
import resource
import time
from itertools import islice

import pytest

from bench.city import CENTRE
from bench.clients import connection, drive, resident_mb, stream, until
from bench.load import Request, Timing, hammer
from closeup import geo
from tests.support.clients import Phone

SOAK_MINUTES = 10


@pytest.fixture(autouse=True)
def many_open_files():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (20_000, most))


async def open_streams(server, users):
    sockets = []
    for start in range(0, len(users), 500):
        sockets += await asyncio.gather(*(stream(server, user) for user in users[start : start + 500]))
    return sockets


async def report(server, requests):
    return await drive(server, requests, lambda http, batch: http.call("POST", batch.path, batch.body.encode()), 2)


async def test_memory_with_a_million_devices_and_ten_thousand_streams(city, city_server, capsys):
    idle = resident_mb(city_server)
    await report(city_server, islice(city.batches(city_server.key), 1000))
    located = resident_mb(city_server)
    sockets = await open_streams(city_server, [f"u{number}" for number in range(10_000)])
    with capsys.disabled():
        print(
            f"\nMB: idle {idle:.0f}, a million devices {located:.0f}, and 10,000 streams {resident_mb(city_server):.0f}"
        )
    for socket in sockets:
        socket.transport.abort()


async def test_the_map_with_ten_thousand_open_questions(city, city_server, compare):
    asking = await drive(
        city_server, range(10_000), lambda http, n: http.ask(f"asker{n}", f"Is gate {n} open?", city.somewhere())
    )
    compare("asking, 32 clients", asking)
    corners = [city.somewhere() for _ in range(2000)]
    maps = {
        "within 1 km": [f"near={lat},{lon}" for lat, lon in corners],
        "in a street map's box": [f"bbox={lon},{lat},{lon + 0.02},{lat + 0.01}" for lat, lon in corners],
        "of the whole city": ["bbox=4,52,6,53"],
    }
    for what, queries in maps.items():
        requests = [Request("GET", f"/v1/questions?{query}") for query in queries]
        compare(f"the map {what}, 10,000 open", hammer(city_server.url, requests, connections=4))
    city_server.kill()
    began = time.perf_counter()
    city_server.start()
    compare("a restart with 10,000 open", Timing.of([time.perf_counter() - began]))


async def test_a_stadium(city, city_server, compare):
    """50,000 devices in one circle, 500 askers in a minute, and 1,000 followers of one question."""

    def seat():
        return geo.moved(*CENTRE, 150 * city.chance.random() ** 0.5, city.chance.uniform(0, 6.283))

    seats = [dict(zip(("lat", "lon"), seat(), strict=True), device=f"fan{n}", accuracy=15) for n in range(50_000)]
    for start in range(0, len(seats), 10_000):
        Phone(city_server, token=city_server.key).call("POST", "/v1/locations", seats[start : start + 10_000])

    started, durations = time.perf_counter(), []
    async with connection(city_server) as http:
        for number in range(askers := 500):
            await asyncio.sleep(started + number * 60 / askers - time.perf_counter())
            began = time.perf_counter()
            await http.ask(f"fan{number}", f"Is stand {number} open?", seat())
            durations.append(time.perf_counter() - began)
        compare(f"a stadium of {len(seats):,}: asking", Timing.of(durations, time.perf_counter() - started))

        followers = [f"follower{number}" for number in range(1000)]
        await drive(city_server, followers, lambda http, user: http.ask(user, "Is the roof closed?", CENTRE))
        id = await http.ask(followers[0], "Is the roof closed?", CENTRE)
        sockets, durations = await open_streams(city_server, followers), []
        for number in range(1, 21):
            await asyncio.sleep(0.3)
            began = time.perf_counter()
            await http.call("POST", f"/v1/questions/{id}/answers", {"choice": 0}, f"fan{askers + number}")
            await asyncio.gather(
                *(until(s, lambda message, n=number: sum(message["question"]["tally"]) == n) for s in sockets)
            )
            durations.append(time.perf_counter() - began)
    compare(f"a stadium: one answer reaching all {len(followers):,} followers", Timing.of(durations))
    for socket in sockets:
        socket.transport.abort()


@pytest.mark.slow
async def test_a_soak_keeps_memory_flat(city, city_server, capsys):
    """Each second: 1,000 fixes from a pool of 100,000 devices, 20 searches, and 5 questions asked and answered."""
    batches, searches = list(islice(city.batches(city_server.key), 100)), city.searches()
    started, sizes = time.perf_counter(), []
    async with connection(city_server) as http:
        for second in range(SOAK_MINUTES * 60):
            await asyncio.sleep(started + second - time.perf_counter())
            await http.call("POST", "/v1/locations", batches[second % 100].body.encode())
            for search in islice(searches, 20):
                await http.call("GET", search.path)
            for turn in range(5):
                asker = f"asker{(5 * second + turn) % 500}"
                id = await http.ask(asker, "Is the bus here?", city.somewhere(), ttl_minutes=1)
                socket = await stream(city_server, asker)
                await http.call("POST", f"/v1/questions/{id}/answers", {"choice": 0}, f"u{turn}")
                await socket.close()
            if second % 60 == 59:
                sizes.append(resident_mb(city_server))
    with capsys.disabled():
        print("\nMB at each minute:", " ".join(f"{size:.0f}" for size in sizes))
