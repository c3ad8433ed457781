"""Reading searches: ours beside the paper's own stack, in quality and in speed. Neither side has a cache.

The paper's stack needs the extras `train` and `baseline`. BASELINE_PYTHON may name another interpreter that has them,
and BASELINE_FOLDER where its models are kept; the first run trains them, for ten minutes.
"""

import csv
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random
from urllib.parse import urlencode

import httpx
import platformdirs
import pytest

from bench.load import Request, warmed
from closeup.settings import SHIPPED_MODELS, Settings
from closeup.training.patterns import EXAMPLES, read_patterns
from closeup.understanding.evaluation import read_cases, read_lines, scores
from closeup.understanding.reader import Reader
from closeup.understanding.service import BATCH, FOLDER
from tests.support.machine import eventually, free_port
from tests.support.server import Installation

PYTHON = os.environ.get("BASELINE_PYTHON", sys.executable)
PAPER_FOLDER = Path(os.environ.get("BASELINE_FOLDER") or platformdirs.user_cache_path("closeup") / "paper-stack")
PUBLIC_DATA = Settings.read().public_data
NO_DATA = "CLOSEUP_PUBLIC_DATA is not set"
PLACES, SEARCHES = 40_000, 60_000


def paper_stack(step, *words):
    return [PYTHON, "-m", "bench.paper_stack", step, PAPER_FOLDER, *map(str, words)]


@pytest.fixture(scope="module")
def why_no_paper():
    if subprocess.run([PYTHON, "-c", "import fasttext, sacrebleu, torch"], capture_output=True).returncode:
        return "the paper's stack needs PyTorch, fastText and sacreBLEU: install closeup[train,baseline]"
    if not (PAPER_FOLDER / "record.json").exists():
        if not PUBLIC_DATA:
            return f"the paper's stack learns from reviews, and {NO_DATA}"
        subprocess.run(paper_stack("train"), check=True)
    return None


@pytest.mark.skipif(not PUBLIC_DATA, reason=NO_DATA)
def test_our_quality(capsys):
    reader = Reader(SHIPPED_MODELS / FOLDER)

    def read(queries):
        return [reading for at in range(0, len(queries), BATCH) for reading in reader.read(queries[at : at + BATCH])]

    with capsys.disabled():
        for path in (PUBLIC_DATA / "queries/typed.jsonl", EXAMPLES / "validation.jsonl"):
            cases = read_cases(path)
            figures = scores(cases, read([case.query for case in cases]))
            print(f"\n{path.name}:", ", ".join(f"{name} {figure:.1f}" for name, figure in figures.items()))
            assert figures["all right"] >= 80
        logged = read([row["text"] for row in read_lines(PUBLIC_DATA / "queries/trec-mq2009.jsonl.gz", dict)])
        alarms = 100 * sum(reading.live for reading in logged) / len(logged)
        print(f"{len(logged):,} web searches: {alarms:.2f}% taken for live")
    assert alarms <= 1


@pytest.mark.skipif(not PUBLIC_DATA, reason=NO_DATA)
def test_quality_beside_the_papers(why_no_paper, capsys):
    if why_no_paper:
        pytest.skip(why_no_paper)
    with capsys.disabled():
        print("\n" + subprocess.run(paper_stack("score"), check=True, stdout=subprocess.PIPE, text=True).stdout)


def test_live_searches_through_http(why_no_paper, compare, tmp_path):
    chance, patterns = Random(0), read_patterns(EXAMPLES / "names.txt")
    names = sorted({chance.choice(patterns).draw(chance)[0] for _ in range(5 * PLACES)})
    names = chance.sample(names, min(PLACES, len(names)))
    cases = [case for case in read_cases(EXAMPLES / "validation.jsonl") if case.place]
    queries = dict.fromkeys(
        case.query.replace(case.place, chance.choice(names).lower()) for case in chance.choices(cases, k=SEARCHES)
    )
    requests = [Request("GET", "/v1/search?" + urlencode({"q": query})) for query in queries]
    with (tmp_path / "places.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ((name, chance.uniform(1.25, 1.45), chance.uniform(103.65, 104)) for name in names)
        csv.writer(file).writerows([("name", "lat", "lon"), *rows])
    installation = Installation(tmp_path)
    installation.run("places", "import", tmp_path / "places.csv")
    with installation:
        ours = warmed(installation.url, requests)

    work = "live search, with its place looked up"
    if why_no_paper:
        compare(work, ours)
        pytest.skip(why_no_paper)
    url = f"http://127.0.0.1:{(port := free_port())}"

    def serving():
        with suppress(httpx.TransportError):
            return httpx.get(url + requests[0].path, trust_env=False).is_success

    with subprocess.Popen(paper_stack("serve", port)) as server:
        try:
            eventually(serving, 60)
            compare(work, ours, "the paper's stack, no look-up", warmed(url, requests))
        finally:
            server.kill()
