"""Every route and the everyday commands, one call at a time, on installations of three sizes."""

import asyncio
import time
from statistics import median

import psutil
import pytest

from bench.city import CENTRE, RADIUS_M, City
from bench.history import write_history
from bench.tour import Tour
from closeup.api.catalogue import OPERATIONS
from closeup.domain import Point
from closeup.places import Places
from closeup.settings import Settings
from closeup.store.database import open_database
from tests.support.machine import eventually
from tests.support.server import Installation
from tests.support.standins import StandIn

TOURS, RESTING_S = 15, 20
BUSY_SHARE = 50  # one place in so many gets the questions


async def add_history(data, city, size):
    async with open_database(Settings(data=data)) as database:
        places = (await Places.open(database, data)).nearby(Point(*CENTRE), 2 * RADIUS_M, size)
        busy = city.chance.sample(places, max(size // BUSY_SHARE, TOURS))
        await database.write(write_history, busy, city.chance, size)
    return busy


@pytest.mark.parametrize("size", [500, 50_000, pytest.param(500_000, marks=pytest.mark.slow)])
def test_every_route_and_command(size, tmp_path, capsys):
    """`size` is the number of places, of devices and of past questions; a fifth as many questions are open."""
    with StandIn() as outside:
        outside.replies(200, {"results": []})
        own = {"push_hosts": outside.url, "webhook_networks": "127.0.0.1", "web_search_url": outside.url}
        city, server = City(size), Installation(tmp_path, web_search="searxng", **own)
        tour = Tour(server, outside)

        def timed(name, work, *args):
            began = time.perf_counter()
            work(*args)
            tour.seconds[name].append(time.perf_counter() - began)

        timed("closeup places import", server.run, "places", "import", city.write(tmp_path / "city.csv"))
        places = asyncio.run(add_history(tmp_path / "data", city, size))
        timed("closeup serve, until ready", server.start)
        try:
            eventually(lambda: server.http.get("/v1/related?q=queue").is_success, 900)
            process = psutil.Process(server.process.pid)
            resting = process.cpu_percent(RESTING_S), process.memory_info().rss / 1e6
            for number, place in enumerate(places[:TOURS]):
                tour.make(place, number)
            for words in (["--help"], ["search", f"{places[0].name} queue"], ["places", "list"], ["doctor"]):
                for _ in range(3):
                    timed(f"closeup {words[0]}", server.run, *words)
            timed("closeup backup", server.run, "backup", tmp_path / "backup")
        finally:
            server.kill()
        timed("closeup restore", server.run, "restore", "--replace", tmp_path / "backup")
    assert {f"{operation.method} {operation.path}" for operation in OPERATIONS} <= tour.seconds.keys()
    with capsys.disabled():
        print("\n\nSize {:,}; at rest {:.0f}% of a core and {:.0f} MB. Median and worst ms:".format(size, *resting))
        for name, seconds in sorted(tour.seconds.items(), key=lambda row: -median(row[1])):
            print(f"{1000 * median(seconds):9.1f} {1000 * max(seconds):9.1f}  {name}")
