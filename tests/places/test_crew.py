import asyncio
import gc
import os

import psutil
import pytest

from closeup.domain import Point
from closeup.places import crew

HERE = Point(1, 2)
QUERIES = ["wren", "pier nine", "wrne cafe", "nothing of the kind", "cafe"] * 20


@pytest.fixture
async def places(indexed, monkeypatch):
    monkeypatch.setattr(crew, "MOST_PROCESSES", 1)
    places = await indexed([("Wren Cafe", 1.0, 2.0, "cafe"), ("Pier Nine", 1.01, 2.0)])
    yield places
    await places.aclose()


@pytest.fixture
def helpers():
    """The processes started since the test began."""
    before = set(psutil.Process().children())
    return lambda: set(psutil.Process().children()) - before


@pytest.fixture
def on_the_loop(monkeypatch):
    """The queries that this process has looked up itself, as a busy server."""
    queries, find = [], crew.find
    monkeypatch.setattr(crew, "BUSY_S", 0)
    monkeypatch.setattr(crew, "find", lambda layers, query, *rest: queries.append(query) or find(layers, query, *rest))
    return queries


async def agrees(places):
    found = await asyncio.gather(*(places.look_up(query, HERE, 5) for query in QUERIES))
    return found == [places.find(query, HERE, 5) for query in QUERIES]


async def hand_over(places, on_the_loop):
    async with asyncio.timeout(60):
        while True:
            on_the_loop.clear()
            assert await agrees(places)
            if not on_the_loop:
                return
            await asyncio.sleep(0.05)


async def test_a_quiet_server_starts_no_process(places, helpers):
    assert (await places.look_up("wren", HERE, 5))[0].name == "Wren Cafe"
    await asyncio.sleep(0.05)
    assert not helpers()


async def test_results_stay_right_as_processes_take_over_see_an_edit_and_die(places, helpers, on_the_loop):
    await hand_over(places, on_the_loop)

    await places.save(places.find("wren")[0].id, name="Wren and Finch", lat=1, lon=2)
    assert (await places.look_up("wren", HERE, 5))[0].name == "Wren and Finch"
    await hand_over(places, on_the_loop)

    (helper,) = helpers()
    helper.kill()
    await hand_over(places, on_the_loop)
    await places.aclose()
    assert not helpers()


async def test_the_files_of_earlier_edits_do_not_pile_up(places, tmp_path):
    for number in range(3):
        await places.save(None, name=f"Van {number}", lat=1, lon=2)
    gc.collect()
    assert len(list(tmp_path.glob("data/places/*"))) == 2


async def test_look_ups_that_wait_during_an_edit_stay_off_the_event_loop(places, on_the_loop):
    await hand_over(places, on_the_loop)
    waiting = asyncio.gather(*(places.look_up("pier nine", HERE, 5) for _ in range(3000)))
    await places.save(None, name="Van", lat=1, lon=2)
    assert await places.look_up("van", HERE, 5)
    assert all(await waiting)
    assert on_the_loop == ["van"]


async def test_another_process_tidies_away_no_edits_that_are_in_use(places, indexed, tmp_path):
    await places.save(None, name="Van", lat=1, lon=2)
    (in_use,) = tmp_path.glob("data/places/*-edits")
    os.utime(in_use, (0, 0))
    await places.refresh()
    await indexed([("Pier Ten", 1.01, 2.0)])
    assert in_use.exists()
