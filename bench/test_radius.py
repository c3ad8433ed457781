"""Who is within 200 m, among a million devices: the geo core beside Python's rtree and Valkey's GEOSEARCH."""

import math
import shutil
import subprocess
import time
from contextlib import suppress

import numpy as np
import orjson
import pytest
import rtree

from closeup.geo import Presence
from tests.support.machine import eventually, free_port

DEVICES, BATCH, QUERIES, RADIUS_M = 1_000_000, 1000, 3000, 200
# A city of Singapore's size, which puts about 170 devices in a circle.
CENTRE, SIDE_M = np.array([1.35, 103.82]), 27_000
DEGREE_M = np.array([1, math.cos(math.radians(CENTRE[0]))]) * 111_195
WAVE = 20
NOW = 1_800_000_000.0


def scattered(count, side_m, seed):
    return (CENTRE + np.random.default_rng(seed).uniform(-side_m / 2, side_m / 2, (count, 2)) / DEGREE_M).round(7)


def batches(points):
    fixes = [
        {"device": f"u{n}", "lat": lat, "lon": lon, "accuracy": 12} for n, (lat, lon) in enumerate(points.tolist())
    ]
    return [orjson.dumps(fixes[start : start + BATCH]) for start in range(0, len(fixes), BATCH)]


def fed(presence, bodies, now=NOW):
    """Fixes a second."""
    started = time.perf_counter()
    accepted = sum(presence.report_fleet("", body, now)[0] for body in bodies)
    return accepted / (time.perf_counter() - started)


def timed(name, search, seed=2, side_m=SIDE_M - 2 * RADIUS_M, queries=QUERIES):
    """Searches a second. Every centre is new, so that no cache flatters."""
    seconds, found = [], 0
    for lat, lon in scattered(queries, side_m, seed).tolist():
        started = time.perf_counter()
        found += len(search(lat, lon))
        seconds.append(time.perf_counter() - started)
    rate, (p50, p99) = queries / sum(seconds), np.percentile(seconds, [50, 99]) * 1e6
    print(
        f"\n{name:<34}{rate:>9,.0f}/s   p50 {p50:>6,.1f} µs   p99 {p99:>7,.1f} µs   {found / queries:.0f} found", end=""
    )
    return rate


def compare(name, search, presence):
    def ours(limit):
        return lambda lat, lon: presence.near(lat, lon, 30, RADIUS_M, NOW, limit)

    for centre in scattered(50, SIDE_M, seed=5).tolist():
        # Each has its own figure for the Earth's radius, so they differ on the rim.
        assert len(search(*centre)) == pytest.approx(len(ours(DEVICES)(*centre)), abs=3)
    theirs = timed(name, search)
    everyone = timed("CloseUp, everyone, ranked", ours(DEVICES))
    wave = timed(f"CloseUp, the likeliest {WAVE}", ours(WAVE), seed=3)
    print(f"\nCloseUp / {name}: {everyone / theirs:.1f}× for everyone, {wave / theirs:.1f}× for the likeliest {WAVE}")


@pytest.fixture(autouse=True)
def _shown(capsys):
    with capsys.disabled():
        yield


@pytest.fixture(scope="module")
def points():
    return scattered(DEVICES, SIDE_M, seed=1)


@pytest.fixture(scope="module")
def presence(points):
    fed(presence := Presence(), batches(points))
    return presence


@pytest.fixture
def valkey(tmp_path):
    client = pytest.importorskip("valkey").Valkey("127.0.0.1", port := free_port())
    if not shutil.which("valkey-server"):
        pytest.skip("valkey-server is not on the PATH; conda-forge has it")

    def ready():
        with suppress(Exception):
            return client.ping()

    command = ["valkey-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(ready)
            yield client
        finally:
            server.kill()


def test_taking_fixes(points):
    presence, noise = Presence(), np.random.default_rng(4)
    print(f"\nfirst fixes of a million devices {fed(presence, batches(points)):>12,.0f}/s")
    for step in range(1, 9):
        rate = fed(presence, batches((points + noise.normal(0, 5e-5, points.shape)).round(7)), NOW + 30 * step)
    print(f"later fixes, with full windows   {rate:>12,.0f}/s")
    assert len(presence) == DEVICES


def test_beside_rtree(points, presence):
    index, reach = rtree.Index((np.arange(DEVICES), points, points)), RADIUS_M / DEGREE_M

    def search(lat, lon):
        centre = np.array([[lat, lon]])
        ids, _ = index.intersection_v(centre - reach, centre + reach)
        return ids[(((points[ids] - centre) * DEGREE_M) ** 2).sum(axis=1) <= RADIUS_M**2]

    compare("rtree", search, presence)


def test_beside_valkey(points, presence, valkey):
    for start in range(0, DEVICES, BATCH):
        batch = enumerate(points[start : start + BATCH].tolist(), start)
        valkey.geoadd("devices", [word for n, (lat, lon) in batch for word in (lon, lat, f"u{n}")])

    def search(lat, lon):
        return valkey.geosearch("devices", longitude=lon, latitude=lat, radius=RADIUS_M, unit="m")

    compare("Valkey GEOSEARCH", search, presence)
    spent = valkey.info("commandstats")["cmdstat_geosearch"]["usec_per_call"]
    print(f"of Valkey's time, {spent:.0f} µs a search is in the command itself")


def test_a_stadium():
    fed(presence := Presence(), batches(scattered(50_000, 250, seed=1)))

    def search(lat, lon):
        return presence.near(lat, lon, 150, RADIUS_M, NOW, WAVE)

    assert len(search(*CENTRE)) == WAVE
    timed(f"the likeliest {WAVE} of 50,000", search, side_m=20, queries=300)
