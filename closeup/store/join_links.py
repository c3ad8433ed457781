"""Join links. Nothing records which device came by which."""

from sqlalchemy import Column, Connection, Double, Integer, Table, Text, delete, insert, or_, select, update

from closeup.domain import NotFound, new_id
from closeup.store.database import AnyRow
from closeup.store.schema import metadata

join_links = Table(
    "join_links",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("digest", Text, nullable=False, unique=True),
    Column("uses", Integer, nullable=False, default=0),
    Column("most_uses", Integer),
    Column("expires_at", Double),
)


def add(connection: Connection, name: str, digest: str, most_uses: int | None, expires_at: float | None) -> AnyRow:
    row = {"id": new_id(), "name": name, "digest": digest, "most_uses": most_uses, "expires_at": expires_at}
    return connection.execute(insert(join_links).returning(join_links), row).one()


def use(connection: Connection, digest: str, now: float) -> bool:
    link = join_links.c
    valid = update(join_links).where(
        link.digest == digest,
        or_(link.most_uses.is_(None), link.uses < link.most_uses),
        or_(link.expires_at.is_(None), link.expires_at > now),
    )
    return bool(connection.execute(valid.values(uses=link.uses + 1)).rowcount)


def every(connection: Connection) -> list[AnyRow]:
    return list(connection.execute(select(join_links).order_by(join_links.c.name, join_links.c.id)))


def remove(connection: Connection, id: str) -> None:
    if not connection.execute(delete(join_links).where(join_links.c.id == id)).rowcount:
        raise NotFound("There is no join link with this id; list them with GET /v1/admin/join-links.")
