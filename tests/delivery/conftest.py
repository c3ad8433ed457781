import asyncio
import time

import msgspec
import pytest
from msgspec.structs import replace

from closeup.bus import Bus
from closeup.delivery import Courier, notices
from closeup.delivery.push import Subscription
from closeup.devices.identities import Identities, create_key
from closeup.domain import HOUR, Answer, Invitation, Question, Site, new_id
from closeup.questions.public import public
from closeup.store import answers, devices, invitations, questions
from tests.support.standins import Browser, StandIn

CANTEEN = Site(1.3, 103.8, 20, "canteen", "The Deck")


class Office:
    """A database and its couriers, on a clock that the test moves. News is made as the questions layer makes it."""

    def __init__(self, database, settings):
        self.database, self.settings, self.bus = database, settings, Bus()
        self.now, self.couriers = time.time(), []
        self.courier = self.new_courier()

    def new_courier(self, **settings):
        self.couriers.append(Courier(self.database, self.bus, replace(self.settings, **settings), public))
        return self.couriers[-1]

    async def deliver(self, after_s=0, courier=None):
        self.now += after_s
        await asyncio.gather(*await (courier or self.courier).dispatch(self.now))

    async def browser(self, device, service):
        browser = Browser(service, await self.courier.push_key())
        await self.database.write(devices.ensure, [device])
        await self.courier.push.subscribe(device, msgspec.convert(browser.subscription, Subscription), time.time())
        return browser

    async def key(self, name="app"):
        secret = await create_key(self.database, name, ["webhook"])
        return (await Identities(self.database, self.bus).look_up(secret)).id

    async def ask(self, text="Is the queue long?", choices=("Yes", "No"), site=CANTEEN):
        times = {"fresh_s": 600, "created_at": self.now, "wanted_at": self.now, "expires_at": self.now + HOUR}
        form = {"text": text, "kind": "choice" if choices else "open", "choices": choices, "tally": (0,) * len(choices)}
        question = Question(id=new_id(), spot="spot", site=site, **form, **times)
        await self.database.write(questions.add, question)
        return question

    async def follow(self, question, device, notify=True):
        await self.database.write(devices.ensure, [device])
        await self.database.write(questions.link, question.id, device, following=True, notify=notify)

    async def invite(self, question, *to, basis="fix"):
        def invite(connection):
            devices.ensure(connection, to)
            wave = [Invitation(device, basis, self.now, 0.5) for device in to]
            for sent, row in zip(wave, (devices.rows(connection, [device])[0] for device in to), strict=True):
                assert invitations.add(connection, question.id, sent, invited_before=row.invited)
            notices.invited(connection, question, wave, self.now)

        await self.database.write(invite)

    async def withdraw(self, question, *to):
        def withdraw(connection):
            invitations.end(connection, question.id, to, "withdrawn")
            notices.withdrawn(connection, question, to, self.now)

        await self.database.write(withdraw)

    async def answer(self, question, choice=None, text=None, basis="fix", by=None):
        def answer(connection):
            devices.ensure(connection, [device := by or new_id()])
            answers.add(connection, question.id, device, Answer(new_id(), choice, text, time.time(), basis))
            stored = questions.get(connection, question.id)
            tally = tuple(count + (index == choice) for index, count in enumerate(stored.tally))
            notices.answered(connection, questions.save(connection, replace(stored, tally=tally), shows=True), self.now)

        await self.database.write(answer)

    async def until(self, look):
        async with asyncio.timeout(10):
            while not look():  # noqa: ASYNC110 - the stand-ins run on threads
                await asyncio.sleep(0.01)


@pytest.fixture
def service():
    with StandIn() as service:
        yield service


@pytest.fixture
def other_service():
    with StandIn() as service:
        yield service


@pytest.fixture
async def office(database, settings, service, other_service):
    office = Office(
        database, replace(settings, push_hosts=f"{service.url}, {other_service.url}", webhook_networks="127.0.0.1")
    )
    yield office
    for courier in office.couriers:
        await courier.close()
