"""One way to read and write, whichever database is behind it.

A unit of work is a plain function of a SQLAlchemy connection. SQLite runs it on a thread and PostgreSQL
through asyncpg, so the same function serves both.
"""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from sqlalchemy import Connection, Row, Table, insert
from sqlalchemy.dialects import postgresql, sqlite

from closeup.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")
AnyRow = Row[*tuple[Any, ...]]

MOST_IN_A_LIST = 1000  # both databases limit a statement to about 32,000 arguments


class Database(Protocol):
    async def read(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` on one snapshot of what is committed."""

    async def write(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` all or nothing, and return once it is on disk. It may be run again, so it touches nothing else."""

    async def scrub(self) -> None:
        """Remove what the database's files still hold of deleted rows."""

    async def close(self) -> None: ...


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can say what to do on a conflict, which both databases spell alike."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def insert_all(connection: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    """Rows of every column, with JSON as text. Both drivers take them three times as fast as named parameters."""
    connection.exec_driver_sql(str(insert(table).compile(connection)), rows)


def in_batches(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Pieces that each fit an `IN (…)`."""
    return (values[start : start + MOST_IN_A_LIST] for start in range(0, len(values), MOST_IN_A_LIST))


@asynccontextmanager
async def open_database(settings: Settings) -> AsyncIterator[Database]:
    """The configured database, with its tables up to date."""
    from closeup.store.migrate import migrate

    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    async with connect(settings) as database:
        await migrate(database)
        yield database


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Database]:
    database: Database
    if settings.database_url:
        from closeup.store.postgres import Postgres

        database = Postgres(settings.database_url)
    else:
        from closeup.store.sqlite import Sqlite

        database = Sqlite(settings.data / "closeup.db")
    try:
        yield database
    finally:
        await database.close()
