"""The archive's tables. What it holds of a question that was asked here goes when that question does."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Connection,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    bindparam,
    delete,
    exists,
    func,
    select,
    update,
)

from closeup.store.database import AnyRow, upsert
from closeup.store.schema import metadata
from closeup.store.tables import answers, question_link, questions

KEY_BITS = 62
# Keys are random, so equal ranges of them hold equal shares: 400 entries each in an archive of 100,000.
SHELVES = 256
KEYS_A_SHELF = (1 << KEY_BITS) // SHELVES
_DIGEST_MODULUS = 1 << 31

# What can be found: each imported question, and the latest answered question of each topic that was asked here.
entries = Table(
    "archive_entries",
    metadata,
    Column("id", Text, primary_key=True),
    Column("key", BigInteger, nullable=False, unique=True),  # new with every change, which is how indexes learn of it
    Column("source", Text, index=True),
    Column("question", Text, ForeignKey("questions.id", ondelete="CASCADE"), index=True),
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False, default=""),
    Column("answers", JSON, nullable=False, default=[]),  # of an import; others are read from their own table
    Column("url", Text),
    Column("place_id", Text),
    Column("place_name", Text),
    Column("at", Double),
    # Worked out by whichever process meets the entry first, since it takes a hundred times longer than indexing.
    Column("vector", LargeBinary),
    Column("encoder", Text),
)

# Every closed question that has been looked at. A topic is one thing asked at one spot, in whatever words.
filings = Table(
    "archive_filings",
    metadata,
    question_link(),
    Column("version", Integer, nullable=False),
    Column("topic", Text),  # null where there is nothing to show
    Column("place_id", Text),
    Column("at", Double),
    Column("choice", Integer),  # the verdict, if people on site gave it
    Column("lots", Integer),  # see `archive.usual.lots_of`
    Index(None, "topic", "at"),
    Index(None, "place_id", "at"),
)

_SHOWN = select(*(column for column in entries.c if column.name not in ("vector", "encoder"))).where(
    entries.c.id.in_(bindparam("ids", expanding=True))
)
_STALE = (
    select(questions.c.id)
    .outerjoin(filings)
    .where(questions.c.closed, filings.c.version.is_distinct_from(questions.c.version))
)


def save_entries(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    """Add or replace. Rows name the same columns."""
    if keyed := [{"vector": None, "encoder": None, **row, "key": secrets.randbits(KEY_BITS)} for row in rows]:
        adding = upsert(connection, entries)
        changes = {name: adding.excluded[name] for name in keyed[0] if name != "id"}
        connection.execute(adding.on_conflict_do_update(index_elements=["id"], set_=changes), keyed)


def remove_entries(connection: Connection, ids: Sequence[str]) -> None:
    connection.execute(delete(entries).where(entries.c.id.in_(ids)))


def by_id(connection: Connection, ids: Sequence[str]) -> dict[str, AnyRow]:
    return {row.id: row for row in connection.execute(_SHOWN, {"ids": ids})}


def ids_from(connection: Connection, source: str) -> list[str]:
    return list(connection.scalars(select(entries.c.id).where(entries.c.source == source)))


def counts(connection: Connection) -> dict[str | None, int]:
    """By source; None stands for the questions that were asked here."""
    each = select(entries.c.source, func.count()).group_by(entries.c.source).order_by(func.count().desc())
    return dict(connection.execute(each).all())


def digests(connection: Connection) -> dict[int, int]:
    """For each shelf in use, a number that changes when its entries do."""
    shelves = select((entries.c.key // KEYS_A_SHELF).label("shelf"), entries.c.key).subquery()
    sums = select(shelves.c.shelf, func.sum(shelves.c.key % _DIGEST_MODULUS)).group_by(shelves.c.shelf)
    return {shelf: int(digest) for shelf, digest in connection.execute(sums)}


def digest(connection: Connection) -> int:
    """The sum of `digests`, in a tenth of their time."""
    return int(connection.scalar(select(func.sum(entries.c.key % _DIGEST_MODULUS))) or 0)


def digest_of(keys: set[int]) -> int:
    return sum(key % _DIGEST_MODULUS for key in keys)


def keys_on(connection: Connection, shelf: int) -> set[int]:
    on_it = entries.c.key.between(shelf * KEYS_A_SHELF, (shelf + 1) * KEYS_A_SHELF - 1)
    return set(connection.scalars(select(entries.c.key).where(on_it)).all())


def by_key(connection: Connection, keys: Sequence[int]) -> Sequence[AnyRow]:
    return connection.execute(select(entries).where(entries.c.key.in_(keys))).all()


def written_answers(connection: Connection, ids: Sequence[str]) -> dict[str, list[str]]:
    """To these questions, the newest first."""
    found = defaultdict(list)
    written = select(answers.c.question, answers.c.text).where(
        answers.c.question.in_(ids), answers.c.text.is_not(None), ~answers.c.hidden
    )
    for question, text in connection.execute(written.order_by(answers.c.created_at.desc())) if ids else ():
        found[question].append(text)
    return found


def save_vectors(connection: Connection, vectors: dict[int, bytes], encoder: str) -> None:
    each = update(entries).where(entries.c.key == bindparam("its_key")).values(encoder=encoder)
    connection.execute(each, [{"its_key": key, "vector": vector} for key, vector in sorted(vectors.items())])


def unfiled(connection: Connection) -> list[str]:
    """The closed questions that are new to the archive, or have changed."""
    return list(connection.scalars(_STALE))


def vacant_topics(connection: Connection) -> list[str]:
    """Those whose latest question has been erased, and which have earlier ones."""
    vacant = filings.c.topic.is_not(None), ~exists().where(entries.c.id == filings.c.topic)
    return list(connection.scalars(select(filings.c.topic).distinct().where(*vacant)))


def filing_of(connection: Connection, question: str) -> AnyRow | None:
    return connection.execute(select(filings).where(filings.c.question == question)).first()


def version_of(connection: Connection, question: str) -> int | None:
    """Of a closed question, which cannot be erased until this transaction ends."""
    closed = select(questions.c.version).where(questions.c.id == question, questions.c.closed)
    return next(iter(connection.scalars(closed.with_for_update(key_share=True)).all()), None)


def file(connection: Connection, question: str, version: int, **facts: object) -> None:
    row = dict.fromkeys(filings.c.keys()) | {"question": question, "version": version} | facts
    connection.execute(upsert(connection, filings).on_conflict_do_update(index_elements=["question"], set_=row), row)


def latest_of(connection: Connection, topic: str) -> AnyRow | None:
    columns = filings.c.question, filings.c.at, questions.c.text, questions.c.place_id, questions.c.place_name
    on_it = select(*columns).select_from(filings.join(questions)).where(filings.c.topic == topic)
    return connection.execute(on_it.order_by(filings.c.at.desc()).limit(1)).first()


def authors(connection: Connection, ids: Sequence[str]) -> list[str]:
    """The devices that gave these answers, as long as the links last."""
    return list(
        connection.scalars(select(answers.c.device).where(answers.c.id.in_(ids), answers.c.device.is_not(None)))
    )


def reports(connection: Connection, place_id: str, since: float, most: int) -> list[tuple[str, float, int, int]]:
    """The topic, time, choice and lots of the latest verdicts at a place."""
    wanted = filings.c.place_id == place_id, filings.c.at >= since, filings.c.choice.is_not(None)
    there = select(filings.c.topic, filings.c.at, filings.c.choice, filings.c.lots).where(*wanted)
    return [tuple(row) for row in connection.execute(there.order_by(filings.c.at.desc()).limit(most)).all()]
