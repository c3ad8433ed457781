"""Verdicts for a file of votes: all at once with hindsight, or one at a time as a server meets them."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, multimode
from typing import NamedTuple
from unicodedata import normalize

import msgspec
import numpy as np

from closeup.domain import HOUR, Answer, Invalid
from closeup.trust.evidence import accuracy, belief, evidence
from closeup.trust.grading import Witness, grade
from closeup.trust.record import Record
from closeup.trust.verdict import MOST_CONFIDENT, SURE, verdict
from closeup.understanding.evaluation import read_lines

ROUNDS = 20  # of judging items by records and records by items; fifty change no figure
MOST_CLASSES = 20  # each voter's table has the square of it
MOST_CELLS = 20_000_000  # of all those tables together: under 1 GB while they are worked on


class Item(msgspec.Struct):
    item: str | int
    votes: list[tuple[str | int, int]]  # voter and class
    truth: int | None = None

    def __post_init__(self) -> None:
        # An id may tell voters apart by case, but never by what nobody can see.
        self.votes = [(normalize("NFKC", str(voter)).strip(), vote) for voter, vote in self.votes]


class Ruling(NamedTuple):
    choice: int | None  # None without votes
    confidence: float


def read_items(path: Path) -> list[Item]:
    items = list(read_lines(path, Item))
    if not (classes := _classes(items)):
        raise Invalid(f'{path} holds no votes; write an item a line, as {{"item": 1, "votes": [["ann", 0]]}}.')
    if len(classes) > MOST_CLASSES:
        raise Invalid(f"{path} has {len(classes):,} classes and the limit is {MOST_CLASSES}; a vote is [voter, class].")
    if len({voter for item in items for voter, _ in item.votes}) * len(classes) ** 2 > MOST_CELLS:
        raise Invalid(f"{path} has over {MOST_CELLS // len(classes) ** 2:,} voters; split it into smaller files.")
    return items


def with_hindsight(asked: Sequence[Item], tests: Sequence[Item] = ()) -> list[Ruling]:
    """Judge items by the voters' records and records by the items, in turn. Only the truth of `tests` is read."""
    items = [*asked, *tests]
    classes, voters = _classes(items), dict[str | int, int]()
    choices = max(len(classes), 2)
    item, voter, said = np.array(
        [
            (at, voters.setdefault(name, len(voters)), classes.index(vote))
            for at, each in enumerate(items)
            for name, vote in dict(each.votes).items()  # as in the server, a second vote replaces the first
        ]
    ).T
    votes = np.zeros((len(items), choices))
    np.add.at(votes, (item, said), 1)
    chances = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1)
    known = {
        at: classes.index(i.truth)
        for at, i in enumerate(tests, len(asked))
        if i.truth is not None and i.truth in classes
    }
    for _ in range(ROUNDS):
        chances[list(known)] = np.eye(choices)[list(known.values())]
        tables = np.zeros((len(voters), choices, choices))
        np.add.at(tables.swapaxes(1, 2), (voter, said), chances[item])
        overall = accuracy(np.trace(tables, axis1=1, axis2=2), tables.sum(axis=(1, 2)))
        # The items of one file share a base rate, which a server's unrelated questions do not.
        log_odds = np.tile(np.log(chances.sum(axis=0) + 1), (len(items), 1))
        np.add.at(log_odds, item, evidence(tables, overall)[voter, said])
        chances = np.array(list(map(belief, log_odds.tolist(), votes.tolist())))
    return [
        Ruling(classes[row.argmax()], round(min(float(row.max()), MOST_CONFIDENT), 3))
        if each.votes
        else Ruling(None, 0)
        for each, row in zip(asked, chances[: len(asked), : len(classes)], strict=True)
    ]


def one_at_a_time(items: Sequence[Item], most_votes: int) -> tuple[list[Ruling], float]:
    """As a server would: take votes until sure, and learn from earlier items only. Also the mean votes taken."""
    classes, records = _classes(items), defaultdict[str, Record](Record)
    choices, rulings, taken = max(len(classes), 2), [], 0
    for item in items:
        answers, found = list[Answer](), None
        for name, vote in list(dict(item.votes).items())[:most_votes]:
            record, said = records[voter := str(name)], classes.index(vote)
            halvings = record.halvings("choice", choices, said)
            answers.insert(0, Answer(voter, said, None, 0, "fix", halvings=halvings, proven=record.proven))
            if (found := verdict(answers, choices, HOUR)) and found.confidence >= SURE:
                break
        rulings.append(Ruling(classes[found.choice], found.confidence) if found else Ruling(None, 0))
        taken += len(answers)
        for voter, lesson in grade([Witness(each, each.id) for each in reversed(answers)], choices, HOUR).items():
            records[voter] = records[voter].taught("choice", lesson)
    return rulings, taken / len(items)


def marks(items: Sequence[Item], rulings: Sequence[Ruling]) -> tuple[float, float]:
    """In per cent: the accuracy, and how far confidence is from accuracy, on average over ten bands of confidence."""
    known = [(r.confidence, r.choice == i.truth) for i, r in zip(items, rulings, strict=True) if i.truth is not None]
    confidence, right = np.array(known).T
    off = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)
    return 100 * float(right.mean()), 100 * float(np.abs(off).sum()) / len(known)


def majority_accuracy(items: Sequence[Item], most_votes: int | None = None) -> float:
    """In per cent, with ties broken by lot."""
    shares = []
    for item in (item for item in items if item.truth is not None):
        votes = list(dict(item.votes).values())[:most_votes]
        winners = multimode(votes)
        shares.append(1 / len(winners) if item.truth in winners else 0)
    return 100 * fmean(shares)


def _classes(items: Sequence[Item]) -> list[int]:
    return sorted({vote for item in items for _, vote in item.votes})
