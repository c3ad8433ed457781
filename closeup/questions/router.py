"""Looks at each open question whenever it changes and every few seconds, and does what is due.

A look reads memory only. It costs a transaction when there is someone to invite or something to change, and that
transaction decides again from the database, so a look that is late or made twice does no harm.
"""

import asyncio
import heapq
import logging
import random
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import msgspec
from sqlalchemy import Connection

from closeup import geo
from closeup.bus import Bus, QuestionRemoved, QuestionSaved
from closeup.devices.preferences import Preferences
from closeup.domain import MINUTE, NotFound, Question, Unavailable
from closeup.questions import inviting, routing
from closeup.questions.board import Board, Posting
from closeup.questions.leads import SIGHTINGS, Lead, find_leads, is_away
from closeup.store import whereabouts
from closeup.store.database import Database, T
from closeup.store.whereabouts import CheckIn

log = logging.getLogger(__name__)

LOOK_EVERY_S = 4  # soon enough to catch someone who walks past
MOST_LOOKS_A_SECOND = 5000  # a seventh of a core; past 20,000 open questions, each is looked at less often
LONGEST_REST_S = MINUTE  # for a settled question, in case the clock steps
LOOKS_AT_ONCE = 64  # a new question waits for one such round at most
# Who cannot be asked is left out of the sightings for a while, to make room for those who can.
UNAVAILABLE_REST_S = MINUTE
CROWD_REST_S = 5 * MINUTE  # in a crowd, so is whoever has just been asked


@dataclass
class _Watch:
    due: float = 0
    passed_over: set[str] = field(default_factory=set)


class Router:
    def __init__(self, database: Database, bus: Bus, board: Board, presence: geo.Presence) -> None:
        self._database, self._bus, self._board, self._presence = database, bus, board, presence
        self._watches: dict[str, _Watch] = {}
        self._agenda: list[tuple[float, str]] = []  # a heap, on the monotonic clock
        self._changed = asyncio.Event()
        board.watch(self._note)

    async def run(self) -> None:
        while True:
            self._changed.clear()
            if due := self._take_due():
                try:
                    await self.look_at(due, time.time())
                except Unavailable:
                    await asyncio.sleep(1)  # the database has logged why, and each question is due again soon
                await asyncio.sleep(0)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(self._agenda[0][0] - time.monotonic() if self._agenda else None):
                    await self._changed.wait()

    async def look_at(self, due: list[Question], now: float) -> None:
        stays, regulars = (
            await self._database.read(_declared, due, now) if any(q.site.place_id for q in due) else ({}, {})
        )
        steps = []
        for question in due:
            site = question.site
            with _by_itself():
                if news := self._look(question, stays.get(site.venue, []), regulars.get(site.place_id, []), now):
                    steps.append(self._advance(question, *news, now))
        await asyncio.gather(*steps)

    def _look(
        self, question: Question, stays: list[CheckIn], regulars: list[str], now: float
    ) -> tuple[list[Lead], list[str]] | None:
        """Whom to invite and who has left, or None if nothing is to be done."""
        site, presence, leads = question.site, self._presence, []
        if routing.shortfall(question, now) > 0:
            passed_over = self._watches.get(question.id, _Watch()).passed_over
            leads = find_leads(site, presence, stays, regulars, now, passing_over=passed_over)
        departed = [
            sent.device
            for sent in question.invitations
            if is_away(site, presence.position(sent.device, now))
            or (sent.basis == "check_in" and all(stay.device != sent.device for stay in stays))
        ]
        frequented = presence.frequented(site.lat, site.lon, now)
        if question.is_open(now) and not (leads or departed) and question.reach == inviting.reach(question, frequented):
            return None
        return leads, departed

    async def _advance(self, question: Question, leads: list[Lead], departed: list[str], now: float) -> None:
        with _by_itself():
            try:
                outcome = await self._database.write(inviting.advance, question, leads, departed, self._presence, now)
            except NotFound:
                self._bus.publish(QuestionRemoved(question.id))
                return
            self._bus.publish(QuestionSaved(outcome.question))
            self._rest(outcome.unavailable, now + UNAVAILABLE_REST_S)
            if watch := self._watches.get(question.id):
                watch.passed_over.update(outcome.passed_over)
            if len(leads) >= SIGHTINGS:
                self._rest(outcome.invited, now + CROWD_REST_S)

    def _rest(self, devices: Iterable[str], until: float) -> None:
        for device in devices:
            self._presence.rest(device, until)

    def _note(self, before: Posting | None, after: Posting | None) -> None:
        if after and not after.question.closed:
            self._schedule(after.question.id, self._next_look(after) if _is_at_rest(after) else 0)
            self._changed.set()
        elif before:
            self._watches.pop(before.question.id, None)

    def _next_look(self, posting: Posting) -> float:
        left_s = posting.question.expires_at - time.time()
        usual_s = max(LOOK_EVERY_S, len(self._watches) / MOST_LOOKS_A_SECOND)
        longest_s = LONGEST_REST_S if _is_at_rest(posting) else usual_s
        return time.monotonic() + (min(left_s, longest_s) if left_s > 0 else LOOK_EVERY_S)

    def _schedule(self, id: str, due: float) -> None:
        watch = self._watches.get(id)
        if watch is None or watch.due != due:
            self._watches.setdefault(id, _Watch()).due = due
            heapq.heappush(self._agenda, (due, id))

    def _take_due(self) -> list[Question]:
        clock, due = time.monotonic(), list[Question]()
        while self._agenda and self._agenda[0][0] <= clock and len(due) < LOOKS_AT_ONCE:
            when, id = heapq.heappop(self._agenda)
            watch, posting = self._watches.get(id), self._board.get(id)
            if watch and posting and watch.due == when:  # or else the entry has been superseded
                due.append(posting.question)
                self._schedule(id, self._next_look(posting))
        return due


@contextmanager
def _by_itself() -> Iterator[None]:
    """One question's failure must not hold up the others of its round."""
    try:
        yield
    except Unavailable:
        pass  # the database has logged why
    except Exception:
        log.exception("Routing a question failed")


def _declared(
    connection: Connection, due: list[Question], now: float
) -> tuple[dict[str | None, list[CheckIn]], dict[str | None, list[str]]]:
    """Who is checked in at each venue, and who is usually at each place. Shuffled, so that a crowd takes turns."""
    sites, stays, regulars = [question.site for question in due], defaultdict(list), defaultdict(list)
    for stay in _shuffled(whereabouts.check_ins_at(connection, {site.venue for site in sites if site.venue}, now)):
        stays[stay.site.venue].append(stay)
    for row in _shuffled(whereabouts.regulars_of(connection, {site.place_id for site in sites if site.place_id})):
        if msgspec.convert(row.preferences, Preferences).is_usually_at(row.place_id, now):
            regulars[row.place_id].append(row.device)
    return stays, regulars


def _shuffled(items: list[T]) -> list[T]:
    return random.sample(items, len(items))


def _is_at_rest(posting: Posting) -> bool:
    """Until it changes, such a question needs nothing but closing."""
    return bool(posting.question.answers) and not posting.question.invitations and posting.public.settled
