"""PostgreSQL through asyncpg: a transaction for each unit of work."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, Concatenate

import asyncpg
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from closeup.domain import Invalid, Unavailable
from closeup.store.database import P, T

log = logging.getLogger(__name__)

POOL_SIZE = 10
CONNECT_WAIT_S = 5
DEADLOCK = "40P01"
TRIES = 5
# The classes of SQLSTATE that say the server is away, refuses us, lacks the database or is out of room.
OUTAGES = ("08", "28", "3D", "53", "57", "58")


class Postgres:
    def __init__(self, url: str) -> None:
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=lambda: connect(url),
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


async def connect(url: str) -> Any:
    """asyncpg reads the URL itself, so that libpq's options, such as sslmode, mean what they do everywhere."""
    try:
        return await asyncpg.connect(url, timeout=CONNECT_WAIT_S)
    except ValueError:
        raise Invalid("CLOSEUP_DATABASE_URL is not like postgresql://USER:PASSWORD@HOST:PORT/DATABASE.") from None


@contextmanager
def outages() -> Iterator[None]:
    """Turn the errors that mean PostgreSQL cannot serve into `Unavailable`, and let mistakes through."""
    try:
        yield
    except PoolTimeout:
        raise Unavailable("The database has too much to do; try again in a few seconds.") from None
    except (DBAPIError, asyncpg.PostgresError, OSError) as error:
        if not _state(error).startswith(OUTAGES):
            raise
        cause = str(getattr(error, "orig", error)) or "no reply"
        log.error("PostgreSQL failed: %s", cause)
        raise Unavailable("PostgreSQL cannot be used; check it and CLOSEUP_DATABASE_URL, then try again.") from error


async def _transact(engine: AsyncEngine, work: Callable[[Connection], T]) -> T:
    tries = count(1)
    with outages():
        while True:
            committing = False
            try:
                async with engine.begin() as connection:
                    result = await connection.run_sync(work)
                    committing = True
                    return result
            except DBAPIError as error:
                # A pooled connection that died with an earlier server fails before anything is committed.
                harmless = _state(error) == DEADLOCK or (error.connection_invalidated and not committing)
                if not harmless or next(tries) >= TRIES:
                    raise


def _state(error: Exception) -> str:
    """The SQLSTATE. An error that has none never reached the server."""
    return getattr(getattr(error, "orig", error), "sqlstate", None) or "08000"
