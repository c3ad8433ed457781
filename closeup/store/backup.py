"""Backups. Whichever database it came from, a backup is one SQLite file in that release's format."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    URL,
    Column,
    ColumnElement,
    Connection,
    Table,
    Text,
    cast,
    create_engine,
    delete,
    func,
    null,
    select,
)
from sqlalchemy.exc import DatabaseError

from closeup.domain import Conflict, Invalid
from closeup.settings import Settings
from closeup.store import migrate, sole_server
from closeup.store.database import insert_all, open_database

BACKUP_MARK = 0x436C5570  # SQLite's application_id, which tells a backup from a live database
CACHE_KIB = 256 * 1024  # rows come in no order of their ids, so each goes to another page of an index
ROWS_AT_ONCE = 5000
# These say where someone was, or who asked, answered or reported what, and would be deleted within a day anyway.
LEFT_OUT = {"check_ins", "events", "floods", "followers", "invitations", "outbox", "replies", "reports", "spots"}
BLANKED = {"answers": {"device", "lesson"}, "cases": {"device"}, "notes": {"device"}}
MADE_AT_START = {"push_keys"}  # rows here do not show that an installation is in use


async def back_up(settings: Settings, file: Path) -> int:
    """Write one consistent snapshot, and return its number of rows. The file appears whole or not at all."""
    if file.exists() and not _is_backup(file):
        raise Conflict(f"{file} exists and is not a CloseUp backup, so it is left alone; choose another name.")
    if not (settings.database_url or (settings.data / "closeup.db").exists()):
        raise Invalid(f"There is nothing to back up in {settings.data}; set CLOSEUP_DATA to the server's folder.")
    if not file.parent.is_dir():
        raise Invalid(f"There is no folder {file.parent}; make it first.")
    async with open_database(settings) as database:
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            draft = Path(folder, file.name)
            draft.touch(mode=0o600)
            with _opened(draft) as backup:
                backup.exec_driver_sql(f"PRAGMA application_id={BACKUP_MARK}")
                rows = await database.read(_copy, backup)
            draft.replace(file)
    return rows


async def restore(settings: Settings, file: Path, *, replace: bool) -> int:
    """Load a backup in one transaction, and return its number of rows."""
    if not _is_backup(file):
        raise Invalid(f"{file} is not a CloseUp backup, or is damaged; give a file that `closeup backup` wrote.")

    def load(connection: Connection, draft: Path) -> int:
        tables = migrate.all_tables().sorted_tables
        if not replace and any(_has_rows(connection, table) for table in tables if table.name not in MADE_AT_START):
            raise Conflict("This installation already holds data; add --replace to discard it for the backup's.")
        for table in reversed(tables):
            connection.execute(delete(table))
        with _opened(draft) as backup:
            return _copy(backup, connection)

    async with sole_server.claim(settings, alone=True), open_database(settings) as database:
        with tempfile.TemporaryDirectory(dir=settings.data) as folder:
            # A copy, since an older backup is migrated and the original must stay as it is.
            rows = await database.write(load, shutil.copyfile(file, Path(folder, "backup")))
        await database.scrub()
    return rows


def _copy(source: Connection, target: Connection) -> int:
    count = 0
    if target.dialect.name == "sqlite":
        target.exec_driver_sql(f"PRAGMA cache_size=-{CACHE_KIB}")
    for table in migrate.all_tables().sorted_tables:
        if table.name not in LEFT_OUT:
            kept = select(*map(_as_copied, table.c)).select_from(table)
            for rows in source.execute(kept.execution_options(yield_per=ROWS_AT_ONCE)).partitions():
                insert_all(target, table, list(map(tuple, rows)))
                count += len(rows)
        if (serial := table.autoincrement_column) is not None and target.dialect.name == "postgresql":
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            target.execute(select(func.setval(sequence, func.max(serial))))
    return count


def _as_copied(column: Column[Any]) -> ColumnElement[Any]:
    if column.name in BLANKED.get(column.table.name, ()):
        return null().label(column.name)
    return cast(column, Text) if isinstance(column.type, JSON) else column


def _has_rows(connection: Connection, table: Table) -> bool:
    return connection.execute(select(table).limit(1)).first() is not None


def _is_backup(file: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?immutable=1", uri=True)) as database:
            marked = database.execute("PRAGMA application_id").fetchone() == (BACKUP_MARK,)
            return bool(marked and database.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False


@contextmanager
def _opened(file: Path) -> Iterator[Connection]:
    engine = create_engine(URL.create("sqlite", database=str(file)), hide_parameters=True)
    try:
        with engine.begin() as connection:
            migrate.upgrade(connection)
            yield connection
    except DatabaseError as error:
        if not isinstance(error.orig, sqlite3.OperationalError):
            raise
        raise Invalid(f"The backup could not be copied ({error.orig}); check that the disk has room.") from None
    finally:
        engine.dispose()
