"""What each stage of the search for related questions gains and costs, on SemEval 2016 task 3B and on Cranfield."""

import time
from random import Random
from statistics import fmean, median

import pytest

from bench import judged
from closeup.archive import subqueries, vectors
from closeup.archive.engine import Engine
from closeup.archive.evaluation import Posed, average_precision, mean_average_precision, predict
from closeup.archive.texts import Entry, Text
from closeup.archive.weights import Weights, stages_named
from closeup.domain import Invalid
from closeup.sentences import Sentences

DEFAULT = "concepts,embeddings,ranker"
ROWS = {
    "BM25": "",
    "BM25 + subqueries": "subqueries",
    "BM25 + concepts": "concepts",
    "BM25 + translation": "translation",
    "BM25 + embeddings": "embeddings",
    "BM25 + embeddings + concepts": "embeddings,concepts",
    "the default: those + ranker": DEFAULT,
    "the default + translation": f"{DEFAULT},translation",
    "the default + subqueries": f"{DEFAULT},subqueries",
}
DEPTH = 100  # of Cranfield's rankings, for MAP
TIMED_EVERY = 5  # queries, with nothing remembered


@pytest.fixture(scope="module")
def encoder(pytestconfig):
    with judged.Remembering(pytestconfig.cache) as encoder:
        yield encoder


def engines(index, encoder):
    for name, stages in ROWS.items():
        try:
            if "subqueries" in stages:
                subqueries.parser()
        except Invalid as missing:
            print(f"| {name} | skipped: {missing} |")
            continue
        engine = Engine(encoder, Weights.read(judged.SETTINGS.models), stages_named(stages), index)
        engine.commit()
        yield name, engine


def retrieve(engine, cases, depth):
    """For each case, whether each result is relevant. A candidate labelled None is the query, and is left out."""
    for case in (case for case in cases if case.relevant):
        itself = {row for row, label in zip(case.rows, case.labels, strict=True) if label is None}
        rows = [row for row in engine.rank(engine.read(case.text), depth) if row not in itself][:depth]
        yield [row in case.relevant for row in rows], len(case.relevant)


def recall_at_10(engine, cases):
    return 100 * fmean(sum(hits) / relevant for hits, relevant in retrieve(engine, cases, 10))


def cost_ms(engine, cases, sentences):
    remembering, engine.encoder, took = engine.encoder, sentences, []
    for case in cases[::TIMED_EVERY]:
        started = time.process_time()
        engine.rank(engine.read(case.text), 10)
        took.append(time.process_time() - started)
    engine.encoder = remembering
    return 1000 * median(took)


def test_each_stage_on_semeval(encoder, capsys):
    (index, cases), sentences, figures = judged.semeval(encoder), Sentences(judged.SETTINGS.models), {}
    with capsys.disabled():
        print(f"\n\nSemEval B, test: {len(cases)} questions; {len(index)} threads pooled")
        print("| stages | MAP of ten candidates | recall at 10, pooled | CPU ms |\n|---|---|---|---|")
        for name, engine in engines(index, encoder):
            precision, recall = figures[name] = (
                mean_average_precision(cases, predict(engine, cases)),
                recall_at_10(engine, cases),
            )
            print(f"| {name} | {precision:.1f} | {recall:.1f} | {cost_ms(engine, cases, sentences):.1f} |")
    assert all(
        ours > plain for ours, plain in zip(figures["the default: those + ranker"], figures["BM25"], strict=True)
    )


def test_each_stage_on_cranfield(encoder, capsys):
    (index, cases), sentences, figures = judged.cranfield(encoder), Sentences(judged.SETTINGS.models), {}
    pages = [as_page(index, case) for case in cases[::2] if len(case.rows) > 1]
    with capsys.disabled():
        print(f"\n\nCranfield: {len(cases)} queries; {len(pages)} relevant abstracts as queries for the others")
        print("| stages | MAP | recall at 10 | CPU ms | page: recall at 10 | page: CPU ms |\n|---|---|---|---|---|---|")
        for name, engine in engines(index, encoder):
            figures[name] = 100 * fmean(average_precision(*found) for found in retrieve(engine, cases, DEPTH))
            short = f"{figures[name]:.1f} | {recall_at_10(engine, cases):.1f} | {cost_ms(engine, cases, sentences):.1f}"
            print(f"| {name} | {short} | {recall_at_10(engine, pages):.1f} | {cost_ms(engine, pages, sentences):.1f} |")
    assert figures["the default: those + ranker"] > figures["BM25"]


def as_page(index, case):
    page = max(case.rows, key=lambda row: len(index[row].body))
    return Posed(Text.of(index[page].whole), case.rows, [None if row == page else True for row in case.rows])


def test_near_copies_are_shown_once(encoder, capsys):
    """A quarter of the threads are posted again, with a greeting, in another order and with a word dropped."""
    (index, cases), chance = judged.semeval(encoder), Random(0)
    reposts = [repost(entry, chance) for entry in list(index)[::4]]
    index.add(reposts, vectors.packed(encoder, reposts))
    weights, repeats = Weights.read(judged.SETTINGS.models), []
    with capsys.disabled():
        print(f"\n\nSemEval B with {len(reposts)} threads reposted")
        print("| stages | repeats in the top ten | different related threads there | CPU ms |\n|---|---|---|---|")
        for name, stages in {"without copies": DEFAULT, "with copies": f"{DEFAULT},copies"}.items():
            engine = Engine(encoder, weights, stages_named(stages), index)
            engine.commit()
            rankings = [engine.rank(engine.read(case.text), 10) for case in cases]
            started = time.process_time()
            tops = [[index[row].id for row in engine.fold(ranking, 10)] for ranking in rankings]
            took_ms = 1000 * (time.process_time() - started) / len(cases)
            repeats.append(fmean(len(top) - len(set(top)) for top in tops))
            related = fmean(
                len({index[row].id for row in case.relevant} & set(top)) for case, top in zip(cases, tops, strict=True)
            )
            print(f"| {name} | {repeats[-1]:.2f} | {related:.2f} | {took_ms:.1f} |")
    assert repeats[1] < repeats[0] / 2


def repost(entry, chance):
    sentences = entry.body.split(". ")
    chance.shuffle(sentences)
    words = ". ".join(sentence.rstrip(".") for sentence in sentences).split()
    if len(words) > 20:
        del words[chance.randrange(len(words))]
    return Entry(
        entry.title.upper(), f"Hello guys. {' '.join(words)}. Thanks in advance!", id=entry.id, key=-1 - entry.key
    )
