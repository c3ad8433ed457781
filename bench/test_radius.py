"""A million located devices: taking their fixes, and finding who is within 200 m, beside Valkey and Python's rtree."""

import math
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import orjson
import pytest
import rtree
import valkey as valkey_client

from bench.load import Timing
from closeup.geo import Presence
from tests.support.machine import eventually, free_port, require
from tests.support.server import Installation

DEVICES, BATCH, SEARCHES, RADIUS_M = 1_000_000, 1000, 3000, 200
# A city of Singapore's size, which puts about 170 devices in a circle.
CENTRE, SIDE_M = np.array([1.35, 103.82]), 27_000
DEGREE_M = np.array([1, math.cos(math.radians(CENTRE[0]))]) * 111_195
WAVE = 20
IN_FLIGHT = 4  # batches, so that neither server waits for its client
KEY_PREFIX = "5f0c9a7e31d24b68e7a1:"  # as long as a real one
NOW = 1_800_000_000.0


def scattered(count, side_m, seed):
    return (CENTRE + np.random.default_rng(seed).uniform(-side_m / 2, side_m / 2, (count, 2)) / DEGREE_M).round(7)


def batches(points, seed):
    """Every device once, in an order of its own, since memory that is read in order would flatter."""
    for numbers in np.random.default_rng(seed).permutation(len(points)).reshape(-1, BATCH):
        yield [(f"u{number}", *at) for number, at in zip(numbers.tolist(), points[numbers].tolist(), strict=True)]


def as_json(batch):
    return orjson.dumps([{"device": device, "lat": lat, "lon": lon, "accuracy": 12} for device, lat, lon in batch])


def as_geoadd(batch):
    """One command for the whole batch, which Valkey takes faster than a pipeline of single ones."""
    words = ["GEOADD", "devices", *(str(word) for device, lat, lon in batch for word in (lon, lat, device))]
    return (f"*{len(words)}\r\n" + "".join(f"${len(word)}\r\n{word}\r\n" for word in words)).encode()


def timed(work, inputs):
    """Making each input is left out of the time."""
    seconds = []
    for each in inputs:
        started = time.perf_counter()
        work(each)
        seconds.append(time.perf_counter() - started)
    return Timing.of(seconds)


def located(points):
    presence = Presence()
    for batch in batches(points, seed=1):
        presence.report_fleet(KEY_PREFIX, as_json(batch), NOW)
    return presence


def exchange(port, messages, reply_ends, connections):
    """Send each batch once and read its reply, by the same plain client for either server."""
    waiting, seconds = iter(list(messages)), []

    def converse(_):
        with socket.create_connection(("127.0.0.1", port), timeout=30) as line:
            for message in waiting:
                began, reply = time.perf_counter(), b""
                line.sendall(message)
                while not reply.endswith(reply_ends):
                    reply += line.recv(4096) or pytest.fail(f"The server hung up after {reply}")
                seconds.append(time.perf_counter() - began)
                assert reply.startswith((b":", b"HTTP/1.1 200")), reply

    began = time.perf_counter()
    with ThreadPoolExecutor(connections) as pool:
        list(pool.map(converse, range(connections)))
    return Timing.of(seconds, time.perf_counter() - began).times(BATCH)


def geoadd(valkey, points, seed, connections=1):
    return exchange(valkey.connection.port, map(as_geoadd, batches(points, seed)), b"\r\n", connections)


def compare_searches(compare, presence, peer, search):
    def ours(limit):
        return lambda centre: presence.near(*centre, 30, RADIUS_M, NOW, limit)

    everyone = ours(DEVICES)

    def centres(seed):
        """New ones for each timing, so that no cache flatters."""
        return scattered(SEARCHES, SIDE_M - 2 * RADIUS_M, seed).tolist()

    for centre in centres(2)[:50]:
        # Each has its own figure for the Earth's radius, so they differ on the rim.
        assert len(search(centre)) == pytest.approx(len(everyone(centre)), abs=3)
    theirs = timed(search, centres(3))
    compare("everyone within 200 m, among a million", timed(everyone, centres(4)), peer, theirs)
    ids = timed(lambda centre: everyone(centre).devices(), centres(6))
    compare("the same, with each id made a Python string", ids, peer, theirs)
    compare(f"the likeliest {WAVE} of them", timed(ours(WAVE), centres(5)), f"{peer}, everyone", theirs)


@pytest.fixture(scope="module")
def points():
    return scattered(DEVICES, SIDE_M, seed=1)


@pytest.fixture(scope="module")
def presence(points):
    return located(points)


@pytest.fixture(scope="module")
def valkey(tmp_path_factory, points):
    require(shutil.which("valkey-server"), "valkey-server is not installed (conda-forge and Homebrew have it)")
    port = free_port()

    def connect():
        with suppress(valkey_client.ConnectionError):
            return valkey_client.Valkey("127.0.0.1", port, single_connection_client=True)

    command = ["valkey-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path_factory.mktemp("valkey"), stdout=subprocess.DEVNULL) as server:
        try:
            geoadd(client := eventually(connect), points, seed=1)
            yield client
        finally:
            server.kill()


def test_searching_beside_rtree(compare, points, presence):
    index, reach = rtree.Index((np.arange(DEVICES), points, points)), RADIUS_M / DEGREE_M

    def search(centre):
        ids, _ = index.intersection_v([centre - reach], [centre + reach])
        return ids[(((points[ids] - centre) * DEGREE_M) ** 2).sum(axis=1) <= RADIUS_M**2]

    compare_searches(compare, presence, "rtree", search)


def test_searching_beside_valkey(compare, presence, valkey):
    def search(centre):
        return valkey.geosearch("devices", latitude=centre[0], longitude=centre[1], radius=RADIUS_M, unit="m")

    compare_searches(compare, presence, "Valkey GEOSEARCH", search)


@pytest.mark.parametrize("seats", [50_000, 500_000])
def test_searching_a_stadium(seats, compare):
    presence = located(scattered(seats, 250, seed=1))

    def search(centre):
        assert len(presence.near(*centre, 150, RADIUS_M, NOW, WAVE)) == WAVE

    compare(f"the likeliest {WAVE} of {seats:,} in one circle", timed(search, scattered(300, 20, seed=2).tolist()))


# It moves Valkey's devices, so it comes after the searches.
def test_fixes_through_http_beside_valkey(compare, points, valkey, tmp_path):
    server = Installation(tmp_path)
    key = server.run("keys", "create", "bench").stdout.strip()

    def as_request(batch):
        head = f"POST /v1/locations HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {key}\r\n"
        return b"%bContent-Length: %d\r\n\r\n%b" % (head.encode(), len(body := as_json(batch)), body)

    def report(at, seed, connections):
        return exchange(server.port, map(as_request, batches(at, seed)), b'"dropped":0}', connections)

    with server:
        report(points, 1, 1)
        for seed, (connections, how) in enumerate([(IN_FLIGHT, f"{IN_FLIGHT} in flight"), (1, "one at a time")], 2):
            wandered = (points + np.random.default_rng(seed).normal(0, 10, points.shape) / DEGREE_M).round(7)
            ours, theirs = report(wandered, seed, connections), geoadd(valkey, wandered, seed, connections)
            compare(
                f"fixes of a million devices through HTTP, in batches of 1,000, {how}", ours, "Valkey GEOADD", theirs
            )
