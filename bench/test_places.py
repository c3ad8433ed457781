"""Places beside Meilisearch: how often the right one is first and how fast, then what size costs.

`pytest bench/test_places.py -k tenfold -s` measures 3.46 million places, which takes several minutes.
"""

import asyncio
import csv
import gzip
import os
import random
import subprocess
import time
from collections import Counter
from difflib import SequenceMatcher
from urllib.parse import urlencode

import pytest

from bench.city import City
from bench.load import Request, Timing, warmed
from bench.places_meilisearch import meilisearch, search_path
from closeup.domain import Point
from closeup.geo import distance_m, moved
from closeup.places import Places
from closeup.settings import Settings
from closeup.store.database import open_database
from tests.support.server import CLOSEUP, Installation

PUBLIC = Settings.read().public_data
COLUMNS = ("name", "lat", "lon", "category", "address", "source")
SAME_PLACE_M, SAME_NAME = 150, 0.8  # within which a result is the place wanted, or another map's record of it
ALL_PUBLIC_PLACES = 346_010


def published(name):
    with gzip.open(PUBLIC / "places" / f"{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def made_up(count):
    return [dict(zip(COLUMNS, place, strict=False)) for place in City(count).places]


def written(file, places):
    with file.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(places)
    return file


def away_from(place, metres, chance):
    return Point(*moved(float(place["lat"]), float(place["lon"]), metres, chance.uniform(0, 6.283)))


def with_a_slip(name, chance):
    at = chance.randrange(1, len(name))
    return chance.choice([name[:at] + name[at + 1 :], name[: at - 1] + name[at] + name[at - 1] + name[at + 1 :]])


def look_ups(places, count):
    """Names from up to 9 km away: a quarter with a slip, a quarter cut short, and half as they are."""
    chance = random.Random(1)
    for place in chance.choices([place for place in places if 4 < len(place["name"]) < 40], k=count):
        name = place["name"].lower()
        typed = chance.choice([name, name, with_a_slip(name, chance), name[: len(name) * 3 // 4]])
        yield typed, away_from(place, chance.uniform(0, 9000), chance)


def our_path(query, near, limit):
    nearest = {"near": "{:.6f},{:.6f}".format(*near)} if near else {}
    return f"/v1/places?{urlencode({'q': query, 'limit': limit} | nearest)}"


@pytest.fixture(scope="module")
def rivals(tmp_path_factory):
    """A town's places, and a client of each engine that holds them."""
    folder, places = tmp_path_factory.mktemp("places"), published("singapore") if PUBLIC else made_up(50_000)
    server = Installation(folder)
    with meilisearch(folder, places) as theirs:
        server.run("places", "import", written(folder / "places.csv", places))
        with server:
            yield places, server.http, theirs


def test_look_ups_a_second(rivals, compare):
    places, *clients = rivals
    queries = list(look_ups(places, 80_000))

    def timed(client, path):
        return warmed(str(client.base_url), [Request("GET", path(*query, 10)) for query in queries])

    ours, theirs = map(timed, clients, (our_path, search_path))
    compare(f"find a place among {len(places):,}", ours, "Meilisearch, on every core", theirs)


@pytest.mark.skipif(not PUBLIC, reason="needs the name variants in CLOSEUP_PUBLIC_DATA")
def test_the_right_place_comes_first(rivals, capsys):
    places, ours, theirs = rivals
    chance, variants = random.Random(1), published("singapore-name-variants")
    bearers = Counter(place["name"].lower() for place in places)
    unique = chance.sample(
        [each for each in places if bearers[each["name"].lower()] == 1 and len(each["name"]) > 7], 500
    )
    sets = {
        "another map's name, from 1 km": [(each["query"], away_from(each, 1000, chance), each) for each in variants],
        "another map's name, from nowhere": [(each["query"], None, each) for each in variants],
        "its own name, from 8 km": [(each["name"], away_from(each, 8000, chance), each) for each in unique],
        "with a slip, from 8 km": [
            (with_a_slip(each["name"], chance), away_from(each, 8000, chance), each) for each in unique
        ],
    }

    def is_it(found, wanted):
        lat, lon = (found["_geo"]["lat"], found["_geo"]["lng"]) if "_geo" in found else (found["lat"], found["lon"])
        names = wanted["name"], wanted.get("query", "")
        alike = max(SequenceMatcher(None, found["name"].lower(), name.lower()).ratio() for name in names)
        return alike >= SAME_NAME and distance_m(lat, lon, float(wanted["lat"]), float(wanted["lon"])) < SAME_PLACE_M

    def shares(client, path, key, cases):
        hits = [[is_it(found, wanted) for found in client.get(path(*query, 5)).json()[key]] for *query, wanted in cases]
        return [100 * sum(any(each[:depth]) for each in hits) / len(hits) for depth in (1, 5)]

    lines = ["", "| query | first % | in five % | Meilisearch first % | in five % |", "|---" * 5 + "|"]
    for name, cases in sets.items():
        figures = shares(ours, our_path, "places", cases) + shares(theirs, search_path, "hits", cases)
        lines.append(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")
    with capsys.disabled():
        print("\n".join(lines))


@pytest.mark.parametrize("copies", [1, 10], ids=["all_public_places", "tenfold"])
def test_import_restart_and_latency(copies, request, tmp_path, compare, capsys):
    if copies > 1 and "tenfold" not in request.config.option.keyword:
        pytest.skip("takes several minutes; select it with -k tenfold")
    places = published("singapore") + published("world") if PUBLIC else made_up(ALL_PUBLIC_PLACES)
    file, server = written(tmp_path / "places.csv", multiplied(places, copies)), Installation(tmp_path)
    began = time.perf_counter()
    importing = subprocess.Popen([CLOSEUP, "places", "import", file], env=server.environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(importing.pid, 0)
    import_s, importing.returncode = time.perf_counter() - began, status
    assert status == 0
    began = time.perf_counter()
    with server:
        restart_s, count = time.perf_counter() - began, server.http.get("/v1/status").json()["places"]
    find, queries = asyncio.run(opened(tmp_path / "data")).find, list(look_ups(places, 10_000))
    for how, some in ("with", queries[:5000]), ("without", [(query, None) for query, _ in queries[5000:]]):
        seconds = []
        for query, near in some:
            began = time.perf_counter()
            find(query, near, 10)
            seconds.append(time.perf_counter() - began)
        compare(f"find a place among {count:,}, in process, {how} a position", Timing.of(seconds))
    with capsys.disabled():
        print(
            f"\n{len(places) * copies:,} records: import {import_s:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of "
            f"CPU, {usage.ru_maxrss / 2**20:.2f} GiB at most on Linux), restart {restart_s:.1f} s"
        )


def multiplied(places, copies):
    """The places, and copies a few kilometres off whose first word has a new ending, so that words multiply too."""
    yield from places
    for ending in ("ka", "lo", "mi", "nu", "pe", "ro", "ta", "vi", "zu")[: copies - 1]:
        chance = random.Random(ending)
        for place in places:
            first, space, rest = place["name"].partition(" ")
            yield (
                place
                | {"name": first + ending + space + rest}
                | away_from(place, 5000 * chance.random(), chance)._asdict()
            )


async def opened(data):
    async with open_database(Settings(data=data)) as database:
        return await Places.open(database, data)
