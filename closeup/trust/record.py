"""What is known of a person's reliability: totals only, which name no question and so outlast the links."""

import math
from functools import cache

import numpy as np
from msgspec import Struct

from closeup.domain import Kind
from closeup.trust.evidence import NEWCOMER_ACCURACY, accuracy, evidence

# Five answers borne out by strangers take days of honest use, and little luck gets three in four.
PROVEN_RIGHT, PROVEN_SHARE = 5, 0.75
# Older lessons fade, so that a long good record cannot pay for a long run of lies. About the last 50 count.
FADING = 0.98
# Evidence is kept in whole halvings of the odds. Any finer, and a verdict's confidence would tell answerers apart.
HALVING = math.log(2)
# Nobody counts for more than 97% on a yes or no: two people can always be wrong.
MOST_EXTRA_HALVINGS = 3
# Where the lift nearly always works, "yes" is no lean but the truth. A question has no base rate of its own, so each
# of the two votes that it usually gets brings half of its author's.
BASE_RATE_SHARE = 0.5


class Lesson(Struct, frozen=True):
    """What one answer taught about its author."""

    choice: int | None
    truth: list[float]  # the chance of each choice; empty if that is unknown
    right: bool | None  # None where it is too unsure to count
    helped: int = 0


class Record(Struct, frozen=True, omit_defaults=True):
    tables: dict[str, list[list[float]]] = {}  # for each form of question, `[truth][said]`
    right: int = 0
    wrong: int = 0

    @property
    def proven(self) -> bool:
        return self.right >= PROVEN_RIGHT and self.right >= PROVEN_SHARE * (self.right + self.wrong)

    @property
    def accuracy(self) -> float:
        tables = self.tables.values()
        right = sum(row[truth] for table in tables for truth, row in enumerate(table))
        return float(accuracy(right, sum(sum(row) for table in tables for row in table)))

    def halvings(self, kind: Kind, choices: int, said: int) -> list[int] | None:
        """How many times this person's vote halves the odds of each choice; None for a newcomer's usual weight."""
        if not self.tables:
            return None
        table = np.array(self._table(kind, choices))
        found = np.rint(-evidence(table, np.asarray(self.accuracy), BASE_RATE_SHARE)[said] / HALVING)
        return [int(min(each, newcomer_halvings(choices) + MOST_EXTRA_HALVINGS * self.proven)) for each in found]

    def taught(self, kind: Kind, lesson: Lesson, times: int = 1) -> "Record":
        """With `times=-1`, a lesson is taken back."""
        tables = dict(self.tables)
        if lesson.truth and lesson.choice is not None:
            choices = len(lesson.truth)
            table = np.array(self._table(kind, choices)) * (FADING if times > 0 else 1)
            table[:, lesson.choice] += times * np.array(lesson.truth)
            tables[f"{kind}/{choices}"] = table.clip(0).round(2).tolist()
        right, wrong = self.right + times * (lesson.right is True), self.wrong + times * (lesson.right is False)
        return Record(tables, right, wrong)

    def _table(self, kind: Kind, choices: int) -> list[list[float]]:
        return self.tables.get(f"{kind}/{choices}") or [[0.0] * choices] * choices


@cache
def newcomer_halvings(choices: int) -> int:
    return round(math.log2(NEWCOMER_ACCURACY / (1 - NEWCOMER_ACCURACY) * (choices - 1)))


def venue_halvings(choices: int, said: int) -> list[int]:
    """A place's own system settles a question alone, yet one person who sees otherwise opens it again."""
    return [0 if choice == said else newcomer_halvings(choices) + 2 for choice in range(choices)]
