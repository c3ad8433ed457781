"""A few simulated phones at every place. They report fixes, wait to be invited, and answer.

Like real ones, they are asleep most of the time: a phone opens its stream only while a question near it is unsettled.
"""

import asyncio
import math
import time
from collections.abc import Container, Iterable
from contextlib import suppress
from random import Random
from typing import NamedTuple

import msgspec

from closeup import geo
from closeup.demo.client import Client
from closeup.demo.replies import make_up
from closeup.domain import MINUTE, Point
from closeup.places import Place
from closeup.questions.public import PublicQuestion

PHONES_A_PLACE = 4  # enough to outvote one who disagrees
SCATTER_M, ACCURACY_M = 15, 10
WOKEN_WITHIN_M = 300  # of a question: as far as the router looks around all but the largest places
THINKING_S = (1.5, 9.0)  # spread out, so that the answers can be watched arriving
AWAKE_S = 6.0  # without an invitation; longer than the router takes to look at a question again
WOKEN_EVERY_S = MINUTE  # while nothing changes
TIRELESS = {"per_hour": 60, "per_day": 500}  # the largest budget that a person may choose


class Phone(NamedTuple):
    name: str
    at: Point


class _Message(msgspec.Struct):
    type: str
    question: PublicQuestion | None = None
    id: str = ""


class Crowd:
    def __init__(self, client: Client, places: Iterable[Place], meant_for_people: Container[str]) -> None:
        """The phones pass on the questions whose ids are in `meant_for_people`, so that a real person gets a turn."""
        self._client, self._meant_for_people, self._chance = client, meant_for_people, Random()
        self._phones = [
            Phone(f"phone-{place.id}-{number}", self._scattered(place))
            for place in places
            for number in range(PHONES_A_PLACE)
        ]
        self._awake: set[Phone] = set()
        self._tireless: set[Phone] = set()
        self._noticed: set[tuple[str, int, int]] = set()

    async def report_fixes(self) -> None:
        fixes = [
            {"device": name, "lat": at.lat, "lon": at.lon, "accuracy": ACCURACY_M, "activity": "still"}
            for name, at in self._phones
        ]
        (await self._client.call("POST", "/v1/locations", fixes)).raise_for_status()

    def to_wake(self, questions: Iterable[PublicQuestion]) -> set[Phone]:
        """The sleeping phones near an unsettled question that is new, has changed, or has waited another while."""
        period = int(time.time() / WOKEN_EVERY_S)
        unsettled = {(asked.id, asked.version, period): asked for asked in questions if not asked.settled}
        spots = {(asked.lat, asked.lon) for key, asked in unsettled.items() if key not in self._noticed}
        self._noticed = set(unsettled)
        near = {phone for spot in spots for phone in self._phones if geo.distance_m(*spot, *phone.at) < WOKEN_WITHIN_M}
        return near - self._awake

    async def wake(self, phone: Phone) -> None:
        """Respond to each invitation that is not withdrawn first, and go back to sleep when no more come."""
        self._awake.add(phone)
        responses: dict[str, asyncio.Task[None]] = {}
        try:
            async with self._client.stream(phone.name) as socket, asyncio.TaskGroup() as tasks:
                with suppress(TimeoutError):
                    while True:
                        busy = not all(response.done() for response in responses.values())
                        heard = await asyncio.wait_for(socket.recv(), THINKING_S[1] if busy else AWAKE_S)
                        message = msgspec.json.decode(heard, type=_Message)
                        if message.type == "invitation" and message.question:
                            responses[message.question.id] = tasks.create_task(self._respond(phone, message.question))
                        elif message.type == "withdrawn" and message.id in responses:
                            responses[message.id].cancel()
        finally:
            self._awake.discard(phone)

    async def _respond(self, phone: Phone, question: PublicQuestion) -> None:
        if phone not in self._tireless:
            await self._client.call("PUT", "/v1/me/preferences", TIRELESS, user=phone.name)
            self._tireless.add(phone)
        path = f"/v1/questions/{question.id}"
        if question.id in self._meant_for_people:
            await self._client.call("POST", f"{path}/pass", {"reason": "cant_tell"}, user=phone.name)
        else:
            await asyncio.sleep(self._chance.uniform(*THINKING_S))
            await self._client.call("POST", f"{path}/answers", make_up(question, self._chance), user=phone.name)

    def _scattered(self, place: Place) -> Point:
        way = self._chance.uniform(0, SCATTER_M), self._chance.uniform(0, math.tau)
        return Point(*geo.moved(place.lat, place.lon, *way))
