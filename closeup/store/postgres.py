"""PostgreSQL through asyncpg: a transaction for each unit of work."""

import logging
from collections.abc import Callable
from itertools import count
from typing import Concatenate

import asyncpg
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from closeup.domain import Unavailable
from closeup.store.database import P, T

log = logging.getLogger(__name__)

POOL_SIZE = 10
CONNECT_WAIT_S = 5
DEADLOCK, DEADLOCK_TRIES = "40P01", 5
# The classes of SQLSTATE that say the server is away, refuses us, lacks the database or is out of room.
OUTAGES = ("08", "28", "3D", "53", "57", "58")


class Postgres:
    def __init__(self, url: str) -> None:
        # asyncpg reads the URL itself, so that libpq's options, such as sslmode, mean what they do everywhere.
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=lambda: asyncpg.connect(url, timeout=CONNECT_WAIT_S),
            pool_size=POOL_SIZE,
            pool_timeout=CONNECT_WAIT_S,
            hide_parameters=True,
        )
        self._snapshots = self._engine.execution_options(isolation_level="REPEATABLE READ")

    async def read(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await _transact(self._snapshots, lambda connection: work(connection, *args, **kwargs))

    async def write(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await _transact(self._engine, lambda connection: work(connection, *args, **kwargs))

    async def scrub(self) -> None:
        """Nothing to do: PostgreSQL's own vacuum reuses the space of deleted rows."""

    async def close(self) -> None:
        await self._engine.dispose()


async def _transact(engine: AsyncEngine, work: Callable[[Connection], T]) -> T:
    tries = count(1)
    while True:
        try:
            async with engine.begin() as connection:
                return await connection.run_sync(work)
        except (DBAPIError, asyncpg.PostgresError, OSError, PoolTimeout) as error:
            cause = getattr(error, "orig", error)
            state = getattr(cause, "sqlstate", None) or "08"
            if state == DEADLOCK and next(tries) < DEADLOCK_TRIES:
                continue
            if not state.startswith(OUTAGES):
                raise
            log.error("PostgreSQL failed: %s", cause)
            raise Unavailable(
                "PostgreSQL cannot be reached; check it and CLOSEUP_DATABASE_URL, then try again."
            ) from error
