"""From votes to one choice and a confidence: each vote is evidence, weighed by where it came from and its age."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from closeup.domain import Answer, Basis

# The assumed chance that one answer is right, by the proof that its author was there.
ACCURACY: dict[Basis | None, float] = {"fix": 0.8, "check_in": 0.74, "usual": 0.6, None: 0.6}
# Devices are free to make, so all the votes from elsewhere for one choice count as one vote this accurate.
MOST_FROM_ELSEWHERE = 0.7
# Each vote on site discounts those before it, so that a few new ones overturn any number of old ones.
DISCOUNT = 0.9
MOST_CONFIDENT = 0.99


class Verdict(NamedTuple):
    choice: int
    confidence: float
    as_of: float


def verdict(answers: Sequence[Answer], choices: int, fresh_s: float) -> Verdict | None:
    """`answers` come newest first. A vote loses half its weight in `fresh_s`, counted back from the newest."""
    votes = [(answer.choice, answer) for answer in answers if answer.choice is not None]
    if not votes:
        return None
    newest = votes[0][1].created_at
    weights = {basis: _evidence(accuracy, choices) for basis, accuracy in ACCURACY.items()}
    on_site, elsewhere = [0.0] * choices, [0.0] * choices
    discount = 1.0
    for choice, answer in votes:
        weight = weights[answer.basis] * discount * 0.5 ** ((newest - answer.created_at) / fresh_s)
        if answer.basis:
            on_site[choice] += weight
            discount *= DISCOUNT
        else:
            elsewhere[choice] += weight
    cap = _evidence(MOST_FROM_ELSEWHERE, choices)
    odds = [math.exp(near + min(far, cap)) for near, far in zip(on_site, elsewhere, strict=True)]
    best = max(odds)
    as_of = next(answer.created_at for choice, answer in votes if odds[choice] == best)
    return Verdict(odds.index(best), round(min(best / sum(odds), MOST_CONFIDENT), 2), as_of)


def _evidence(accuracy: float, choices: int) -> float:
    """The log likelihood ratio of one vote, if mistakes fall evenly on the other choices."""
    return math.log(accuracy / (1 - accuracy) * (choices - 1))
