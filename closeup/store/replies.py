"""Replies kept for requests that may be sent again."""

from typing import Any

from sqlalchemy import Column, Connection, Double, Integer, LargeBinary, Row, Table, Text, delete, select, update

from closeup.store import devices
from closeup.store.database import upsert
from closeup.store.schema import metadata
from closeup.store.tables import device_link

replies = Table(
    "replies",
    metadata,
    device_link(),
    Column("id", Text, primary_key=True),
    Column("request", Text, nullable=False),
    Column("created_at", Double, nullable=False, index=True),
    Column("status", Integer),  # null while the first attempt runs
    Column("body", LargeBinary),
)


def claim(connection: Connection, device: str, id: str, request: str, now: float, patience_s: float) -> Row[Any] | None:
    """None if this attempt may run; otherwise the row of the one before it. An attempt that died is taken over."""
    devices.require(connection, device)
    attempt = {"request": request, "created_at": now}
    died = replies.c.status.is_(None) & (replies.c.created_at < now - patience_s)
    adding = upsert(connection, replies).values(device=device, id=id, **attempt)
    if connection.scalar(
        adding.on_conflict_do_update(index_elements=["device", "id"], set_=attempt, where=died).returning(replies.c.id)
    ):
        return None
    return connection.execute(select(replies).where(replies.c.device == device, replies.c.id == id)).one()


def keep(connection: Connection, device: str, id: str, status: int, body: bytes) -> None:
    attempt = update(replies).where(replies.c.device == device, replies.c.id == id)
    connection.execute(attempt.values(status=status, body=body))


def release(connection: Connection, device: str, id: str) -> None:
    connection.execute(delete(replies).where(replies.c.device == device, replies.c.id == id))


def remove_older(connection: Connection, than: float) -> None:
    connection.execute(delete(replies).where(replies.c.created_at < than))
