"""Lasting events, kept for nodes that missed them. They are timed by PostgreSQL's clock, which all nodes share."""

from sqlalchemy import Column, Connection, Double, LargeBinary, Table, Text, cast, delete, extract, func, insert, select

from closeup.store.schema import metadata

OVERLAP_S = 15  # rows commit out of order, by no more than a transaction lasts

events = Table(
    "events",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at", Double, nullable=False, index=True),
    Column("body", LargeBinary, nullable=False),
)

_NOW = cast(extract("epoch", func.clock_timestamp()), Double)
_ADD = insert(events).values(at=_NOW)


def add(connection: Connection, id: str, body: bytes) -> None:
    connection.execute(_ADD, {"id": id, "body": body})


def since(connection: Connection, last_read: float) -> tuple[float, list[bytes]]:
    """The time now, and the events that a read at `last_read` may not have seen."""
    now = connection.execute(select(_NOW)).scalar_one()
    recent = select(events.c.body).where(events.c.at > min(last_read, float(now)) - OVERLAP_S).order_by(events.c.at)
    return float(now), list(connection.scalars(recent))


def remove_older_than(connection: Connection, age_s: float) -> None:
    connection.execute(delete(events).where(events.c.at < _NOW - age_s))
