import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from closeup.domain import Invalid, Unavailable
from closeup.settings import Settings
from closeup.store import devices, tables
from closeup.store.database import open_database
from tests.support.machine import eventually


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


async def test_a_long_read_delays_scrubbing_but_no_write(tmp_path):
    def on_disk():
        return any(b"gone-soon" in file.read_bytes() for file in tmp_path.glob("closeup.db*"))

    async with open_database(Settings(data=tmp_path)) as database, asyncio.timeout(20):
        await database.write(devices.ensure, ["gone-soon"])
        with closing(sqlite3.connect(tmp_path / "closeup.db", isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM devices")
            await database.write(devices.erase, "gone-soon")
            await database.scrub()
            await database.write(devices.ensure, ["next"])
            assert (tmp_path / "closeup.db-wal").stat().st_size
        await asyncio.to_thread(eventually, lambda: not (tmp_path / "closeup.db-wal").stat().st_size)
        assert not on_disk()
