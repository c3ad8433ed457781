"""One day in the town under one policy, event by event on a virtual clock."""

import heapq
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from operator import itemgetter

from closeup.domain import Invitation, Question
from closeup.simulation.people import Person, Reaction
from closeup.simulation.phones import CHECK_IN_S, Fix, Opening
from closeup.simulation.policies import Policy
from closeup.store.whereabouts import CheckIn

LOOK_EVERY_S = 30  # a server looks every few seconds; this saves most of the run's time, at CloseUp's expense


@dataclass
class Record:
    """What came of a day. Only an answer from someone who could know counts towards `first_answer_s`."""

    questions: int
    first_answer_s: dict[str, float] = field(default_factory=dict)
    informed: Counter[str] = field(default_factory=Counter)  # answers from those who could know, by question
    interruptions: Counter[str] = field(default_factory=Counter)  # by person
    misdirected: int = 0  # invitations to someone who could not know just then
    taken_up: int = 0  # invitations answered, be it with a guess


class Day:
    def __init__(self, policy: Policy, people: Mapping[str, Person], fixes: Sequence[Fix]) -> None:
        """`fixes` are in order of time."""
        self._policy, self._people, self._fixes = policy, people, fixes
        self._agenda: list[tuple[float, int, Callable[[], object]]] = []
        self._order, self._now, self._reported = count(), 0.0, 0
        self._open: dict[str, Question] = {}
        self._watched: set[str] = set()
        self._heard: set[tuple[str, str]] = set()
        self._record = Record(0)

    def play(self, questions: Sequence[Question], openings: Sequence[Opening]) -> Record:
        for question in questions:
            self._at(question.created_at, partial(self._ask, question))
        for opening in openings:
            self._at(opening.fix.time, partial(self._open_page, opening))
        while self._agenda:
            self._now, _, event = heapq.heappop(self._agenda)
            self._report_fixes()
            event()
        return self._record

    def _at(self, time: float, event: Callable[[], object]) -> None:
        heapq.heappush(self._agenda, (time, next(self._order), event))

    def _report_fixes(self) -> None:
        add, first = self._policy.presence.add, self._reported
        self._reported = bisect_right(self._fixes, self._now, first, key=itemgetter(0))
        for time, device, lat, lon, accuracy, speed in self._fixes[first : self._reported]:
            add(device, lat, lon, time, accuracy=accuracy, speed=speed)

    def _ask(self, question: Question) -> None:
        self._record.questions += 1
        self._open[question.id] = question
        self._look(question.id)
        self._watch(question.id)
        self._at(question.expires_at, lambda: self._policy.close(self._open.pop(question.id), self._now))

    def _watch(self, id: str) -> None:
        """Keep one look at the question on the agenda, for as long as the policy has a use for it."""
        question, due = self._open[id], self._now + LOOK_EVERY_S
        if id not in self._watched and due < question.expires_at and self._policy.keeps_looking(question):
            self._watched.add(id)
            self._at(due, partial(self._look_again, id))

    def _look_again(self, id: str) -> None:
        self._watched.remove(id)
        self._look(id)
        self._watch(id)

    def _look(self, id: str) -> None:
        before = self._open[id]
        after = self._open[id] = self._policy.look(before, self._now)
        if after is not before:
            for sent in after.invitations:
                if sent not in before.invitations:
                    self._interrupt(after, sent)

    def _interrupt(self, question: Question, sent: Invitation) -> None:
        person = self._people[sent.device]
        self._record.interruptions[person.id] += 1
        self._record.misdirected += not person.can_know(question.site, self._now)
        if (reaction := person.reaction(question)) and self._now + reaction.delay_s < question.expires_at:
            self._at(self._now + reaction.delay_s, partial(self._react, question.id, sent, reaction))

    def _react(self, id: str, sent: Invitation, reaction: Reaction) -> None:
        question, person = self._open[id], self._people[sent.device]
        if sent not in question.invitations:
            return
        if person.can_know(question.site, self._now):
            if sent.basis == "usual":  # "Are you at … now?" "Yes."
                self._policy.check_ins[person.id] = CheckIn(person.id, question.site, self._now, self._now + CHECK_IN_S)
            self._record.taken_up += 1
            self._tell(question, person, reaction)
        elif reaction.guess is not None and sent.basis != "usual":
            self._record.taken_up += 1
            self._changed(self._policy.answered(question, person.id, reaction.guess, self._now))
        elif reaction.passes:
            self._changed(self._policy.passed(question, person.id, self._now))

    def _open_page(self, opening: Opening) -> None:
        """They see one question about the place: on the paper's map, or as CloseUp's offer. It interrupts nobody."""
        person = self._people[opening.fix.device]
        if opening.check_in:
            self._policy.check_ins[person.id] = opening.check_in
        here = (each for each in self._open.values() if each.site is opening.site)
        question = min(here, key=lambda each: self._record.informed[each.id], default=None)
        if question and (question.id, person.id) not in self._heard and (reaction := person.reaction(question)):
            self._tell(question, person, reaction)

    def _tell(self, question: Question, person: Person, reaction: Reaction) -> None:
        self._heard.add((question.id, person.id))
        self._record.first_answer_s.setdefault(question.id, self._now - question.created_at)
        self._record.informed[question.id] += 1
        self._changed(self._policy.answered(question, person.id, int(not reaction.right), self._now))

    def _changed(self, question: Question) -> None:
        self._open[question.id] = question
        if self._policy.keeps_looking(question):
            self._look(question.id)
            self._watch(question.id)
