"""Look-ups through HTTP in an archive of 100,000 questions, and what they do to searches meanwhile."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random
from urllib.parse import urlencode

import httpx
import numpy as np
import psutil

from bench.load import Request, Timing, hammer
from closeup.archive import vectors
from closeup.archive.stored import encoder_name
from closeup.sentences import Sentences
from closeup.settings import Settings
from closeup.store import archive
from closeup.store.database import open_database
from closeup.training.related import EXAMPLES
from tests.support.machine import eventually
from tests.support.server import Installation

QUESTIONS, LOOK_UPS = 100_000, 300
FIRST = "Alder Birch Cedar Hazel Juniper Laurel Maple Poplar Rowan Willow Harbour Summit Meadow Copper Granite"
SECOND = "Hill Park Bay Cross Gate Green Quay Bridge"
KINDS = "Library Clinic Gym Museum Market Station"


def made_up():
    """Each example question at each of 720 places. To save minutes of embedding, their parts' vectors are added."""
    lines = [line.split(" |") for line in EXAMPLES.read_text().splitlines() if " | " in line and line[0] != "#"]
    names = [" ".join(words) for words in product(FIRST.split(), SECOND.split(), KINDS.split())]
    sentences = Sentences(Settings().models)
    asked, named = sentences.embed([title for title, *_ in lines]), sentences.embed(names)
    pairs = Random(0).sample(list(product(range(len(lines)), range(len(names)))), QUESTIONS)
    rows = [
        {"id": f"{line}-{name}", "source": "made up", "title": lines[line][0], "body": lines[line][1].strip()}
        | {"answers": [lines[line][2].strip()], "place_name": names[name], "encoder": encoder_name(Settings().models)}
        | {"vector": vectors.pack(asked[line] + 0.5 * named[name])}
        for line, name in pairs
    ]
    queries = [f"{' '.join(row['title'].split()[-3:])} {row['place_name']}".lower() for row in rows[: 2 * LOOK_UPS]]
    return rows, queries, sentences.embed(queries[:30])


async def store(folder, rows):
    async with open_database(Settings(data=folder / "data")) as database:
        await database.write(archive.save_entries, rows)


def one_by_one(server, path, queries):
    took = []
    with httpx.Client(base_url=server.url, trust_env=False) as http:
        for query in queries:
            started = time.perf_counter()
            http.get(path, params={"q": query}).raise_for_status()
            took.append(time.perf_counter() - started)
    return Timing.of(took)


def share_of_nearest_found(rows, queries):
    cloud, every = vectors.Cloud(), range(len(rows))
    cloud.put(every, [row["vector"] for row in rows])
    exact = np.argsort(-cloud.at(every) @ queries.T, axis=0)[:10].T
    return np.mean([np.isin(best, cloud.nearest(query, 10)) for query, best in zip(queries, exact, strict=True)])


def test_look_ups_among_100_000_questions(tmp_path, compare, capsys):
    rows, queries, points = made_up()
    asyncio.run(store(tmp_path, rows))

    def look_ups(some, **options):
        return hammer(server.url, (Request("GET", f"/v1/related?{urlencode({'q': q})}") for q in some), **options)

    def searches(word):
        return one_by_one(server, "/v1/search", [f"{word} {query}" for query in queries[:LOOK_UPS]])

    def cpu_s():
        return [sum(process.cpu_times()[:2]) for process in (main, worker)]

    with Installation(tmp_path) as server, ThreadPoolExecutor(1) as beside:
        started = time.monotonic()
        loading = searches("queue")
        eventually(lambda: server.http.get("/v1/related?q=parking").is_success, 300)
        loaded_s, main = time.monotonic() - started, psutil.Process(server.process.pid)
        (worker,) = main.children()
        alone, before = searches("crowded"), cpu_s()
        alone_look_ups = look_ups(queries, connections=1)
        spent_ms = 1000 * np.subtract(cpu_s(), before) / (4 * alone_look_ups.per_second)
        flood = beside.submit(look_ups, queries, connections=8)
        flooded = searches("open")
        flood.result()
        memory_mb = worker.memory_info().rss / 1e6
    compare(f"related questions among {QUESTIONS:,}, one at a time", alone_look_ups)
    compare("a search while the archive is loaded", loading, "with the archive at rest", alone)
    compare("a search while look-ups come without pause", flooded, "with the archive at rest", alone)
    with capsys.disabled():
        print(f"\n\n{QUESTIONS:,} questions are loaded in {loaded_s:.1f} s, into a process of {memory_mb:.0f} MB")
        print("CPU ms a look-up: {:.1f} in the server, {:.1f} in the archive's process".format(*spent_ms))
        print(f"The scan by signs finds {share_of_nearest_found(rows, points):.1%} of the true ten nearest")
