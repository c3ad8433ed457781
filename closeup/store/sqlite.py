"""SQLite: one writer thread commits whatever waits as one transaction, and readers never wait for it."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Concatenate

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError

from closeup.batches import Batches
from closeup.domain import Unavailable
from closeup.store.database import P, T

log = logging.getLogger(__name__)

READERS = 2
MOST_WAITING = 10_000  # several seconds of work: past that, a refusal is kinder than a wait
MOST_IN_BATCH = 200  # the flush to disk is shared thinly by then, and the first in line has waited long enough
LOCK_WAIT_S = 30  # for another process, such as an import
SCRUB_WAIT_MS, SCRUB_AGAIN_S = 50, 1  # ordinary reads end well within the first
PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")


_Job = Callable[[Connection], Any]


class Sqlite:
    def __init__(self, file: Path) -> None:
        # Transactions are begun by hand: the driver's own BEGIN comes too late to take the write lock safely.
        options = {"timeout": LOCK_WAIT_S, "isolation_level": None}
        self._engine = create_engine(
            URL.create("sqlite", database=str(file)), connect_args=options, hide_parameters=True
        )
        event.listen(self._engine, "connect", _configure)
        self._readers = ThreadPoolExecutor(READERS, "sqlite-read")
        self._writer = ThreadPoolExecutor(1, "sqlite-write")
        self._reading = 0
        self._writes = Batches[_Job, Any](
            [self._write_all],
            size=lambda _: MOST_IN_BATCH,
            most_waiting=MOST_WAITING,
            refusal="The server has too much to save; try again in a few seconds.",
        )
        self._scrubbing: asyncio.Task[None] | None = None

    async def read(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        if self._reading >= MOST_WAITING:
            raise Unavailable("The server has too much to look up; try again in a few seconds.")

        def run() -> T:
            with self._connect("BEGIN") as connection:
                return work(connection, *args, **kwargs)

        self._reading += 1
        try:
            return await asyncio.wrap_future(self._readers.submit(run))
        finally:
            self._reading -= 1

    async def write(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: T = await self._writes.submit(lambda connection: work(connection, *args, **kwargs))
        return result

    async def scrub(self) -> None:
        """Empty the write-ahead log, whose old pages still hold what was deleted.

        A long read, such as a backup, keeps those pages in use. Writes must not wait for it, so this tries again later.
        """
        if not await self._empty_log() and (self._scrubbing is None or self._scrubbing.done()):
            self._scrubbing = asyncio.create_task(self._keep_scrubbing())

    async def close(self) -> None:
        if self._scrubbing:
            self._scrubbing.cancel()
        await self._writes.drained()
        self._readers.shutdown()
        self._writer.shutdown()
        self._engine.dispose()

    async def _keep_scrubbing(self) -> None:
        while True:
            await asyncio.sleep(SCRUB_AGAIN_S)
            with suppress(Unavailable):
                if await self._empty_log():
                    return

    async def _empty_log(self) -> bool:
        def run() -> bool:
            with self._connect(f"PRAGMA busy_timeout={SCRUB_WAIT_MS}") as connection:
                try:
                    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout={LOCK_WAIT_S * 1000}")

        return await asyncio.wrap_future(self._writer.submit(run))

    async def _write_all(self, batch: list[_Job]) -> list[object]:
        return await asyncio.wrap_future(self._writer.submit(self._commit, batch))

    def _commit(self, batch: list[_Job]) -> list[object]:
        """Each job's result or error. A job that fails is undone alone; a database that fails undoes them all."""
        outcomes: list[object] = []
        with self._connect("BEGIN IMMEDIATE") as connection:
            driver = connection.connection.cursor()
            for job in batch:
                driver.execute("SAVEPOINT job")
                try:
                    outcomes.append(job(connection))
                except Exception as error:
                    if _is_outage(error):
                        raise
                    driver.execute("ROLLBACK TO job")
                    outcomes.append(error)
                driver.execute("RELEASE job")
        return outcomes

    @contextmanager
    def _connect(self, opening: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(opening)
                yield connection
        except (DatabaseError, sqlite3.DatabaseError) as error:
            if not _is_outage(error):
                raise
            cause = getattr(error, "orig", error)
            log.error("SQLite failed: %s", cause)
            raise Unavailable(f"The database cannot be used ({cause}); check its disk, then try again.") from error


def _configure(driver: sqlite3.Connection, _: object) -> None:
    for pragma in PRAGMAS:
        driver.execute(f"PRAGMA {pragma}")


def _is_outage(error: Exception) -> bool:
    """Whether the file is locked, full or damaged, rather than a statement wrong."""
    cause = getattr(error, "orig", error)
    return type(cause) in (sqlite3.OperationalError, sqlite3.DatabaseError) and (
        getattr(cause, "sqlite_errorcode", None) != sqlite3.SQLITE_ERROR
    )
