"""Bringing a database up to this release's tables: once, however many nodes start together."""

import importlib
import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, MetaData, func, inspect, select, text

from closeup import store
from closeup.domain import Conflict
from closeup.store.database import Database
from closeup.store.schema import metadata

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).with_name("migrations")
# Each file is named REVISION_what.py, so the usual start need not pay for importing Alembic.
REVISIONS = sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))
MIGRATING = 0x436C6F7365_02  # an advisory lock's key


async def migrate(database: Database) -> None:
    if await database.read(revision) != REVISIONS[-1]:
        await database.write(upgrade)


def revision(connection: Connection) -> str | None:
    """None for an empty database. One that a later release wrote is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found and found not in REVISIONS:
        raise Conflict(f"This data is from a newer CloseUp (format {found}) and is left untouched; upgrade CloseUp.")
    return found


def all_tables() -> MetaData:
    """A table joins the catalogue when its module is imported."""
    for module in pkgutil.iter_modules(store.__path__):
        importlib.import_module(f"{store.__name__}.{module.name}")
    return metadata


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def upgrade(connection: Connection) -> None:
    from alembic import command

    if connection.dialect.name == "postgresql":  # SQLite has one writer anyway
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATING)))
    revision(connection)
    command.upgrade(alembic_config(connection), "head")
