import msgspec
import pytest

from closeup.places.importing import import_files
from closeup.services import open_services
from closeup.store import standing
from closeup.trust.record import Record
from tests.support.town import CANTEEN, Town, write_places


class Community(Town):
    """A town whose people have sources and records."""

    async def newcomers(self, count, source, at=CANTEEN):
        devices = [(await self.services.identities.create(source))[0] for _ in range(count)]
        for device in devices if at else ():
            self.move(device, at)
        return devices

    async def proven(self, count):
        record = msgspec.to_builtins(Record({"yes_no/2": [[5, 0], [0, 5]]}, right=10))
        devices = await self.crowd(count)
        for device in devices:
            await self.services.database.write(standing.credit, device, record)
        return devices

    async def all_answer(self, devices, id, choice):
        for device in devices:
            await self.answer(device, id, choice)

    async def close(self, id):
        await self.wait(self.services.board.get(id).question.expires_at - self.now + 1)
        await self.services.reputation.grade_closed()

    async def standing(self, device):
        return await self.services.reputation.standing(device, self.now)


@pytest.fixture
async def town(settings, database, tmp_path):
    """With the limits on, as in a real installation."""
    await import_files(database, settings.data, [write_places(tmp_path / "places.csv")])
    async with open_services(msgspec.structs.replace(settings, rate_limits="on")) as services:
        yield Community(services)
