"""Whom the paper asks and whom CloseUp asks. Both are told the same: every fix, through the same estimator, and every
check-in. `CloseUp` decides nothing itself: it keeps in memory what a server keeps in its database, and calls the rules.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from typing import ClassVar

from msgspec.structs import replace

from closeup import geo
from closeup.devices.preferences import Preferences
from closeup.domain import MINUTE, Answer, Invitation, Question
from closeup.questions import routing
from closeup.questions.leads import SIGHTINGS, find_leads, is_away, lead_for, proof
from closeup.questions.progress import is_settled
from closeup.questions.router import CROWD_REST_S, UNAVAILABLE_REST_S
from closeup.store.whereabouts import CheckIn

PAPERS_RADIUS_M = 200
HABIT_STEP_S = 5 * MINUTE  # how often it is worked out who is usually at a place


class Policy:
    """A server's side of the day. Each method takes a question and returns it as it stands afterwards."""

    name: ClassVar[str]

    def __init__(self, preferences: Mapping[str, Preferences]) -> None:
        self.presence = geo.Presence()
        self.check_ins: dict[str, CheckIn] = {}

    def look(self, question: Question, now: float) -> Question:
        raise NotImplementedError

    def keeps_looking(self, question: Question) -> bool:
        """Whether another look before it closes could change anything."""
        return False

    def answered(self, question: Question, device: str, choice: int, now: float) -> Question:
        return _without(question, [device])

    def passed(self, question: Question, device: str, now: float) -> Question:
        return question

    def close(self, question: Question, now: float) -> Question:
        """End the invitations that still stand."""
        return replace(question, invitations=())

    def _checked_in(self, now: float) -> Collection[CheckIn]:
        self.check_ins = {device: stay for device, stay in self.check_ins.items() if now < stay.expires_at}
        return self.check_ins.values()


class Paper(Policy):
    """Everyone within 200 m when the question is asked, unless riding, however often they have been asked before."""

    name = "paper"

    def look(self, question: Question, now: float) -> Question:
        site = question.site
        seen = self.presence.near(site.lat, site.lon, site.extent_m, PAPERS_RADIUS_M, now, len(self.presence))
        stays = [
            stay
            for stay in self._checked_in(now)
            if geo.distance_m(site.lat, site.lon, stay.site.lat, stay.site.lon) <= PAPERS_RADIUS_M
            and not is_away(stay.site, self.presence.position(stay.device, now), PAPERS_RADIUS_M)
        ]
        everyone = sorted({*seen.devices(), *(stay.device for stay in stays)})
        return replace(question, invitations=tuple(Invitation(device, "fix", now, 0) for device in everyone))


class CloseUp(Policy):
    name = "CloseUp"

    def __init__(self, preferences: Mapping[str, Preferences]) -> None:
        super().__init__(preferences)
        self._people = {device: routing.Person(wishes) for device, wishes in preferences.items()}
        self._involved = defaultdict[str, set[str]](set)
        self._habits = defaultdict[str, dict[str, Preferences]](dict)
        for device, wishes in preferences.items():
            for place in wishes.usual_places:
                self._habits[place.id][device] = wishes
        self._regulars = cache(self._usually_at)

    def look(self, question: Question, now: float) -> Question:
        site, presence = question.site, self.presence
        departed = [sent.device for sent in question.invitations if is_away(site, presence.position(sent.device, now))]
        question = _without(question, departed)
        return self._send_wave(question, now) if routing.shortfall(question, now) > 0 else question

    def keeps_looking(self, question: Question) -> bool:
        return not is_settled(question)

    def answered(self, question: Question, device: str, choice: int, now: float) -> Question:
        stay = self.check_ins.get(device)
        lead = lead_for(device, question.site, self.presence, stay if stay and now < stay.expires_at else None, now)
        question = replace(question, answers=(Answer("", choice, None, now, proof(lead)), *question.answers))
        question = self.passed(question, device, now)
        return self.close(question, now) if is_settled(question) else question

    def passed(self, question: Question, device: str, now: float) -> Question:
        self._involved[question.id].add(device)
        if any(sent.device == device for sent in question.invitations):
            person = self._people[device]
            self._people[device] = person._replace(responded=person.responded + 1, ignored_in_a_row=0)
        return _without(question, [device])

    def close(self, question: Question, now: float) -> Question:
        for sent in question.invitations:
            if routing.was_ignored(sent, now):
                person = self._people[sent.device]
                self._people[sent.device] = person._replace(
                    ignored=person.ignored + 1, ignored_in_a_row=person.ignored_in_a_row + 1
                )
        return super().close(question, now)

    def _send_wave(self, question: Question, now: float) -> Question:
        site, people, involved = question.site, self._people, self._involved[question.id]
        stays = [stay for stay in self._checked_in(now) if stay.site.venue == site.venue]
        regulars = self._regulars(str(site.place_id), now // HABIT_STEP_S * HABIT_STEP_S)
        leads = find_leads(site, self.presence, stays, regulars, now, passing_over=involved)
        wave = routing.next_wave(question, [(lead, people[lead.device]) for lead in leads], now)
        for lead in leads:
            if not routing.can_be_disturbed(people[lead.device], now):
                self.presence.rest(lead.device, now + UNAVAILABLE_REST_S)
        for device in (sent.device for sent in wave):
            involved.add(device)
            people[device] = people[device]._replace(invited_at=(*people[device].invited_at, now))
            if len(leads) >= SIGHTINGS:
                self.presence.rest(device, now + CROWD_REST_S)
        return replace(question, invitations=(*question.invitations, *wave)) if wave else question

    def _usually_at(self, place_id: str, now: float) -> list[str]:
        return [device for device, wishes in self._habits[place_id].items() if wishes.is_usually_at(place_id, now)]


def _without(question: Question, devices: Collection[str]) -> Question:
    if not devices:
        return question
    return replace(question, invitations=tuple(sent for sent in question.invitations if sent.device not in devices))
