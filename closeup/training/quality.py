"""Fitting and measuring the answer-quality model. NumPy is enough: it has under 1,000 weights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from statistics import mean
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
from sqlalchemy import Connection

from closeup.archive.evaluation import average_precision
from closeup.domain import Invalid
from closeup.sentences import DIMENSIONS, Sentences
from closeup.store import answers
from closeup.trust.features import NAMES, Floats, Language, Reply, Thread, describe
from closeup.trust.quality import Weights, chance
from closeup.understanding.evaluation import read_lines

# Labelled texts cannot show what thanks or a good record are worth, so these two weights are a judgement: one thanks
# doubles the odds, and so does being right 95% of the time.
ASSUMED = {"thanks": 1.0, "reputation": 4.5}
# How hard weights are pulled to zero: those of features scaled to a spread of one, and those of the vector and words.
FEATURE_PENALTY, MEANING_PENALTY = 10.0, 2.0
NEWTON_STEPS = 8  # it converges in six or seven
MOST_REPLIES = 1000  # each is compared with every other
MOST_FEEDBACK = 20_000  # answers: a few minutes of encoding, and more than so few weights need


class Labelled(NamedTuple):
    thread: Thread
    good: Sequence[bool | None]  # None where a reply has no label
    ids: Sequence[str | int] = ()


class _Comment(msgspec.Struct):
    id: str | int
    text: str
    user: str | int | None = None
    label: Literal["Good", "PotentiallyUseful", "Bad"] | None = None


class _Thread(msgspec.Struct):
    comments: Annotated[list[_Comment], msgspec.Meta(max_length=MOST_REPLIES)]
    subject: str
    body: str | None = None
    user: str | int | None = None


def read_threads(path: Path) -> list[Labelled]:
    threads = [
        Labelled(
            Thread(
                f"{row.subject} {row.body or ''}".strip(),
                [Reply(comment.text, _name(comment.user)) for comment in row.comments],
                _name(row.user),
            ),
            [comment.label and comment.label == "Good" for comment in row.comments],
            [comment.id for comment in row.comments],
        )
        for row in read_lines(path, _Thread)
    ]
    if not any(thread.ids for thread in threads):
        raise Invalid(f'{path} holds no answers; write a thread a line, as {{"subject": "…", "comments": […]}}.')
    return threads


def read_labelled(path: Path) -> list[Labelled]:
    threads = read_threads(path)
    if all(good is None for thread in threads for good in thread.good):
        raise Invalid(f'{path} has no labels to learn from; give its comments a "label" of "Good" or "Bad".')
    return threads


def from_feedback(connection: Connection) -> list[Labelled]:
    """A thanked or confirmed answer is good, and a hidden or refuted one bad."""
    by_question = defaultdict(list)
    for row in reversed(answers.judged_texts(connection, MOST_FEEDBACK)):
        by_question[row.question].append(row)
    return [
        Labelled(
            Thread(rows[0].asks, [Reply(row.text) for row in rows]),
            [not row.hidden and row.was_right is not False for row in rows],
        )
        for rows in by_question.values()
    ]


def written_examples() -> Iterator[Labelled]:
    for file in sorted((files(__package__) / "examples" / "answers").iterdir(), key=lambda file: file.name):
        for block in file.read_text(encoding="utf-8").split("\n? ")[1:]:
            question, *lines = block.splitlines()
            replies = [Reply(line[2:], "asker" if line[0] == "<" else None) for line in lines]
            yield Labelled(Thread(question, replies, "asker"), [line[0] == "+" for line in lines])


def fit(examples: Sequence[Labelled], sentences: Sentences) -> Weights:
    examples = [example for example in examples if any(good is not None for good in example.good)]
    every = [reply.text for example in examples for reply in example.thread.replies]
    language = Language.of(_good_texts(examples), every)
    # Each half is described by the other's trigrams, which would otherwise know its good answers by heart.
    halves = [language._replace(trigrams=Language.of(_good_texts(examples[at::2]), ()).trigrams) for at in (1, 0)]
    texts = [[thread.question, *(reply.text for reply in thread.replies)] for thread, _, _ in examples]
    vectors = sentences.embed([text for thread in texts for text in thread])
    by_thread = np.split(vectors, np.cumsum([len(thread) for thread in texts]))
    threads = [describe(each.thread, by_thread[at], halves[at % 2], sentences) for at, each in enumerate(examples)]
    labels = np.array([good for example in examples for good in example.good], np.float64)
    return Weights(_regress(threads, labels), language)


def measure(threads: Sequence[Labelled], scores: Sequence[Sequence[float]]) -> dict[str, float]:
    """The AUC over all labelled replies and the mean average precision within threads; empty without labels."""
    judged = [
        [(score, good) for score, good in zip(scored, thread.good, strict=True) if good is not None]
        for thread, scored in zip(threads, scores, strict=True)
    ]
    good, bad = (np.sort([score for pairs in judged for score, label in pairs if label == kind]) for kind in (1, 0))
    if not (good.size and bad.size):
        return {}
    beaten = (np.searchsorted(bad, good, "left") + np.searchsorted(bad, good, "right")) / 2
    precision = mean(_average_precision(pairs) for pairs in judged if pairs)
    return {"AUC": float(beaten.mean() / bad.size), "MAP": precision}


def _average_precision(pairs: list[tuple[float, bool]]) -> float:
    hits = [good for _, good in sorted(pairs, key=lambda pair: -pair[0])]
    return average_precision(hits, sum(hits))


def _regress(threads: list[Floats], labels: Floats) -> Floats:
    """Ridge logistic regression by Newton's method. The slopes apply to the features as they come, unscaled."""
    rows, named = np.vstack(threads), len(NAMES)
    centre, spread = rows.mean(axis=0), np.ones(rows.shape[1])
    spread[:named] = np.maximum(rows[:, :named].std(axis=0), 0.05)
    # Some subjects draw good answers and others chatter. Each thread's average takes up that difference while
    # fitting and is then dropped, so that the slopes tell the answers to one question apart.
    averages = np.repeat([thread.mean(axis=0) for thread in threads], [len(thread) for thread in threads], axis=0)
    parts = [(rows - centre) / spread, ((averages - centre) / spread)[:, : named + DIMENSIONS], np.ones(len(rows))]
    known = ~np.isnan(labels)
    scaled, labels = np.column_stack(parts)[known], labels[known]
    each = np.where(np.arange(len(centre)) < named, FEATURE_PENALTY, MEANING_PENALTY)
    penalty, slopes = np.r_[each, each[: named + DIMENSIONS], 0.01], np.zeros(scaled.shape[1])
    for _ in range(NEWTON_STEPS):
        guess = chance(scaled @ slopes)
        weighted = scaled * np.sqrt(guess * (1 - guess))[:, None]
        slopes -= np.linalg.solve(
            weighted.T @ weighted + np.diag(penalty), scaled.T @ (guess - labels) + penalty * slopes
        )
    unscaled = slopes[: len(centre)] / spread
    unscaled[[NAMES.index(name) for name in ASSUMED]] = list(ASSUMED.values())
    return np.append(unscaled, slopes[-1] - unscaled @ centre)


def _good_texts(examples: Sequence[Labelled]) -> Iterator[str]:
    for thread, labels, _ in examples:
        yield from (reply.text for reply, good in zip(thread.replies, labels, strict=True) if good)


def _name(user: str | int | None) -> str | None:
    return None if user in (None, "") else str(user)
