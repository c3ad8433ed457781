"""Notes about places."""

from msgspec.structs import asdict
from sqlalchemy import Boolean, Column, Connection, Double, Index, Table, Text, delete, insert, select, update

from closeup.domain import Note
from closeup.store.schema import metadata
from closeup.store.tables import device_link

notes = Table(
    "notes",
    metadata,
    Column("id", Text, primary_key=True),
    device_link(primary_key=False),
    Column("place_id", Text, nullable=False),
    Column("place_name", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double, nullable=False, index=True),
    Column("hidden", Boolean, nullable=False, default=False),
    Index(None, "device"),
)
_FIELDS = notes.c[Note.__struct_fields__]


def add(connection: Connection, device: str, note: Note) -> None:
    connection.execute(insert(notes), asdict(note) | {"device": device})


def current(connection: Connection, now: float) -> list[Note]:
    shown = select(*_FIELDS).where(notes.c.expires_at > now, ~notes.c.hidden)
    return [Note(*row) for row in connection.execute(shown)]


def written_by(connection: Connection, device: str) -> list[str]:
    return list(connection.scalars(select(notes.c.id).where(notes.c.device == device)))


def withdraw(connection: Connection, device: str, id: str, now: float) -> Note | None:
    """It expires rather than goes, so that whoever has read it can still report it."""
    own = update(notes).where(notes.c.id == id, notes.c.device == device, notes.c.expires_at > now)
    row = connection.execute(own.values(expires_at=now).returning(*_FIELDS)).first()
    return Note(*row) if row else None


def set_hidden(connection: Connection, id: str, hidden: bool) -> None:
    connection.execute(update(notes).where(notes.c.id == id).values(hidden=hidden))


def remove_expired(connection: Connection, before: float) -> None:
    connection.execute(delete(notes).where(notes.c.expires_at <= before))
