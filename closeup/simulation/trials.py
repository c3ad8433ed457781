"""Both policies over many seeds and sizes of town, and the figures that come of it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from random import Random
from statistics import fmean, median
from typing import NamedTuple

from closeup.devices.preferences import Preferences
from closeup.domain import MINUTE
from closeup.simulation.day import Day, Record
from closeup.simulation.people import Person
from closeup.simulation.phones import Phone
from closeup.simulation.policies import CloseUp, Paper
from closeup.simulation.town import Area, Town

PATIENCE_S = 10 * MINUTE  # 81% of the study's askers would wait no longer
POLICIES = (Paper, CloseUp)


class Case(NamedTuple):
    browser_share: float
    people: int
    policy: str


class Figures(NamedTuple):
    """Over all seeds. Where nothing was answered or sent, what divides by it is NaN."""

    in_time: float  # the share of questions answered within `PATIENCE_S`
    at_all: float  # and before they closed
    first_answer_s: float  # the median, of those answered
    interruptions: float  # for each answered question
    misdirected: float  # the share of interruptions that reached someone who could not know
    busiest: float  # the interruptions of the day's most asked person, averaged over the seeds
    taken_up: float  # the share of invitations answered


def play(area: Area, sizes: Sequence[int], browser_shares: Sequence[float], seed: int) -> Iterator[tuple[Case, Record]]:
    """One seed's town, a day for each case. A smaller population is the first so many of a larger one."""
    chance = Random(seed)
    town = Town(area, chance)
    everyone = [
        (person := Person(str(number), town, chance), Phone(person, town, chance)) for number in range(max(sizes))
    ]
    for share in browser_shares:
        for size in sizes:
            people = {person.id: person for person, _ in everyone[:size]}
            openings = [opening for _, phone in everyone[:size] for opening in phone.openings]
            fixes, preferences = [opening.fix for opening in openings], {}
            for person, phone in everyone[:size]:
                only_a_browser = person.has_only_a_browser(share)
                preferences[person.id] = person.preferences if only_a_browser else Preferences()
                fixes += () if only_a_browser else phone.tracked
            fixes.sort(key=itemgetter(0))
            for policy in POLICIES:
                yield (
                    Case(share, size, policy.name),
                    Day(policy(preferences), people, fixes).play(town.questions, openings),
                )


def compare(
    area: Area, sizes: Sequence[int], browser_shares: Sequence[float], seeds: Iterable[int]
) -> dict[Case, Figures]:
    records = defaultdict[Case, list[Record]](list)
    for seed in seeds:
        for case, record in play(area, sizes, browser_shares, seed):
            records[case].append(record)
    return {case: summarise(days) for case, days in records.items()}


def summarise(days: Sequence[Record]) -> Figures:
    questions = sum(day.questions for day in days)
    waits = [wait_s for day in days for wait_s in day.first_answer_s.values()]
    interruptions = sum(day.interruptions.total() for day in days)
    return Figures(
        in_time=sum(wait_s <= PATIENCE_S for wait_s in waits) / questions,
        at_all=len(waits) / questions,
        first_answer_s=median(waits) if waits else math.nan,
        interruptions=interruptions / (len(waits) or math.nan),
        misdirected=sum(day.misdirected for day in days) / (interruptions or math.nan),
        busiest=fmean(max(day.interruptions.values(), default=0) for day in days),
        taken_up=sum(day.taken_up for day in days) / (interruptions or math.nan),
    )


def people_needed(in_time: Sequence[tuple[int, float]], goal: float) -> float | None:
    """Where a curve of (people, share answered in time) first reaches a goal, or None if it never does.

    The first size stands for any smaller one that would do.

    >>> people_needed([(100, 0.4), (400, 0.6)], 0.5)
    200.0
    """
    if in_time[0][1] >= goal:
        return in_time[0][0]
    for (fewer, below), (more, above) in pairwise(in_time):
        if above >= goal:
            return fewer * math.pow(more / fewer, (goal - below) / (above - below))
    return None
