"""The current questions, in memory, so that searches, inboxes and the map wait on no query.

The database is the truth. The board follows it by events, and compares itself with it now and then.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice

from sqlalchemy import Connection

from closeup import geo
from closeup.bus import Bus, QuestionRemoved, QuestionSaved
from closeup.domain import MINUTE, Box, Invitation, Point, Question
from closeup.places import Place
from closeup.questions.chart import Chart
from closeup.questions.multimap import MultiMap
from closeup.questions.progress import is_fresh
from closeup.questions.public import PublicQuestion, public
from closeup.questions.sites import CELL_M
from closeup.store import questions
from closeup.store.database import Database
from closeup.understanding import gist

KEPT_AFTER_CLOSING_S = MINUTE  # so that a late event about a closed question cannot open it again


class Posting:
    """A question, with what is derived from it worked out once."""

    def __init__(self, question: Question) -> None:
        self.question = question

    @cached_property
    def public(self) -> PublicQuestion:
        return public(self.question)

    @cached_property
    def gist(self) -> str:
        return gist(self.question.text, self.question.site.place_name)

    @cached_property
    def invitations(self) -> dict[str, Invitation]:
        """Those that stand, by device."""
        return {invitation.device: invitation for invitation in self.question.invitations}


Watcher = Callable[[Posting | None, Posting | None], None]  # told of a question before and after each change


class Board:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._postings: dict[str, Posting] = {}
        self._by_spot = MultiMap[str]()
        self._by_invitee = MultiMap[str]()
        self._chart = Chart()
        self._watchers: list[Watcher] = []
        bus.subscribe(QuestionSaved, lambda event: self._put(event.question))
        bus.subscribe(QuestionRemoved, lambda event: self._remove(event.id))

    def watch(self, watcher: Watcher) -> None:
        self._watchers.append(watcher)

    def get(self, id: str) -> Posting | None:
        return self._postings.get(id)

    def latest(self, question: Question) -> Posting:
        """The newer of this and the board's copy."""
        known = self._postings.get(question.id)
        return known if known and known.question.revision >= question.revision else Posting(question)

    async def fetch(self, id: str) -> Posting:
        """Any question, however old."""
        return self.get(id) or Posting(await self._database.read(questions.get, id))

    async def fetch_many(self, ids: list[str]) -> list[Posting]:
        missing = [id for id in ids if id not in self._postings]
        read = await self._database.read(questions.get_many, missing) if missing else []
        older = {question.id: Posting(question) for question in read}
        return [posting for id in ids if (posting := self.get(id) or older.get(id))]

    def inbox(self, device: str, now: float) -> list[Posting]:
        postings = (self._postings[id] for id in self._by_invitee[device])
        return sorted((p for p in postings if p.question.is_open(now)), key=lambda p: -p.question.created_at)

    def answered(self, spot: str, asks: str, now: float) -> list[Posting]:
        """The questions with this gist at a spot whose answers are still fresh, the latest answered first."""
        postings = (self._postings[id] for id in self._by_spot[spot])
        fresh = [posting for posting in postings if is_fresh(posting.question, now) and posting.gist == asks]
        return sorted(fresh, key=lambda posting: -posting.question.answers[0].created_at)

    def open(self, now: float) -> Iterator[Posting]:
        return (posting for posting in self._postings.values() if posting.question.is_open(now))

    def within(self, box: Box, limit: int, now: float) -> list[Posting]:
        """The newest first."""
        inside = (p for p in self._touching(box, now) if box.holds(p.question.site.lat, p.question.site.lon))
        return list(islice(inside, limit))

    def near(self, point: Point, radius_m: float, limit: int, now: float) -> list[Posting]:
        """The open questions whose site comes within the radius, the nearest first."""
        found = []
        for posting in self._touching(Box.around(point, radius_m), now):
            site = posting.question.site
            if (distance_m := geo.distance_m(*point, site.lat, site.lon)) <= radius_m + site.extent_m:
                found.append((distance_m, posting))
        return [posting for _, posting in sorted(found, key=lambda pair: pair[0])[:limit]]

    def at(self, place: Place, now: float) -> list[Posting]:
        """The open questions about a place or any part of it, the newest first."""
        around = self._touching(Box.around(Point(place.lat, place.lon), place.extent_m + CELL_M), now)
        return [posting for posting in around if posting.question.site.place_id == place.id]

    async def load(self, now: float) -> None:
        await self.catch_up(now, await self._database.read(questions.lately_answered, now))

    async def catch_up(self, now: float, also: Iterable[str] = ()) -> None:
        """Make up for missed events, and let go of what is closed and stale."""
        known = {id: posting.question.revision for id, posting in self._postings.items()}

        def differences(connection: Connection) -> tuple[set[str], list[Question]]:
            current = questions.open_revisions(connection, {*known, *also})
            behind = [id for id, revision in current.items() if revision > known.get(id, 0)]
            return known.keys() - current.keys(), questions.get_many(connection, behind)

        removed, changed = await self._database.read(differences)
        for question in sorted(changed, key=lambda question: question.created_at):
            if question.id in self._postings or question.id not in known:  # or else it was removed during the read
                self._put(question)
        for id in removed:
            self._remove(id)
        for posting in list(self._postings.values()):
            question = posting.question
            if question.closed and now > question.expires_at + KEPT_AFTER_CLOSING_S and not is_fresh(question, now):
                self._file(posting, None)

    def _touching(self, box: Box, now: float) -> Iterator[Posting]:
        postings = (self._postings[id] for id in self._chart.touching(box))
        return (posting for posting in postings if posting.question.is_open(now))

    def _put(self, question: Question) -> None:
        before, after = self._postings.get(question.id), self.latest(question)
        if after is not before:
            self._change(before, after)

    def _remove(self, id: str) -> None:
        if before := self._postings.get(id):
            self._change(before, None)

    def _change(self, before: Posting | None, after: Posting | None) -> None:
        self._file(before, after)
        for watcher in self._watchers:
            watcher(before, after)

    def _file(self, before: Posting | None, after: Posting | None) -> None:
        if before:
            self._by_spot.discard(before.question.spot, before.question.id)
            for device in before.invitations:
                self._by_invitee.discard(device, before.question.id)
        if after:
            self._postings[after.question.id] = after
            self._by_spot.add(after.question.spot, after.question.id)
            for device in after.invitations:
                self._by_invitee.add(device, after.question.id)
        elif before:
            del self._postings[before.question.id]
        if after and not after.question.closed:
            self._chart.add(after.question)
        elif before:
            self._chart.discard(before.question.id)
