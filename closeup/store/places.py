"""Places as their sources gave them, and the operator's edits.

An import writes its rows under a source that has no name yet, a few at a time, and nothing reads them. One small
transaction then hands it the name. So an import is all or nothing without ever holding the database for long.
"""

from collections.abc import Collection, Sequence

import msgspec
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    Integer,
    Table,
    Text,
    delete,
    func,
    insert,
    select,
    update,
)
from sqlalchemy.exc import IntegrityError

from closeup.domain import Conflict
from closeup.store.database import insert_all, upsert
from closeup.store.schema import metadata


class Record(msgspec.Struct, array_like=True, gc=False):
    """What one source says of one place. Text that it does not give is empty."""

    name: str
    lat: float
    lon: float
    category: str = ""
    address: str = ""
    other_names: str = ""  # one a line
    building: str = ""
    floor: str = ""
    extent_m: float = 0.0  # as measured from a shape; 0 for a point
    fame: float = 0.0  # from 0 to 1: signs that it is well known, such as an encyclopedia's article
    origin: str = ""  # who surveyed it, where one file gathers the records of several
    key: str = ""  # the source's own id
    id: str = ""


class Source(msgspec.Struct, frozen=True):
    id: int
    name: str
    attribution: str
    count: int
    created_at: float
    updated_at: float


def _record_columns() -> list[Column[str] | Column[float]]:
    return [
        Column(field.name, Text, nullable=False) if field.type is str else Column(field.name, Double, nullable=False)
        for field in msgspec.structs.fields(Record)
    ]


sources = Table(
    "place_sources",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("name", Text, unique=True),  # null while its rows are being written, and once it is replaced
    Column("attribution", Text, nullable=False),
    Column("count", Integer, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
)
records = Table(
    "place_records",
    metadata,
    Column("source", BigInteger, primary_key=True, autoincrement=False),
    Column("number", Integer, primary_key=True, autoincrement=False),
    *_record_columns(),
)
edits = Table(
    "place_edits",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("lat", Double, nullable=False),
    Column("lon", Double, nullable=False),
    Column("category", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("building", Text, nullable=False),
    Column("floor", Text, nullable=False),
    Column("extent_m", Double, nullable=False),
    Column("removed", Boolean, nullable=False),
    Column("version", Integer, nullable=False),
)


class Edit(msgspec.Struct, frozen=True):
    """A place that the operator added, corrected or removed. It outranks every source."""

    id: str
    name: str
    lat: float
    lon: float
    category: str = ""
    address: str = ""
    building: str = ""
    floor: str = ""
    extent_m: float = 0.0  # 0 leaves it to the category
    removed: bool = False
    version: int = 0  # how often it has been saved


def list_sources(connection: Connection) -> list[Source]:
    """The sources in use, oldest first."""
    named = select(sources).where(sources.c.name.is_not(None)).order_by(sources.c.created_at, sources.c.name)
    return [Source(*row) for row in connection.execute(named)]


def read_records(connection: Connection, source: int, start: int, count: int) -> list[Record]:
    wanted = select(*(records.c[name] for name in Record.__struct_fields__)).where(
        records.c.source == source, records.c.number.between(start, start + count - 1)
    )
    return [Record(*row) for row in connection.execute(wanted.order_by(records.c.number)).all()]


def begin_source(connection: Connection, source: int, now: float) -> None:
    connection.execute(insert(sources).values(id=source, attribution="", count=0, created_at=now, updated_at=now))


def add_records(connection: Connection, source: int, start: int, batch: Sequence[Record], now: float) -> None:
    touch = update(sources).where(sources.c.id == source, sources.c.count == start)
    if not connection.execute(touch.values(count=start + len(batch), updated_at=now)).rowcount:
        raise Conflict("The import stood still for so long that it was cleared away; run it again.")
    rows = [(source, number, *msgspec.structs.astuple(record)) for number, record in enumerate(batch, start)]
    insert_all(connection, records, rows)


def switch_sources(connection: Connection, retired: Sequence[Source], published: Sequence[Source]) -> None:
    """Retire some sources and name others, provided that nobody else has touched them meanwhile."""
    overtaken = Conflict("Another command changed the same source meanwhile; run this one again.")
    for source in retired:
        retire = update(sources).where(sources.c.id == source.id, sources.c.name == source.name)
        if not connection.execute(retire.values(name=None, updated_at=0)).rowcount:
            raise overtaken
    for source in published:
        publish = update(sources).where(sources.c.id == source.id, sources.c.count == source.count)
        try:
            if not connection.execute(publish.values(msgspec.structs.asdict(source))).rowcount:
                raise overtaken
        except IntegrityError:
            raise overtaken from None


def abandon_sources(connection: Connection, unfinished: Sequence[int]) -> None:
    connection.execute(
        update(sources).where(sources.c.id.in_(unfinished), sources.c.name.is_(None)).values(updated_at=0)
    )


def sweep(connection: Connection, before: float, most: int) -> bool:
    """Delete some rows of a nameless source last touched before a time. False once there is none."""
    unused = select(sources.c.id, sources.c.count).where(sources.c.name.is_(None), sources.c.updated_at < before)
    if not (found := connection.execute(unused.limit(1).with_for_update()).first()):
        return False
    source, left = found[0], max(found[1] - most, 0)
    connection.execute(delete(records).where(records.c.source == source, records.c.number >= left))
    shrink = update(sources).values(count=left) if left else delete(sources)
    connection.execute(shrink.where(sources.c.id == source))
    return True


def edits_version(connection: Connection) -> int:
    """A number that grows with every edit, since edits are overwritten but never deleted."""
    return connection.scalar(select(func.sum(edits.c.version))) or 0


def list_edits(connection: Connection, ids: Collection[str] | None = None) -> list[Edit]:
    everything = select(*(edits.c[name] for name in Edit.__struct_fields__)).order_by(edits.c.id)
    return [
        Edit(*row) for row in connection.execute(everything if ids is None else everything.where(edits.c.id.in_(ids)))
    ]


def save_edit(connection: Connection, edit: Edit) -> None:
    values = msgspec.structs.asdict(edit)
    statement = upsert(connection, edits).values(values | {"version": 1})
    connection.execute(
        statement.on_conflict_do_update(index_elements=["id"], set_=values | {"version": edits.c.version + 1})
    )
