"""The two bots of the paper's study: one so that no asker goes without an answer, one so that answerers are asked."""

import time
from collections.abc import Iterable, Sequence
from http import HTTPStatus
from random import Random
from typing import Any

import httpx
from cachetools import LRUCache

from closeup.demo.client import Client
from closeup.demo.replies import make_up
from closeup.devices.identities import belongs_to_key
from closeup.domain import HOUR, MINUTE, Point
from closeup.places import Place
from closeup.questions.public import PublicQuestion
from closeup.services import Services

REPLY_AFTER_S = 5  # the phones go first, and the asker still has an answer within ten seconds
# The question bot keeps the paper's timetable.
STILL_S, PUBLIC_EVERY_S, PLACELESS_EVERY_S = 2 * MINUTE, 6 * MINUTE, HOUR
WAKING_HOURS = range(7, 23)
NEAREST_WITHIN_M = 200
TTL_MINUTES = 30
PEOPLE_REMEMBERED = 10_000
MOST_NAMES = 1000  # for each bot: 120,000 answers an hour
ABOUT_A_PLACE = ("Is {} crowded right now?", "Is it raining at {} right now?", "How noisy is it at {} right now?")
PLACELESS = ("Is it windy where you are?", "Is it raining where you are?", "Is it noisy where you are?")


class Bot:
    """Posts under numbered names, and takes the next when one has used up its rate limit."""

    def __init__(self, client: Client, name: str) -> None:
        self._client, self._name, self._names, self._chance = client, name, 1, Random()

    async def _post(self, path: str, body: dict[str, Any]) -> httpx.Response:
        # The newest name is tried first, then the rested ones, so their number follows the busiest hour.
        for number in [*reversed(range(self._names)), *range(self._names, MOST_NAMES)]:
            reply = await self._client.call("POST", path, body, user=f"{self._name}-{number}")
            if reply.status_code != HTTPStatus.TOO_MANY_REQUESTS:
                self._names = max(self._names, number + 1)
                break
        return reply


class ReplyBot(Bot):
    """Answers whatever lacks a fresh answer, anywhere. It is not there, so its answers never settle a question."""

    def __init__(self, client: Client) -> None:
        super().__init__(client, "reply-bot")
        self._waiting_since: dict[str, float] = {}

    def overdue(self, questions: Iterable[PublicQuestion], now: float) -> list[PublicQuestion]:
        waiting = [
            question
            for question in questions
            if not (question.settled or (question.fresh_until and question.fresh_until.timestamp() > now))
        ]
        since = {question.id: self._waiting_since.get(question.id, now) for question in waiting}
        self._waiting_since = {id: time for id, time in since.items() if now - time < REPLY_AFTER_S}
        return [question for question in waiting if question.id not in self._waiting_since]

    async def answer(self, question: PublicQuestion) -> None:
        await self._post(f"/v1/questions/{question.id}/answers", make_up(question, self._chance))


class QuestionBot(Bot):
    """Asks about the place nearest to each person who keeps still, and now and then of everybody.

    No route tells who is where, so this alone looks inside the server. Its questions take the public way in.
    """

    def __init__(self, client: Client, services: Services, places: Sequence[Place]) -> None:
        super().__init__(client, "question-bot")
        self._services, self._places = services, places
        self.meant_for_people: LRUCache[str, None] = LRUCache(PEOPLE_REMEMBERED)
        self._last_place: LRUCache[str, str] = LRUCache(PEOPLE_REMEMBERED)
        self._last_placeless: LRUCache[str, float] = LRUCache(PEOPLE_REMEMBERED)
        self._last_public = 0.0

    async def ask_what_is_due(self, now: float) -> None:
        daytime = time.localtime(now).tm_hour in WAKING_HOURS
        if daytime and self._places and now - self._last_public >= PUBLIC_EVERY_S:
            await self._ask(self._about(self._chance.choice(self._places)))
            self._last_public = now
        for device in self._services.feeds.devices:
            if not belongs_to_key(device) and (at := await self._still_at(device, now)):
                await self._ask_person(device, at, now, daytime=daytime)

    async def _still_at(self, device: str, now: float) -> Point | None:
        if stay := await self._services.people.checked_in(device, now):
            return Point(stay.site.lat, stay.site.lon) if now - stay.created_at >= STILL_S else None
        at = self._services.presence.position(device, now)
        if at and at.available and at.activity == "still" and at.dwell_s + now - at.time >= STILL_S:
            return Point(at.lat, at.lon)
        return None

    async def _ask_person(self, device: str, at: Point, now: float, *, daytime: bool) -> None:
        nearest = self._services.places.nearby(at, NEAREST_WITHIN_M, 1)
        if nearest and nearest[0].id != self._last_place.get(device):
            self._last_place[device] = nearest[0].id
            self._last_placeless.setdefault(device, now)
            question = self._about(nearest[0])
        elif daytime and now - self._last_placeless.get(device, 0) >= PLACELESS_EVERY_S:
            self._last_placeless[device] = now
            question = {"text": self._chance.choice(PLACELESS), **at._asdict()}
        else:
            return
        if id := await self._ask(question):
            self.meant_for_people[id] = None

    def _about(self, place: Place) -> dict[str, Any]:
        return {"text": self._chance.choice(ABOUT_A_PLACE).format(place.name), "place_id": place.id}

    async def _ask(self, question: dict[str, Any]) -> str | None:
        """The question's id, if it is a new one: one that somebody had already asked is theirs."""
        reply = await self._post("/v1/questions", question | {"ttl_minutes": TTL_MINUTES})
        return str(reply.json()["id"]) if reply.status_code == HTTPStatus.CREATED else None
