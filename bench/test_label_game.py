"""A scripted player of the label game on Cranfield, beside someone who reads down the BM25 list."""

import math
from itertools import combinations
from statistics import fmean, median

import numpy as np
import pytest

from bench import judged
from closeup.archive import concepts
from closeup.archive.engine import Engine
from closeup.archive.evaluation import Posed, average_precision
from closeup.archive.weights import Weights, stages_named
from closeup.labelling import aspects, rules
from closeup.labelling.rules import Label, Line
from closeup.training.related import fit

RECALL = 0.8
BUDGET = 100  # after which the player too reads down the BM25 list, and that is counted
EVERY = 3  # of the queries, to keep the run under two minutes
LABELS_FOR_RANKING = 10


class Table(Engine):
    """Remembers its rankings, since every move of a game asks for the same aspects again."""

    def rank(self, query, depth, places=()):
        if (query.text, depth) not in self.rankings:
            self.rankings[query.text, depth] = super().rank(query, depth)
        return self.rankings[query.text, depth]

    def read(self, text):
        if text not in self.readings:
            self.readings[text] = super().read(text)
        return self.readings[text]


@pytest.fixture(scope="module")
def table(pytestconfig):
    with judged.Remembering(pytestconfig.cache) as encoder:
        index, cases = judged.cranfield(encoder)
        engine = Table(
            encoder, Weights.read(judged.SETTINGS.models), stages_named(judged.SETTINGS.archive_stages), index
        )
        engine.rankings, engine.readings = {}, {}
        yield engine, cases[::EVERY]


def play(engine, case, budget):
    """Keeps the proposed aspects and the line's slope, and labels what the game deals. Yields each row judged."""
    need, labels = case.text.whole, {}
    asked = aspects.propose(engine, need)
    while len(labels) < budget and (dealt := rules.deal(engine, need, asked, labels, Line()).to_train):
        row = engine.index.row_of[int(dealt)]
        labels[int(dealt)] = Label(row in case.relevant, "training")
        yield row


def bm25_list(index, case):
    found = index.best(concepts.counted(case.text.whole), len(index))
    return [*found, *sorted(set(index.row_of.values()).difference(found))]


def judgments(case, *lists):
    """Until RECALL is reached, reading each list in turn and nothing twice."""
    wanted, seen = math.ceil(RECALL * len(case.relevant) - 1e-9), set()
    for row in (row for rows in lists for row in rows):
        seen.add(row)
        if len(seen & case.relevant) >= wanted:
            return len(seen)
    raise AssertionError("the lists hold every document")


def test_the_game_finds_most_of_what_is_relevant_with_fewer_judgments(table, capsys):
    engine, cases = table
    ways = {
        "reading down the BM25 list": lambda case: [],
        "reading down the pipeline's list": lambda case: aspects.found_by(engine, case.text.whole, BUDGET),
        "playing": lambda case: play(engine, case, BUDGET),
    }
    spent = {
        name: [judgments(case, way(case), bm25_list(engine.index, case)) for case in cases]
        for name, way in ways.items()
    }
    plain = spent["reading down the BM25 list"]
    with capsys.disabled():
        print(f"\n\nJudgments to find {RECALL:.0%} of what is relevant, over {len(cases)} Cranfield queries")
        print("| way | median | mean | queries with fewer than BM25 | with more |\n|---|---|---|---|---|")
        for name, counts in spent.items():
            signs = np.sign(np.subtract(counts, plain)).tolist()
            print(f"| {name} | {median(counts):g} | {fmean(counts):.0f} | {signs.count(-1)} | {signs.count(1)} |")
    assert median(spent["playing"]) < median(plain)
    assert fmean(spent["playing"]) < fmean(plain)


def systems(engine):
    """Ways to rank, from poor to good. Each gives a case's top fifty."""
    index = engine.index

    def staged(stages):
        other = Engine(engine.encoder, engine.weights, stages_named(stages), index)
        return lambda case: aspects.found_by(other, case.text.whole, 50)

    def by_words(field, choose):
        return lambda case: index.best(dict.fromkeys(choose(list(concepts.counted(case.text.whole))), 1), 50, field)

    def rarest(count):
        return lambda words: sorted(words, key=index.rarity)[-count:]

    choices = [list, rarest(2), rarest(4), rarest(6), lambda words: words[:3], lambda words: words[-4:]]
    return [
        *(by_words(field, choose) for field in ("whole", "title") for choose in choices),
        *map(staged, ["concepts", "embeddings", "embeddings,ranker"]),
        lambda case: index.cloud.nearest(engine.read(case.text).vector, 50),
    ]


def kendalls_tau(one, other):
    return fmean(np.sign((a - b) * (c - d)) for (a, c), (b, d) in combinations(zip(one, other, strict=True), 2))


def test_pseudo_judgments_rank_systems_much_as_real_ones_do(table, capsys):
    engine, cases = table
    runs = [[system(case) for case in cases] for system in systems(engine)]

    def precisions(relevant):
        return [
            fmean(
                average_precision((row in its for row in rows), len(its))
                for rows, its in zip(run, relevant, strict=True)
            )
            for run in runs
        ]

    def pooled(case):
        asked = aspects.propose(engine, case.text.whole)
        return set(aspects.pool([aspects.found_by(engine, aspect.text, rules.FIELD_DEPTH) for aspect in asked]))

    truth = precisions([case.relevant for case in cases])
    stand_ins = {
        "the pool alone, with no label": [pooled(case) for case in cases],
        f"{LABELS_FOR_RANKING} labels a need": [
            case.relevant & set(play(engine, case, LABELS_FOR_RANKING)) for case in cases
        ],
    }
    taus = {name: kendalls_tau(truth, precisions(relevant)) for name, relevant in stand_ins.items()}
    with capsys.disabled():
        print(f"\n\n{len(runs)} systems ordered by MAP, beside their order under Cranfield's own judgments")
        print(
            "| judgments | Kendall's τ |\n|---|---|",
            *(f"| {name} | {tau:.2f} |" for name, tau in taus.items()),
            sep="\n",
        )
    assert min(taus.values()) > 0.5


def test_what_playing_does_for_the_ranker(table, capsys):
    """The labels of the needs that were played are fitted, and the ranker is measured on the other needs."""
    engine, played = table
    others = [case for at, case in enumerate(judged.cranfield(engine.encoder)[1]) if at % EVERY]
    lessons = [
        Posed(case.text, rows := list(play(engine, case, LABELS_FOR_RANKING)), [row in case.relevant for row in rows])
        for case in played
    ]
    with capsys.disabled():
        print(f"\n\nMAP on {len(others)} other queries, after {LABELS_FOR_RANKING} labels for each of {len(played)}")
        for name, weights in {"as shipped": engine.weights, "fitted": fit(engine, lessons)}.items():
            ranker = Engine(engine.encoder, weights, engine.stages, engine.index)
            hits = ([row in case.relevant for row in aspects.found_by(ranker, case.text.whole, 100)] for case in others)
            precision = fmean(
                average_precision(its, len(case.relevant)) for its, case in zip(hits, others, strict=True)
            )
            print(f"{name}: {100 * precision:.1f}")
    assert weights != engine.weights
