"""What each connected device has yet to be told.

A feed holds the latest message on each subject, not a log: quick changes come as one, and a client that does not
read costs no more than one that does.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from closeup.bus import Bus, DeviceErased, Followed, Unfollowed
from closeup.domain import TooMany, Unavailable
from closeup.questions.board import Board, Posting
from closeup.questions.multimap import MultiMap
from closeup.questions.public import PublicQuestion

FEEDS_A_DEVICE = 50  # browser tabs, on all its browsers


class Message(Struct, frozen=True, tag_field="type"):
    pass


class QuestionMessage(Message, frozen=True, tag="question"):
    question: PublicQuestion


class InvitationMessage(Message, frozen=True, tag="invitation"):
    question: PublicQuestion
    usual: bool  # sent because the person is usually there, not because they are known to be


class ReadyMessage(Message, frozen=True, tag="ready"):
    pass


class WithdrawnMessage(Message, frozen=True, tag="withdrawn"):
    id: str


class RemovedMessage(Message, frozen=True, tag="removed"):
    id: str


class Feed:
    def __init__(self, device: str) -> None:
        self.device = device
        self.following: set[str] = set()
        self.erased = False
        self._waiting: dict[tuple[str, str], Message] = {}
        self._news = asyncio.Event()

    def tell(self, subject: str, id: str, message: Message) -> None:
        self._waiting[subject, id] = message
        self._news.set()

    def end(self) -> None:
        self.erased = True
        self._news.set()

    async def take(self) -> list[Message]:
        await self._news.wait()
        self._news.clear()
        messages, self._waiting = list(self._waiting.values()), {}
        return messages


class Feeds:
    def __init__(self, bus: Bus, board: Board, most: int) -> None:
        self._board, self._most = board, most
        self.count = 0
        self._by_device = MultiMap[Feed]()
        self._by_question = MultiMap[Feed]()
        board.watch(self._tell_change)
        bus.subscribe(Followed, self._followed)
        bus.subscribe(Unfollowed, self._unfollowed)
        bus.subscribe(DeviceErased, self._erased)

    @property
    def devices(self) -> list[str]:
        """Those connected to this process."""
        return self._by_device.keys()

    @contextmanager
    def open(self, device: str) -> Iterator[Feed]:
        if len(self._by_device[device]) >= FEEDS_A_DEVICE:
            raise TooMany(f"This device already has {FEEDS_A_DEVICE} streams open; close one first.")
        if self.count >= self._most:
            raise Unavailable("This server has all the streams that it can take; try again in a few seconds.")
        feed = Feed(device)
        self.count += 1
        self._by_device.add(device, feed)
        try:
            yield feed
        finally:
            self.count -= 1
            self._by_device.discard(device, feed)
            for id in feed.following:
                self._by_question.discard(id, feed)

    def begin(self, feed: Feed, followed: list[Posting], now: float) -> None:
        """Tell a new feed the whole state. What changed while `followed` was being read is taken from the board."""
        for posting in followed:
            self._follow(feed, posting.question.id, self._board.latest(posting.question))
        for posting in self._board.inbox(feed.device, now):
            feed.tell("invitation", posting.question.id, _invitation(posting, feed.device))
        feed.tell("ready", "", ReadyMessage())

    def _follow(self, feed: Feed, id: str, posting: Posting | None) -> None:
        feed.following.add(id)
        self._by_question.add(id, feed)
        if posting:  # or else it is still on its way from another node, and comes as a change
            feed.tell("question", id, QuestionMessage(posting.public))

    def _tell_change(self, before: Posting | None, after: Posting | None) -> None:
        changed = after or before
        assert changed
        id = changed.question.id
        if not (before and after and before.question.version == after.question.version):
            for feed in self._by_question[id]:
                feed.tell("question", id, QuestionMessage(after.public) if after else RemovedMessage(id))
        were, are = (posting.invitations.keys() if posting else set() for posting in (before, after))
        for device in were ^ are:
            for feed in self._by_device[device]:
                feed.tell("invitation", id, _invitation(changed, device) if device in are else WithdrawnMessage(id))

    def _followed(self, event: Followed) -> None:
        for feed in self._by_device[event.device]:
            self._follow(feed, event.id, self._board.get(event.id))

    def _unfollowed(self, event: Unfollowed) -> None:
        for feed in self._by_device[event.device]:
            feed.following.discard(event.id)
            self._by_question.discard(event.id, feed)

    def _erased(self, event: DeviceErased) -> None:
        for feed in self._by_device[event.device]:
            feed.end()


def _invitation(posting: Posting, device: str) -> InvitationMessage:
    return InvitationMessage(posting.public, usual=posting.invitations[device].basis == "usual")
