"""Whom to ask next. Rules only: the server and the simulation both bring the facts and the time.

Each invitation has a promise, the chance that it brings an answer, which fades while it waits. A wave adds just
enough people to bring the promise of the standing invitations back up to what the question still needs. Where people
are few, their budgets run out first, so the less of it someone has left, the more an invitation has to be worth.

"Simulated" marks a value that was chosen with `closeup simulate`, on other seeds than those that the docs report.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from closeup.devices.preferences import Preferences
from closeup.domain import DAY, HOUR, MINUTE, Invitation, Question, Site
from closeup.questions.leads import Lead
from closeup.questions.progress import is_settled, witnesses

# A newcomer is taken to answer 30% of invitations, as in the paper's study, until a few of their own say otherwise.
USUAL_RATE, USUAL_RATE_WEIGHT = 0.3, 4
FIRST_ANSWER = 1.5  # the answers to expect while there is none, which leaves one chance in five that none comes
SECOND_OPINION = 0.7  # and while one stands alone or several disagree: an even chance
PROMISE_HALF_LIFE_S = 4 * MINUTE  # a little under the usual delay, so that a third wave is out within ten minutes
FIRST_WAVE, LARGEST_WAVE = 3, 8  # three can outvote one of their number; eight newcomers promise a first answer
MOST_STANDING = 25  # if so many say nothing, the fault is not with their number
REGULARS_WAIT_S = MINUTE  # for those known to be there to go first, if there are any
FAIRNESS = 0.6  # what each invitation of the past day leaves of a person's rank: two undo a threefold lead

# What an answer is worth, against 1 for a first and prompt one. All simulated.
SECOND_OPINION_WORTH = 0.2
WORTH_HALF_LIFE_S, LATE_WORTH = 6 * MINUTE, 0.25  # most askers have left the page after ten minutes
WHOLE_BUDGET_WORTH = 0.4  # times the share of it already spent: what an invitation has to be worth

IGNORED_AFTER_S = 10 * MINUTE  # an invitation withdrawn sooner may never have been seen
BACK_OFF_S = 20 * MINUTE  # the least gap after two ignored in a row; it doubles with each more, up to a day
MOST_DOUBLINGS = math.ceil(math.log2(DAY / BACK_OFF_S))


class Person(NamedTuple):
    preferences: Preferences
    invited_at: Sequence[float] = ()  # over the past day
    responded: int = 0
    ignored: int = 0
    ignored_in_a_row: int = 0

    @property
    def answer_rate(self) -> float:
        return (self.responded + USUAL_RATE * USUAL_RATE_WEIGHT) / (self.responded + self.ignored + USUAL_RATE_WEIGHT)


def can_be_disturbed(person: Person, now: float) -> bool:
    """Whether a person may be asked anything at all just now."""
    if budget_spent(person, now) >= 1:
        return False
    if person.ignored_in_a_row >= 2 and person.invited_at:
        gap_s = min(BACK_OFF_S * 2 ** min(person.ignored_in_a_row - 2, MOST_DOUBLINGS), DAY)
        if now - max(person.invited_at) < gap_s:
            return False
    return not (person.preferences.is_paused(now) or person.preferences.is_quiet(now))


def budget_spent(person: Person, now: float) -> float:
    """The share of the hour's budget or of the day's, whichever is greater. From 1 on, nothing is left."""
    wishes = person.preferences
    if not (wishes.per_hour and wishes.per_day):
        return 1
    this_hour = this_day = 0
    for time in person.invited_at:
        this_hour += now - time < HOUR
        this_day += now - time < DAY
    return max(this_hour / wishes.per_hour, this_day / wishes.per_day)


def is_in_private(lead: Lead, wishes: Preferences) -> bool:
    return lead.position is not None and wishes.keeps_private(*lead.position)


def is_welcome(site: Site, lead: Lead, wishes: Preferences) -> bool:
    """Whether a person takes questions about this site, where they are now."""
    return not (wishes.mutes(site.place_id) or is_in_private(lead, wishes))


def shortfall(question: Question, now: float) -> float:
    """How many more answers should be on their way than are."""
    if not question.is_open(now) or len(question.invitations) >= MOST_STANDING or is_settled(question):
        return 0
    return (SECOND_OPINION if witnesses(question) else FIRST_ANSWER) - _promised(question, now)


def next_wave(question: Question, candidates: Iterable[tuple[Lead, Person]], now: float) -> list[Invitation]:
    """The invitations to send now. The candidates have neither asked, answered nor been invited to this question."""
    willing = [
        (lead, person)
        for lead, person in candidates
        if can_be_disturbed(person, now) and is_welcome(question.site, lead, person.preferences)
    ]
    if not willing or (wanted := shortfall(question, now)) <= 0:
        return []
    willing.sort(key=lambda pair: (pair[0].basis != "usual", _rank(*pair)), reverse=True)
    least = 0 if question.invitations or question.answers else FIRST_WAVE
    worth = _worth(question, now)
    wave: list[Invitation] = []
    for lead, person in willing:
        if len(wave) == LARGEST_WAVE or (wanted <= 0 and len(wave) >= least):
            break
        if lead.basis == "usual" and not _is_regulars_turn([*question.invitations, *wave], now):
            break
        if lead.chance * worth >= WHOLE_BUDGET_WORTH * budget_spent(person, now):
            wave.append(Invitation(lead.device, lead.basis, now, promise := lead.chance * person.answer_rate))
            wanted -= promise
            worth *= math.exp(-promise)
    return wave


def was_ignored(invitation: Invitation, now: float) -> bool:
    """Whether to hold it against someone that an invitation ends now without a word from them."""
    return now - invitation.created_at >= IGNORED_AFTER_S


def _promised(question: Question, now: float) -> float:
    return sum(sent.promise * 0.5 ** ((now - sent.created_at) / PROMISE_HALF_LIFE_S) for sent in question.invitations)


def _worth(question: Question, now: float) -> float:
    """Of one more answer, allowing for the chance that someone already invited gives it."""
    timely = max(LATE_WORTH, math.pow(0.5, (now - question.wanted_at) / WORTH_HALF_LIFE_S))
    return timely * (SECOND_OPINION_WORTH if witnesses(question) else 1) * math.exp(-_promised(question, now))


def _rank(lead: Lead, person: Person) -> float:
    return lead.chance * person.answer_rate * FAIRNESS ** len(person.invited_at)


def _is_regulars_turn(sent: Iterable[Invitation], now: float) -> bool:
    return all(invitation.basis == "usual" or now - invitation.created_at >= REGULARS_WAIT_S for invitation in sent)
