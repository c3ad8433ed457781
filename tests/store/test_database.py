import asyncio

import pytest
from sqlalchemy import select

from closeup.domain import Invalid, Unavailable
from closeup.settings import Settings
from closeup.store import devices, tables
from closeup.store.database import open_database


def stored(connection):
    return set(connection.scalars(select(tables.devices.c.id)))


async def test_a_write_that_fails_is_undone_alone(database):
    def add(connection, id):
        devices.ensure(connection, [id])
        if id == "b":
            raise Invalid("changed its mind")

    outcomes = await asyncio.gather(*(database.write(add, id) for id in "abc"), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [type(None), Invalid, type(None)]
    assert await database.read(stored) == {"a", "c"}


async def test_a_full_disk_refuses_writes_keeps_what_was_acknowledged_and_recovers(tmp_path):
    def limit_pages(connection, pages):
        connection.exec_driver_sql(f"PRAGMA max_page_count={pages}")

    async with open_database(Settings(data=tmp_path)) as database:
        await database.write(limit_pages, 1)  # SQLite takes this as its present size
        acknowledged = set()
        for number in range(100):
            try:
                await database.write(devices.ensure, [id := f"{number:0500}"])
                acknowledged.add(id)
            except Unavailable:
                break
        assert 0 < len(acknowledged) < 100
        assert await database.read(stored) == acknowledged
        await database.write(limit_pages, 10**6)
        await database.write(devices.ensure, ["x" * 5000])


async def test_a_file_that_is_no_database_is_named_as_the_cause_and_left_alone(tmp_path):
    (tmp_path / "closeup.db").write_bytes(b"a shopping list\n" * 100)
    with pytest.raises(Unavailable, match="not a database"):
        async with open_database(Settings(data=tmp_path)):
            pass
    assert (tmp_path / "closeup.db").read_bytes() == b"a shopping list\n" * 100
