"""Labelled questions in the layout of SemEval's task 3B, and how well an engine orders their candidates."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from closeup.archive import vectors
from closeup.archive.engine import Engine
from closeup.archive.index import Index, Scores
from closeup.archive.texts import LONGEST_QUERY, Entry, Text, tidy
from closeup.archive.vectors import Encoder
from closeup.archive.weights import Weights, stages_named
from closeup.domain import Invalid
from closeup.sentences import Sentences
from closeup.settings import Settings
from closeup.understanding.evaluation import read_lines

EMBEDDED_AT_ONCE = 128


class Comment(Struct, frozen=True):
    text: str


class Thread(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str | int | None = None
    subject: str
    body: str | None = None

    @property
    def text(self) -> Text:
        return Text(*(tidy((part or "")[:LONGEST_QUERY]) for part in (self.subject, self.body)))


class Candidate(Thread, frozen=True, kw_only=True):
    comments: tuple[Comment, ...] = ()
    label: Literal["PerfectMatch", "Relevant", "Irrelevant"] | None = None


class Case(Thread, frozen=True, kw_only=True):
    related: list[Candidate]


class Posed(NamedTuple):
    """A case whose candidates are in an index."""

    text: Text
    rows: list[int]
    labels: list[bool | None]

    def labelled(self) -> "Posed":
        known = [(row, label) for row, label in zip(self.rows, self.labels, strict=True) if label is not None]
        return Posed(self.text, [row for row, _ in known], [label for _, label in known])

    @property
    def relevant(self) -> set[int]:
        return {row for row, label in zip(self.rows, self.labels, strict=True) if label}


Progress = Callable[[Sequence[int]], Iterable[int]]


def read_cases(path: Path) -> list[Case]:
    if not (cases := list(read_lines(path, Case))):
        raise Invalid(f'{path} holds no questions; write one a line, as {{"subject": "…", "related": […]}}.')
    return cases


def index_of(entries: Sequence[Entry], encoder: Encoder, progress: Progress = iter) -> Index:
    index = Index()
    for start in progress(range(0, len(entries), EMBEDDED_AT_ONCE)):
        batch = entries[start : start + EMBEDDED_AT_ONCE]
        index.add(batch, vectors.packed(encoder, batch))
    index.commit()
    return index


def pose(cases: Sequence[Case], encoder: Encoder, progress: Progress = iter) -> tuple[Index, list[Posed]]:
    """All the candidates as one archive, in which a thread that several cases list stands once."""
    keys: dict[tuple[Text, tuple[Comment, ...]], int] = {}
    listed = [[keys.setdefault((one.text, one.comments), len(keys)) for one in case.related] for case in cases]
    entries = [
        Entry(text.title, text.body, id=str(key), key=key, answers=tuple(tidy(one.text) for one in comments))
        for (text, comments), key in keys.items()
    ]
    index = index_of(entries, encoder, progress)
    return index, [
        Posed(
            case.text,
            [index.row_of[key] for key in its_keys],
            [None if one.label is None else one.label != "Irrelevant" for one in case.related],
        )
        for case, its_keys in zip(cases, listed, strict=True)
    ]


def engine_over(cases: Sequence[Case], settings: Settings, progress: Progress = iter) -> tuple[Engine, list[Posed]]:
    """The engine that a server with these settings would run, had it imported the candidates."""
    encoder, weights = Sentences(settings.models), Weights.read(settings.models)
    stages = stages_named(settings.archive_stages)
    index, posed = pose(cases, encoder, progress)
    engine = Engine(encoder, weights, stages, index)
    engine.commit()
    return engine, posed


def predict(engine: Engine, posed: Sequence[Posed]) -> list[Scores]:
    return [engine.score(engine.read(case.text), case.rows) for case in posed]


def average_precision(hits: Iterable[bool | None], relevant: int) -> float:
    ranks = [rank for rank, hit in enumerate(hits, 1) if hit]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / relevant if relevant else 0.0


def mean_average_precision(posed: Sequence[Posed], predictions: Sequence[Scores]) -> float | None:
    """In percent, as SemEval has it: a question with nothing relevant counts as 0. None without labels."""
    precisions = []
    for case, scores in zip(posed, predictions, strict=True):
        # Ties count against us, or the order of the file would be scored.
        order = np.lexsort((np.array(case.labels, bool), -scores))
        if labels := [case.labels[at] for at in order if case.labels[at] is not None]:
            precisions.append(average_precision(labels, labels.count(True)))
    return 100 * fmean(precisions) if precisions else None
