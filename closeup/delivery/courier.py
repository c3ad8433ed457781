"""Empties the outbox. Any number of processes may do so at once: each message is leased to one of them."""

import asyncio
import logging
import random
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any, Literal, NamedTuple

import msgspec
from sqlalchemy import Connection, Row

from closeup.bus import Bus, QuestionSaved
from closeup.delivery import wording
from closeup.delivery.post import REPLY_WAIT_S, Reply
from closeup.delivery.push import Push
from closeup.delivery.webhooks import Webhooks
from closeup.domain import MINUTE, Basis, Question, Unavailable
from closeup.settings import Settings
from closeup.store import outbox, questions, recipients
from closeup.store.database import Database
from closeup.store.outbox import Message
from closeup.store.recipients import Channel

log = logging.getLogger(__name__)

AT_ONCE = 256  # sockets, well under the usual limit of 1,024 open files
LANE_WIDTH = 16  # of those to one server, so that it takes sixteen stalled servers to delay another
LEASE_S = 4 * REPLY_WAIT_S  # also how long a crash delays the messages that were on their way
LOOK_EVERY_S = 1  # for retries, and for what other processes have queued
LOOKS_APART_S = 0.02  # so that a busy server's events share a look
SWEEP_EVERY_S = MINUTE
FIRST_RETRY_S, LONGEST_RETRY_S = 2, 5 * MINUTE  # doubling in between; most questions last under an hour
# Answers within this time of the last message come as one. A phone should buzz less often than a server is called.
QUIET_S: dict[Channel, float] = {"push": MINUTE, "webhook": 1}
EVENTS = {"invitation": "invitation.created", "withdrawn": "invitation.withdrawn", "answer": "question.answered"}

Fate = Literal["delivered", "retry", "refused", "gone"]


def fate(channel: Channel, status: int | None) -> Fate:
    if status and 200 <= status < 300:
        return "delivered"
    if status == HTTPStatus.GONE or (channel == "push" and status == HTTPStatus.NOT_FOUND):
        return "gone"
    # A webhook's 4xx is often a deployment under way; a push service's will be the same next time.
    passing = status in (None, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or (status or 0) >= 500
    return "retry" if passing or channel == "webhook" else "refused"


def pause_s(tries: int) -> float:
    """Spread out, so that what failed together is not tried again together."""
    return min(FIRST_RETRY_S << min(tries - 1, 20), LONGEST_RETRY_S) * random.uniform(0.5, 1)


class _Errand(NamedTuple):
    message: Message
    question: Question
    to: Row[Any]  # a subscription or a webhook
    basis: Basis | None  # of the device's invitation


class Courier:
    def __init__(self, database: Database, bus: Bus, settings: Settings, render: Callable[[Question], object]) -> None:
        self.push, self.webhooks = Push(database, settings), Webhooks(database, settings)
        self._database, self._render = database, render
        self._under_way: dict[asyncio.Task[None], str] = {}  # with the lane of each
        self._woken = asyncio.Event()
        self._swept_at = -SWEEP_EVERY_S
        bus.subscribe(QuestionSaved, lambda _: self._woken.set())

    async def push_key(self) -> str:
        return await self.push.public_key()

    async def run(self) -> None:
        try:
            while True:
                self._woken.clear()
                with suppress(Unavailable):  # the database has logged why
                    await self._look()
                await asyncio.sleep(LOOKS_APART_S)
                with suppress(TimeoutError):
                    async with asyncio.timeout(LOOK_EVERY_S):
                        await self._woken.wait()
        finally:
            await self.close()

    async def dispatch(self, now: float) -> list[asyncio.Task[None]]:
        """Claim what is due and has room, and start sending it."""
        busy = Counter(self._under_way.values())
        ids = await self._database.read(outbox.due, now, AT_ONCE - busy.total(), busy, LANE_WIDTH)
        if not ids:
            return []
        self._woken.set()  # a lane that has just filled may have hidden others behind it
        messages = await self._database.write(outbox.claim, ids, now, now + LEASE_S)
        errands = await self._database.read(_errands, messages, now)
        started = {
            asyncio.create_task(self._deliver(message, errands.get(message.id), now)): message.lane
            for message in messages
        }
        self._under_way |= started
        for task in started:
            task.add_done_callback(self._make_room)
        return list(started)

    async def close(self) -> None:
        """What was on its way is sent again when its lease ends."""
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)
        await self.push.close()
        await self.webhooks.close()

    async def _look(self) -> None:
        if time.monotonic() - self._swept_at >= SWEEP_EVERY_S:
            await self.push_key()  # at hand from now on, should the database go away
            await self._database.write(outbox.remove_expired, time.time())
            self._swept_at = time.monotonic()
        await self.dispatch(time.time())

    def _make_room(self, task: asyncio.Task[None]) -> None:
        del self._under_way[task]
        self._woken.set()
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, Unavailable):
            log.error("Delivering a message failed", exc_info=error)

    async def _deliver(self, message: Message, errand: _Errand | None, now: float) -> None:
        if errand is None:
            return await self._database.write(outbox.finish, message, now)
        began = time.monotonic()
        reply = await (self._push(errand, now) if message.channel == "push" else self._call(errand, now))
        outcome = fate(message.channel, reply.status)
        if outcome == "refused" or (outcome == "retry" and message.tries == 1):
            log.warning("A %s to %s got %s", message.channel, message.lane, reply.status or "no reply")
        return await self._database.write(_record, errand, outcome, reply, now + time.monotonic() - began)

    async def _push(self, errand: _Errand, now: float) -> Reply:
        message, question, to, basis = errand
        if message.news == "invitation" and basis:
            return await self.push.send(to, wording.invitation(question, basis), question.expires_at - now)
        verdict = msgspec.to_builtins(self._render(question))["verdict"]
        return await self.push.send(to, wording.answer(question, verdict), message.expires_at - now)

    async def _call(self, errand: _Errand, now: float) -> Reply:
        message, question, to, basis = errand
        shown = {"id": question.id} if question.hidden else self._render(question)
        data = {"device": message.device.partition(":")[2], "question": shown}
        if message.news == "invitation":
            data["usual"] = basis == "usual"
        event = {"type": EVENTS[message.news], "timestamp": datetime.fromtimestamp(int(now), UTC), "data": data}
        return await self.webhooks.send(to, f"msg_{message.id}_{message.edition}", event)


def _errands(connection: Connection, messages: list[Message], now: float) -> dict[str, _Errand]:
    """By their ids, the messages that are still true and still wanted."""
    errands = {}
    for question in questions.get_many(connection, list({message.question for message in messages}), even_hidden=True):
        concerning = [message for message in messages if message.question == question.id]
        invited = {sent.device: sent.basis for sent in question.invitations if question.is_open(now)}
        listening = _listening(connection, question, concerning)
        for message in concerning:
            wanted = {
                "invitation": message.device in invited,
                "withdrawn": True,
                "answer": (message.device, message.target) in listening,
            }[message.news]
            if wanted and (to := _address(connection, message)):
                errands[message.id] = _Errand(message, question, to, invited.get(message.device))
    return errands


def _address(connection: Connection, message: Message) -> Row[Any] | None:
    if message.channel == "push":
        return recipients.subscription(connection, message.target, message.device)
    return recipients.webhook(connection, message.target)


def _listening(connection: Connection, question: Question, messages: list[Message]) -> set[tuple[str, str]]:
    """The devices that are still to hear of the newest answer, each with where it is to be sent."""
    among = [message.device for message in messages if message.news == "answer"]
    if question.hidden or not (among and question.answers):
        return set()
    return {(to.device, to.target) for to in recipients.to_hear(connection, question.id, question.answers[0].id, among)}


def _record(connection: Connection, errand: _Errand, outcome: Fate, reply: Reply, now: float) -> None:
    message = errand.message
    if outcome == "retry":
        outbox.postpone(
            connection, message, min(now + max(reply.retry_after_s, pause_s(message.tries)), message.expires_at)
        )
        return
    outbox.finish(connection, message, now + QUIET_S[message.channel])
    if outcome == "gone" and message.channel == "push":
        recipients.unsubscribe(connection, message.device, message.target)
    elif outcome == "gone":
        recipients.remove_webhook(connection, message.target, errand.to.url)
