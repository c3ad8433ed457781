"""Keeping a second server off the same data, unless NATS lets the two serve as one."""

import asyncio
import fcntl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

from msgspec.structs import replace

from closeup.domain import Conflict, Unavailable
from closeup.settings import Settings

SERVING = 0x436C6F7365_01  # an advisory lock's key; any number will do that other programs are unlikely to pick
RETAKE_EVERY_S = 2


@asynccontextmanager
async def claim(settings: Settings, *, alone: bool = False) -> AsyncIterator[None]:
    """With `alone`, not even other nodes may be running."""
    if alone:
        settings = replace(settings, nats_url="")
    with _claim_folder(settings):
        if not settings.database_url:
            yield
            return
        holding = asyncio.create_task(_hold(settings, await _claim_database(settings)))
        try:
            yield
        finally:
            holding.cancel()
            await asyncio.wait([holding])


@contextmanager
def _claim_folder(settings: Settings) -> Iterator[None]:
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (settings.data / "server.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Conflict(
                f"Another server is using {settings.data}; stop it, or run several as one with CLOSEUP_DATABASE_URL, "
                "CLOSEUP_NATS_URL and a CLOSEUP_DATA for each."
            ) from None
        yield


async def _claim_database(settings: Settings) -> Any:
    """A connection that holds the lock: shared among nodes on NATS, and otherwise exclusive."""
    from closeup.store.postgres import connect, outages

    with outages():
        connection = await connect(settings.database_url)
        lock = "pg_try_advisory_lock_shared" if settings.nats_url else "pg_try_advisory_lock"
        if await connection.fetchval(f"SELECT {lock}($1)", SERVING):
            return connection
    await connection.close()
    raise Conflict(
        "Another server is using this database, and without NATS neither would see the other's phones; "
        "stop it, or set CLOSEUP_NATS_URL on both."
    )


async def _hold(settings: Settings, connection: Any) -> None:
    """The lock goes with its connection, so take it again whenever PostgreSQL has restarted."""
    try:
        while True:
            await asyncio.sleep(RETAKE_EVERY_S)
            if connection.is_closed():
                with suppress(Unavailable, Conflict):
                    connection = await _claim_database(settings)
    finally:
        connection.terminate()
