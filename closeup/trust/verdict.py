"""From votes to one choice and a confidence. Each vote is weighed by who gave it, from where, and when."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Literal, NamedTuple

from closeup.domain import Answer, Basis
from closeup.trust.evidence import belief
from closeup.trust.record import HALVING, newcomer_halvings

Support = Literal["one_newcomer", "one_proven", "venue", "elsewhere", "agreed", "split", "changed"]

SURE = 0.85  # more than one newcomer's answer gives, and less than two that agree on site
MOST_CONFIDENT = 0.99
# Weights are in votes of one person whose phone has them on site.
WEIGHT: dict[Basis | None, float] = {"fix": 1.0, "check_in": 0.75, "usual": 0.3, None: 0.3}
MOST_FROM_ELSEWHERE = 0.6  # all together: never enough to settle a question, or to outvote one person there
MOST_FROM_ONE_SOURCE = 2.0  # of newcomers: just enough to settle a question that nobody disputes
# While this many proven people on site agree, all newcomers together, from however many sources, get half their say.
PROVEN_QUORUM, NEWCOMERS_AGAINST_QUORUM = 3, 0.5
# Things have changed when two witnesses agree, and all who say otherwise spoke this share of `fresh_s` before.
CHANGE_WEIGHT, CHANGE_GAP = 1.4, 0.25
LEFT_TO_THE_OLD = 0.3  # the doubt that remains after a change: the two may be mistaken


class Verdict(NamedTuple):
    choice: int
    confidence: float
    as_of: float
    support: Support
    chances: list[float]  # of every choice


@dataclass(slots=True)
class _Vote:
    answer: Answer
    choice: int
    weight: float


def verdict(answers: Sequence[Answer], choices: int, fresh_s: float) -> Verdict | None:
    """`answers` come newest first. A vote loses half its weight in `fresh_s`, counted back from the newest."""
    votes = [_Vote(answer, answer.choice, WEIGHT[answer.basis]) for answer in answers if answer.choice is not None]
    if not votes:
        return None
    newest = votes[0].answer.created_at
    cohorts = defaultdict(list)
    for vote in votes:
        vote.weight *= 0.5 ** ((newest - vote.answer.created_at) / fresh_s)
        if vote.answer.basis and vote.answer.cohort and not vote.answer.proven:
            cohorts[vote.answer.cohort].append(vote)
    for cohort in cohorts.values():
        _cap(cohort, MOST_FROM_ONE_SOURCE)
    _cap([vote for vote in votes if not vote.answer.basis], MOST_FROM_ELSEWHERE)
    on_site = [vote for vote in votes if vote.answer.basis]
    if quorum := _quorum(on_site, newest - fresh_s):
        say = sum(vote.weight * _conviction(vote, choices) for vote in quorum)
        _cap([vote for vote in votes if not vote.answer.proven], NEWCOMERS_AGAINST_QUORUM * say)
    outdated = _outdated([vote for vote in on_site if vote.answer.proven] if quorum else on_site, fresh_s)
    overturned = bool(outdated) and _heaviest(outdated) != on_site[0].choice
    if overturned:
        _cap(outdated, LEFT_TO_THE_OLD)

    chances = _chances(votes, choices)
    leader = max(votes, key=lambda vote: chances[vote.choice])  # the newest, in a tie
    confidence = round(min(chances[leader.choice], MOST_CONFIDENT), 2)
    changed = overturned and leader.choice == on_site[0].choice
    support: Support = "changed" if changed else _support(on_site, leader.choice, confidence)
    return Verdict(leader.choice, confidence, leader.answer.created_at, support, chances)


def _totals(votes: Iterable[_Vote]) -> dict[int, float]:
    totals: dict[int, float] = {}
    for vote in votes:
        totals[vote.choice] = totals.get(vote.choice, 0) + vote.weight
    return totals


def _heaviest(votes: Iterable[_Vote]) -> int:
    totals = _totals(votes)
    return max(totals, key=totals.__getitem__)


def _cap(votes: list[_Vote], most: float) -> None:
    """Scale a group down until no choice has more than `most` from it. Its own proportions stay."""
    # No vote weighs more than 1.
    if len(votes) > most and (heaviest := max(_totals(votes).values())) > most:
        for vote in votes:
            vote.weight *= most / heaviest


def _quorum(on_site: list[_Vote], since: float) -> list[_Vote]:
    proven = [vote for vote in on_site if vote.answer.proven and vote.answer.created_at >= since]
    if len(proven) < PROVEN_QUORUM:
        return []
    commonest = mode([vote.choice for vote in proven])
    agreeing = [vote for vote in proven if vote.choice == commonest]
    return agreeing if len(agreeing) >= PROVEN_QUORUM else []


def _conviction(vote: _Vote, choices: int) -> float:
    """A vote's weakest evidence as a share of a newcomer's, up to 1. It is less for someone who always says this."""
    others = [each for choice, each in enumerate(vote.answer.halvings or ()) if choice != vote.choice]
    return min(1, min(others) / newcomer_halvings(choices)) if others else 1


def _outdated(on_site: list[_Vote], fresh_s: float) -> list[_Vote]:
    """The votes from before the latest run of agreement, if that run is strong and late enough to be news."""
    turn = next((at for at, vote in enumerate(on_site) if vote.choice != on_site[0].choice), 0)
    new, old = on_site[:turn], on_site[turn:]
    if not new or new[0].answer.created_at - old[0].answer.created_at < CHANGE_GAP * fresh_s:
        return []
    # One source may correct itself, but it takes two to correct several.
    believable = _voices(new) >= min(2, _voices(old))
    return old if believable and sum(vote.weight for vote in new) >= CHANGE_WEIGHT else []


def _voices(votes: list[_Vote]) -> int:
    return len({(not vote.answer.proven and vote.answer.cohort) or id(vote) for vote in votes})


def _chances(votes: list[_Vote], choices: int) -> list[float]:
    halvings, counts, usual = [0.0] * choices, [0.0] * choices, newcomer_halvings(choices)
    for vote in votes:
        counts[vote.choice] += vote.weight
        if vote.answer.halvings is None:
            halvings[vote.choice] -= vote.weight * usual  # the same as halving all the others
        for choice, each in enumerate(vote.answer.halvings or ()):
            halvings[choice] += vote.weight * each
    return belief([-HALVING * each for each in halvings], counts)


def _support(on_site: list[_Vote], choice: int, confidence: float) -> Support:
    agreeing = [vote.answer for vote in on_site if vote.choice == choice]
    if confidence < SURE and len(agreeing) < len(on_site):
        return "split"
    if len(agreeing) != 1:
        return "agreed" if agreeing else "elsewhere"
    return "venue" if agreeing[0].by_venue else "one_proven" if agreeing[0].proven else "one_newcomer"
