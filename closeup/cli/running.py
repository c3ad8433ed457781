"""Running a command's work on the configured database."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from closeup.store.database import Database

T = TypeVar("T")


def with_database(work: Callable[["Database"], Awaitable[T]]) -> T:
    import asyncio

    from closeup.settings import Settings
    from closeup.store.database import open_database

    async def run() -> T:
        async with open_database(Settings.read()) as database:
            return await work(database)

    return asyncio.run(run())
