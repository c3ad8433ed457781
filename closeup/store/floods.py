"""How much each source has lately posted in each district. A row names no device, so erasing one resets nothing."""

from sqlalchemy import Column, Connection, Double, Table, Text, case, delete

from closeup.store.database import upsert
from closeup.store.schema import metadata

floods = Table("floods", metadata, Column("id", Text, primary_key=True), Column("whole_at", Double, nullable=False))


def spend(connection: Connection, id: str, cost_s: float, now: float) -> float:
    """Take from an allowance that refills with time, and return the seconds until it is whole again."""
    later = case((floods.c.whole_at > now, floods.c.whole_at), else_=now) + cost_s
    spending = upsert(connection, floods).values(id=id, whole_at=now + cost_s)
    spent = spending.on_conflict_do_update(index_elements=["id"], set_={"whole_at": later}).returning(floods.c.whole_at)
    return float(connection.execute(spent).scalar_one()) - now


def remove_whole(connection: Connection, now: float) -> None:
    connection.execute(delete(floods).where(floods.c.whole_at < now))
