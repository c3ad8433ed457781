"""Whom to ask next. Rules only: the server and the simulation both bring the facts and the time.

Each invitation has a promise, the chance that it brings an answer, which fades while it waits. A wave adds just
enough people to bring the promise of the standing invitations back up to what the question still needs.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from closeup.devices.preferences import Preferences
from closeup.domain import DAY, HOUR, MINUTE, Invitation, Question, Site
from closeup.questions.leads import Lead
from closeup.questions.progress import is_settled, witnesses

# A newcomer is taken to answer 30% of invitations, as in the paper's study, until a few of their own say otherwise.
USUAL_RATE, USUAL_RATE_WEIGHT = 0.3, 4
FIRST_ANSWER = 1.5  # the answers to expect while there is none
SECOND_OPINION = 0.7  # and while one stands alone or several disagree
PROMISE_HALF_LIFE_S = 4 * MINUTE
FIRST_WAVE, LARGEST_WAVE = 3, 8
MOST_STANDING = 25  # if so many say nothing, the fault is not with their number
LEAST_CHANCE = 0.15  # below it, an invitation is far likelier to annoy than to find someone who knows
REGULARS_WAIT_S = MINUTE  # for those known to be there to go first, if there are any
FAIRNESS = 0.6  # what each invitation of the past day leaves of a person's rank
IGNORED_AFTER_S = 10 * MINUTE  # an invitation withdrawn sooner may never have been seen
BACK_OFF_S = 20 * MINUTE  # the least gap after two ignored in a row; it doubles with each more, up to a day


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
    wishes = person.preferences
    ages = [now - time for time in person.invited_at if now - time < DAY]
    if len(ages) >= wishes.per_day or sum(age < HOUR for age in ages) >= wishes.per_hour:
        return False
    if person.ignored_in_a_row >= 2 and ages and min(ages) < BACK_OFF_S * 2 ** min(person.ignored_in_a_row - 2, 7):
        return False
    return not (wishes.is_paused(now) or wishes.is_quiet(now))


def is_in_private(lead: Lead, wishes: Preferences) -> bool:
    return lead.position is not None and wishes.keeps_private(*lead.position)


def is_welcome(site: Site, lead: Lead, wishes: Preferences) -> bool:
    """Whether a person takes questions about this site, where they are now."""
    return not (wishes.mutes(site.place_id) or is_in_private(lead, wishes))


def shortfall(question: Question, now: float) -> float:
    """How many more answers should be on their way than are."""
    if not question.is_open(now) or is_settled(question) or len(question.invitations) >= MOST_STANDING:
        return 0
    promised = sum(
        sent.promise * 0.5 ** ((now - sent.created_at) / PROMISE_HALF_LIFE_S) for sent in question.invitations
    )
    return (SECOND_OPINION if witnesses(question) else FIRST_ANSWER) - promised


def next_wave(question: Question, candidates: Iterable[tuple[Lead, Person]], now: float) -> list[Invitation]:
    """The invitations to send now. The candidates have neither asked, answered nor been invited to this question."""
    wanted = shortfall(question, now)
    if wanted <= 0:
        return []
    willing = [
        (lead, person)
        for lead, person in candidates
        if lead.chance >= LEAST_CHANCE
        and can_be_disturbed(person, now)
        and is_welcome(question.site, lead, person.preferences)
    ]
    willing.sort(key=lambda pair: (pair[0].basis != "usual", _rank(*pair)), reverse=True)
    least = 0 if question.invitations or question.answers else FIRST_WAVE
    wave: list[Invitation] = []
    for lead, person in willing[:LARGEST_WAVE]:
        if wanted <= 0 and len(wave) >= least:
            break
        if lead.basis == "usual" and not _is_regulars_turn([*question.invitations, *wave], now):
            break
        wave.append(Invitation(lead.device, lead.basis, now, lead.chance * person.answer_rate))
        wanted -= wave[-1].promise
    return wave


def was_ignored(invitation: Invitation, now: float) -> bool:
    """Whether to hold it against someone that an invitation ends now without a word from them."""
    return now - invitation.created_at >= IGNORED_AFTER_S


def _rank(lead: Lead, person: Person) -> float:
    return lead.chance * person.answer_rate * FAIRNESS ** len(person.invited_at)


def _is_regulars_turn(sent: Iterable[Invitation], now: float) -> bool:
    return all(invitation.basis == "usual" or now - invitation.created_at >= REGULARS_WAIT_S for invitation in sent)
