"""The extension's interface: batches, look-ups, forgetting."""

import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from closeup.domain import DAY, HOUR
from closeup.geo import Presence, distance_m, moved, snap

NOW = 1_800_000_000.0
HERE = (1.2804171, 103.8446317)
FIX = {"lat": HERE[0], "lon": HERE[1], "accuracy": 10}


def encoded(value):
    return json.dumps(value).encode()


def near(presence, now=NOW, limit=100):
    return [seen.device for seen in presence.near(*HERE, 30, 200, now, limit)]


def test_the_stub_matches_the_built_module():
    command = [sys.executable, "-m", "mypy.stubtest", "closeup._geo"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_one_fix_reads_back_as_it_was_sent():
    presence = Presence()
    assert presence.report("ann", encoded(FIX | {"time": "2027-01-15T07:59:30Z"}), NOW) == (1, 0)
    at = presence.position("ann", NOW)
    assert (at.lat, at.lon, at.accuracy, at.time, at.activity, at.available) == (*HERE, 10, NOW - 30, "still", True)


def test_a_device_cannot_move_another():
    presence = Presence()
    presence.report("ann", encoded(FIX | {"device": "bob"}), NOW)
    assert near(presence) == ["ann"]


def test_a_fleet_needs_a_printable_id_on_each_fix():
    presence, good = Presence(), ["u1", "é" * 128, 'a "quoted" 🍜', 7]
    bad = ["", "x" * 129, "a\x00b", "a\nb", 7.5, -7, True, None]
    fixes = [FIX | {"device": name} for name in good + bad] + [FIX]
    assert presence.report_fleet("key:", encoded(fixes), NOW) == (len(good), len(bad) + 1)
    assert near(presence) == [f"key:{name}" for name in good]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not valid JSON"),
        (b'[{"lat":1,"lon":1},', "line 1"),
        (b"7", "must be a fix"),
        (encoded([0] * 10_001), "10000"),
    ],
    ids=["empty", "cut short", "a number", "too many"],
)
def test_a_body_that_is_no_batch_is_refused_with_the_cause(body, cause):
    with pytest.raises(ValueError, match=cause):
        Presence().report("ann", body, NOW)


@pytest.mark.parametrize(
    "call",
    [
        lambda: distance_m(91, 0, 0, 0),
        lambda: moved(0, 0, math.nan, 0),
        lambda: snap(0, 0, 0),
        lambda: Presence().near(0, 0, 0, math.nan, NOW, 1),
    ],
)
def test_impossible_arguments_are_refused(call):
    with pytest.raises(ValueError, match=r"must|needs"):
        call()


def test_bearings_run_clockwise_from_north():
    assert moved(0, 10, 111_195, 0) == pytest.approx((1, 10), abs=1e-5)
    assert moved(0, 179.5, 111_195, math.pi / 2) == pytest.approx((0, -179.5), abs=1e-5)


def test_a_resting_device_is_left_out_of_near_and_nothing_else():
    presence = Presence()
    presence.add("ann", *HERE, NOW)
    presence.rest("ann", NOW + 60)
    presence.rest("unknown", NOW + 60)
    presence.add("ann", *HERE, NOW + 1)
    assert (near(presence, NOW + 59), near(presence, NOW + 60)) == ([], ["ann"])
    seen = presence.sighting("ann", *HERE, 0, NOW + 1)
    assert (seen.lat, seen.lon) == HERE


def test_a_forgotten_device_is_gone_but_its_cell_stays_frequented_for_a_week():
    presence = Presence()
    presence.add("ann", *HERE, NOW)
    presence.forget("ann", NOW)
    assert (presence.position("ann", NOW), near(presence), len(presence)) == (None, [], 0)
    presence.sweep(NOW + 7 * DAY)
    assert presence.frequented(*snap(*HERE, 500), NOW + 7 * DAY)
    assert not presence.frequented(*moved(*HERE, 1000, 0), NOW)
    assert not presence.frequented(*HERE, NOW + 8 * DAY)


def test_sweeps_free_what_has_aged_out_a_part_at_a_time():
    presence = Presence()
    for number in range(25_000):
        presence.add(str(number), *HERE, NOW + (HOUR if number % 5000 == 0 else 0))
    assert len(near(presence, NOW + HOUR)) == 5
    sizes = []
    for _ in range(3):
        presence.sweep(NOW + HOUR)
        sizes.append(len(presence))
    assert sizes[0] > sizes[1] > sizes[2] == len(near(presence, NOW + HOUR)) == 5


def test_threads_lose_nothing():
    presence, batch = Presence(), encoded([FIX | {"device": str(number)} for number in range(2000)])

    def work(fleet):
        presence.report_fleet(f"{fleet}:", batch, NOW)
        presence.forget(f"{fleet}:0", NOW)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))
    assert len(set(near(presence, limit=20_000))) == 8 * 1999


def test_a_fix_on_its_way_from_another_node_cannot_undo_forgetting():
    here, there = Presence(), Presence()
    there.journal()
    there.add("ann", *HERE, NOW)
    here.forget("ann", NOW + 1)
    here.sweep(NOW + HOUR - 1)
    assert [here.absorb(batch, NOW + 2) for batch in there.drain()] == [(0, 1)]
    there.add("ann", *HERE, NOW + 3)
    assert [here.absorb(batch, NOW + 3) for batch in there.drain()] == [(1, 0)]


def test_a_journal_that_nobody_drains_keeps_its_newest_fixes_in_batches_that_fit_a_message():
    here, there = Presence(), Presence()
    there.journal()
    for number in range(4000):
        there.add(f"{number:>10000}", *HERE, NOW)
    batches = there.drain()
    assert (len(batches), max(map(len, batches)) <= 900_000, there.drain()) == (32, True, [])
    here.absorb(batches[-1], NOW)
    assert here.position(f"{3999:>10000}", NOW)
