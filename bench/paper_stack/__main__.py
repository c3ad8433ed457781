"""`python -m bench.paper_stack`: train the paper's stack, print it beside ours, or serve it."""

import time
from pathlib import Path
from random import Random

import click
import msgspec
import sacrebleu
import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from bench.paper_stack import stack
from closeup.settings import Settings, model_folder
from closeup.training import wordgraph
from closeup.training.corpus import Corpus
from closeup.training.patterns import EXAMPLES
from closeup.training.public import PublicData, sample_reviews
from closeup.understanding.evaluation import read_cases, scores
from closeup.understanding.reader import Reader
from closeup.understanding.service import BATCH, FOLDER

SYNTHETIC_TESTS, MINED_REVIEWS = 2000, 9000
folder_argument = click.argument("folder", type=click.Path(file_okay=False, path_type=Path))


@click.group()
def main():
    """Each command takes the FOLDER that holds the paper's trained models."""


def corpus_of(folder):
    public, graph = PublicData(Settings.read().public_data), folder / "graph.json"
    if not graph.exists():
        mined = wordgraph.mine(sample_reviews(public.review_files(), MINED_REVIEWS))
        graph.write_bytes(msgspec.json.encode(wordgraph.annotate(mined)))
    return Corpus(wordgraph.load(graph, wordgraph.WordGraph), public, [])


@main.command()
@folder_argument
@click.option("--minutes", default=10.0, show_default=True, help="Of CPU time.")
def train(folder, minutes):
    folder.mkdir(parents=True, exist_ok=True)
    stack.train(corpus_of(folder), folder, minutes)


@main.command()
@folder_argument
def score(folder):
    settings, paper = Settings.read(), stack.PaperStack(folder)
    ours = Reader(model_folder(settings.models, FOLDER))
    corpus, chance = corpus_of(folder), Random(1)
    sets = {
        "synthetic": [corpus.paper_example(chance).case() for _ in range(SYNTHETIC_TESTS)],
        "typed": read_cases(settings.public_data / "queries/typed.jsonl"),
        "validation": read_cases(EXAMPLES / "validation.jsonl"),
    }
    seen = ", ".join(f"{name} {count:,}" for name, count in paper.record.seen.items())
    print(f"The paper's stack had {paper.record.minutes:g} minutes of training. Examples seen: {seen}.")
    print(f"{'':<44}{'paper':>8}{'ours':>8}")
    for name, cases in sets.items():
        figures = [
            _figures(name, cases, _in_batches(side.read, [c.query for c in cases], BATCH)) for side in (paper, ours)
        ]
        for mark in figures[0]:
            print(f"{name:<12}{mark:<32}{figures[0][mark]:8.1f}{figures[1][mark]:8.1f}")
    live = [case.query for case in sets["validation"] if case.live]
    for size in (1, BATCH):
        rates = [_rate(read, live, size) for read in (lambda batch: paper.read(batch, all_live=True), ours.read)]
        print(f"{f'live queries a CPU second, {size} at a time':<44}{rates[0]:8.0f}{rates[1]:8.0f}")


def _in_batches(read, queries, size):
    return [reading for start in range(0, len(queries), size) for reading in read(queries[start : start + size])]


def _rate(read, queries, size):
    started = time.process_time()
    return len(_in_batches(read, queries, size)) / (time.process_time() - started)


def _figures(name, cases, readings):
    figures = scores(cases, readings)
    if name != "synthetic":
        return figures
    live = [(case, reading) for case, reading in zip(cases, readings, strict=True) if case.live]
    exact, named = sum(r.place_text == c.place for c, r in live), sum(bool(r.live and r.place_text) for _, r in live)
    bleu = sacrebleu.corpus_bleu([r.template or "" for _, r in live], [[c.question for c, _ in live]], lowercase=True)
    return {
        "live F1": figures["live F1"],
        "place F1": 200 * exact / (len(live) + max(named, exact)),
        "BLEU": bleu.score,
    }


@main.command()
@folder_argument
@click.argument("port", type=int)
def serve(folder, port):
    """One query at a time, as in the paper, and with no look-up of the place."""
    paper = stack.PaperStack(folder)

    async def search(request):
        return JSONResponse(paper.read([request.query_params["q"]], all_live=True)[0]._asdict())

    uvicorn.run(Starlette(routes=[Route("/v1/search", search)]), host="127.0.0.1", port=port, log_level="error")


main()
