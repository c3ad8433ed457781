"""Fitting the archive's three linear models: key concepts, the choice of subqueries, and the ranker on top."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
from msgspec.structs import replace

from closeup.archive import concepts, subqueries
from closeup.archive.engine import Engine
from closeup.archive.evaluation import Posed, average_precision, index_of, mean_average_precision, predict
from closeup.archive.index import Index, Scores
from closeup.archive.terms import phrases, terms
from closeup.archive.texts import Entry, Text
from closeup.archive.vectors import Encoder
from closeup.archive.weights import STAGES, UNLEARNT, Stages, Weights, ranker_name, unlearnt
from closeup.domain import Invalid

EXAMPLES = Path(__file__).parent / "examples" / "related" / "questions.txt"
EXAMPLE_CANDIDATES = 10
KEYWORD_PHRASES = 3
# How hard weights are held to those that fitting starts from, against a loss in which each question counts once.
# A few labels therefore nudge a model, and some hundreds replace it. Chosen on SemEval's development split.
PULL = 2.0
NEWTON_STEPS = 25
FOLDS = 3
SUBQUERY_DEPTH = 10
SUBQUERIES_COMPARED = 12  # of a question's, spread evenly from its best to its worst

Lesson = tuple[Scores, Scores]  # rows of features, and for each the chance that the model should give


def from_examples(encoder: Encoder) -> Weights:
    """The shipped weights, from nothing but the project's own examples."""
    blank = Weights(dict.fromkeys(concepts.FEATURES, 0.0), dict.fromkeys(subqueries.FEATURES, 0.0), {})
    index, posed = pose_examples(encoder, blank)
    return fit(Engine(encoder, blank, frozenset(STAGES), index), posed)


def pose_examples(encoder: Encoder, weights: Weights) -> tuple[Index, list[Posed]]:
    """Each example asked in full of the others, and by a few of its words of them all. The likeliest are candidates."""
    lines = [
        (block, [part.strip() for part in line.split("|")])
        for block, text in enumerate(EXAMPLES.read_text(encoding="utf-8").split("\n\n")[1:])
        for line in text.splitlines()
    ]
    entries = [
        Entry(title, body, id=str(block), key=key, answers=(answer,))
        for key, (block, (title, body, answer)) in enumerate(lines)
    ]
    engine = Engine(encoder, weights, frozenset({"embeddings"}), index := index_of(entries, encoder))
    chance = Random(0)

    def pose(text: Text, block: str, but: Entry | None = None) -> Posed:
        others = [row for row in engine.rank(engine.read(text), EXAMPLE_CANDIDATES + 1) if index[row] is not but]
        rows = others[:EXAMPLE_CANDIDATES]
        return Posed(text, rows, [index[row].id == block for row in rows])

    def keywords(entry: Entry) -> Text:
        said = [phrase.text.lower() for phrase in phrases(entry.whole)]
        return Text(" ".join(chance.sample(said, min(len(said), KEYWORD_PHRASES))))

    in_full = [pose(Text(entry.title, entry.body), entry.id, but=entry) for entry in entries]
    return index, in_full + [pose(keywords(entry), entry.id) for entry in entries]


def fit(engine: Engine, posed: Sequence[Posed]) -> Weights:
    """The engine's weights, moved towards these labels. Those of stages that it has off stay as they are."""
    cases = [case.labelled() for case in posed if case.relevant]
    if not any(False in case.labels for case in cases):
        raise Invalid("No question has both a relevant and an irrelevant candidate; label some of each.")
    index, weights = engine.index, engine.weights
    if "concepts" in engine.stages:
        lessons = [_concept_lesson(case, index) for case in cases]
        weights = replace(weights, concepts=_regress(lessons, weights.concepts))
    if "subqueries" in engine.stages:
        lessons = [_subquery_lesson(case, index) for case in cases]
        weights = replace(weights, subqueries=_regress(lessons, weights.subqueries))

    engine = Engine(engine.encoder, weights, engine.stages | {"ranker"}, index)
    engine.commit()
    features = [engine.features(engine.read(case.text), case.rows) for case in cases]
    rankers = dict(weights.rankers)
    for stages in _choices(engine.stages):
        start = rankers.get(ranker_name(stages), unlearnt(stages))
        lessons = [
            _pairs(np.column_stack([found[name] for name in start]), np.array(case.labels, float))
            for case, found in zip(cases, features, strict=True)
        ]
        rankers[ranker_name(stages)] = _regress(lessons, start, least=0)  # a better match can never count against
    return replace(weights, rankers=rankers)


def cross_validate(engine: Engine, posed: Sequence[Posed]) -> tuple[float, float] | None:
    """MAP before and after fitting, each question ranked by weights that never saw it. None if there are too few."""
    cases = [case for case in posed if {True, False} <= set(case.labels)]
    if len(cases) < FOLDS:
        return None
    folds, after = [cases[start::FOLDS] for start in range(FOLDS)], []
    for held_out in folds:
        fitted = copy(engine)
        fitted.weights = fit(engine, [case for fold in folds if fold is not held_out for case in fold])
        after += predict(fitted, held_out)
    cases = [case for fold in folds for case in fold]
    return mean_average_precision(cases, predict(engine, cases)) or 0, mean_average_precision(cases, after) or 0


def _choices(stages: Stages) -> Iterator[Stages]:
    scoring = [stage for stage in STAGES if stage in stages and stage in UNLEARNT]
    return (frozenset(some) for size in range(len(scoring) + 1) for some in combinations(scoring, size))


def _concept_lesson(case: Posed, index: Index) -> Lesson:
    """A phrase is key as far as the related questions use its words."""
    query = concepts.best_terms(concepts.counted(case.text.whole), index)
    found, features = concepts.candidates(case.text, query, index)
    related = [set(terms(index[row].whole)) for row in case.relevant]
    return features, np.array(
        [np.mean([term in said for term in phrase.terms for said in related]) for phrase in found]
    )


def _subquery_lesson(case: Posed, index: Index) -> Lesson:
    """A subquery is as good as its average precision in finding the related questions."""
    queries, features = subqueries.candidates(case.text, index)
    relevant = case.relevant
    found = (index.best(dict.fromkeys(query, 1), SUBQUERY_DEPTH) for query in queries)
    worth = np.array([average_precision((row in relevant for row in rows), len(relevant)) for rows in found])
    spread = np.argsort(worth, kind="stable")[:: max(1, len(worth) // SUBQUERIES_COMPARED)]
    return _pairs(features[spread], worth[spread])


def _pairs(features: Scores, worth: Scores) -> Lesson:
    better, worse = np.nonzero(worth[:, None] > worth)
    return features[better] - features[worse], np.ones(len(better))


def _regress(lessons: Sequence[Lesson], start: Mapping[str, float], least: float = -np.inf) -> dict[str, float]:
    """Logistic regression by projected Newton steps, each halved until the loss falls."""
    features, wanted = (np.concatenate(parts) for parts in zip(*lessons, strict=True))
    shares = np.concatenate([np.full(len(chances), 1 / max(len(chances), 1)) for _, chances in lessons])
    weights = prior = np.maximum(list(start.values()), least)

    def loss(trial: Scores) -> float:
        odds = features @ trial
        return float(shares @ (np.logaddexp(0, odds) - wanted * odds) + PULL / 2 * np.sum((trial - prior) ** 2))

    for _ in range(NEWTON_STEPS):
        chances = np.exp(-np.logaddexp(0, -features @ weights))
        slope = features.T @ (shares * (chances - wanted)) + PULL * (weights - prior)
        curvature = (features.T * (shares * chances * (1 - chances))) @ features + PULL * np.eye(len(prior))
        step, free = np.zeros(len(prior)), (weights > least) | (slope < 0)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        while loss(trial := np.maximum(weights - step, least)) > loss(weights):
            step /= 2
        weights = trial
    return {name: round(weight, 3) for name, weight in zip(start, weights.tolist(), strict=True)}
