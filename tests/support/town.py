"""A small town on the real services, with a clock that the test sets."""

import csv
import time

from closeup import geo
from closeup.domain import Point
from closeup.questions.answering import Reply
from closeup.questions.asking import Ask

CANTEEN = Point(48.2001, 16.3702)
PLACES = [
    {"name": "Harbour Canteen", "lat": 48.2001, "lon": 16.3702, "category": "restaurant"},
    {"name": "Linden Library", "lat": 48.2201, "lon": 16.3702, "category": "library"},
    {"name": "Northgate Stadium", "lat": 48.2601, "lon": 16.3702, "category": "stadium"},
    {"name": "Paper Moon", "lat": 48.3001, "lon": 16.3702, "building": "Elm Mall", "floor": "1"},
    {"name": "Copper Kettle", "lat": 48.3002, "lon": 16.3702, "building": "Elm Mall", "floor": "1"},
    {"name": "Sky Cinema", "lat": 48.3001, "lon": 16.3703, "building": "Elm Mall", "floor": "5"},
]
QUEUE = "Is there a long queue at Harbour Canteen right now?"


def write_places(file):
    with file.open("w", newline="") as out:
        writer = csv.DictWriter(out, ["name", "lat", "lon", "category", "building", "floor"])
        writer.writeheader()
        writer.writerows(PLACES)
    return file


def north_of(point, metres):
    return Point(*geo.moved(*point, metres, 0))


class Town:
    def __init__(self, services):
        self.services, self.now = services, time.time()
        self.places = {place.name: place for place in services.places.nearby(CANTEEN, 50_000, len(PLACES))}

    async def person(self, at=None, **fix):
        device, _ = await self.services.identities.create()
        if at:
            self.move(device, at, **fix)
        return device

    async def crowd(self, count, at=CANTEEN):
        return [await self.person(at) for _ in range(count)]

    def move(self, device, to, **fix):
        assert self.services.presence.add(device, *to, self.now, **{"accuracy": 10} | fix)

    async def wait(self, seconds):
        self.now += seconds
        await self.route()

    async def ask(self, text=QUEUE, place="Harbour Canteen", at=None, by=None, **more):
        """The question's id, once its first wave is out."""
        where = ({"place_id": self.places[place].id} if place else {}) | (at._asdict() if at else {})
        posting, _ = await self.services.asking.ask(by or await self.person(), Ask(text, **where, **more), self.now)
        await self.route()
        return posting.question.id

    async def answer(self, device, id, choice=0, text=None):
        await self.services.answering.answer(device, id, Reply(choice, text), self.now)
        await self.route()

    async def route(self):
        """One look at every question that was open, as the router takes by itself in a server."""
        await self.services.router.look_at([posting.question for posting in self.services.board.open(0)], self.now)

    def inbox(self, device):
        return [posting.question.id for posting in self.services.board.inbox(device, self.now)]

    def invited(self, id):
        return set(self.services.board.get(id).invitations)

    def shown(self, id):
        return self.services.board.get(id).public
