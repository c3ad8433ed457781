"""The arithmetic of belief: Dawid and Skene's model of a voter, steadied by the plain vote.

`accuracy` and `evidence` take one voter, or an array of them along the leading axes.
"""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A stranger on site is taken to be right four times in five, until about as many answers of their own say otherwise.
NEWCOMER_ACCURACY, NEWCOMER_WEIGHT = 0.8, 4
# Voters are not independent as the model assumes: a hard question fools many at once. So the plain vote keeps a say.
VOTE_SHARE = 0.1


def accuracy(right: Floats | float, total: Floats | float) -> Floats:
    return np.asarray((right + NEWCOMER_ACCURACY * NEWCOMER_WEIGHT) / (total + NEWCOMER_WEIGHT))


def evidence(table: Floats, overall: Floats, base_rate_share: float = 0) -> Floats:
    """`[said, truth]`: the log likelihood of a person's vote under each truth, less that under the one they named.

    `table[truth, said]` counts their past answers, and so shows their lean. Each row starts from one imaginary
    answer a choice, spread as their `overall` accuracy would spread it. With `base_rate_share`, the vote also
    carries that much of how often each truth has held in their experience.
    """
    choices = table.shape[-1]
    right = overall[..., None, None]
    expected = np.where(np.eye(choices, dtype=bool), right, (1 - right) / (choices - 1))
    seen = table.sum(axis=-1, keepdims=True) + choices
    likelihood = np.log(table + choices * expected) - (1 - base_rate_share) * np.log(seen)
    relative = likelihood.swapaxes(-1, -2) - np.diagonal(likelihood, axis1=-2, axis2=-1)[..., None]
    # A vote never speaks for another choice, or a record of lies would be worth as much as a good one.
    return np.asarray(np.minimum(relative, 0))


def belief(log_odds: list[float], votes: list[float]) -> list[float]:
    """The chance of each choice, from the summed evidence and the number of votes for each.

    Every answer runs this, and on so few numbers NumPy takes five times as long.
    """
    best = max(log_odds)
    odds = [math.exp(each - best) for each in log_odds]
    by_odds, by_vote = (1 - VOTE_SHARE) / sum(odds), VOTE_SHARE / (sum(votes) + 1)
    return [by_odds * each + by_vote * (count + 1 / len(votes)) for each, count in zip(odds, votes, strict=True)]
