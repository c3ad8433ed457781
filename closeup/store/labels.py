"""The label game's needs, and the labels given for them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import JSON, Boolean, Column, Connection, Double, ForeignKey, Integer, Table, Text, func, select

from closeup.domain import NotFound
from closeup.store.archive import entries
from closeup.store.database import AnyRow, upsert
from closeup.store.schema import metadata

needs = Table(
    "label_needs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("text", Text, nullable=False),
    Column("aspects", JSON, nullable=False),
    Column("budget", Integer, nullable=False),
    Column("slope", Double, nullable=False),
    Column("intercept", Double, nullable=False),
    Column("created_at", Double, nullable=False),
)

labels = Table(
    "labels",
    metadata,
    Column("need", Text, ForeignKey("label_needs.id", ondelete="CASCADE"), primary_key=True),
    Column("entry", Text, ForeignKey("archive_entries.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("relevant", Boolean, nullable=False),
    Column("use", Text, nullable=False),
)


def save_need(connection: Connection, need: dict[str, Any]) -> None:
    connection.execute(upsert(connection, needs).on_conflict_do_update(index_elements=["id"], set_=need), need)


def need(connection: Connection, id: str, *, lock: bool = False) -> AnyRow:
    one = select(needs).where(needs.c.id == id)
    if (row := connection.execute(one.with_for_update() if lock else one).first()) is None:
        raise NotFound("There is no need with this id; GET /v1/admin/needs lists them.")
    return row


def all_needs(connection: Connection) -> Sequence[AnyRow]:
    """The newest first, each with the number of its labels and of the relevant ones."""
    counts = func.count(labels.c.entry).label("labels"), func.count().filter(labels.c.relevant).label("relevant")
    each = select(needs.c.id, needs.c.text, *counts).outerjoin(labels).group_by(needs.c.id)
    return connection.execute(each.order_by(needs.c.created_at.desc())).all()


def remove_need(connection: Connection, id: str) -> None:
    connection.execute(needs.delete().where(needs.c.id == need(connection, id).id))


def given(connection: Connection, need: str) -> Sequence[AnyRow]:
    """A need's labels, each with its entry's present key."""
    its = select(labels, entries.c.key).join(entries).where(labels.c.need == need)
    return connection.execute(its.order_by(labels.c.entry)).all()


def give(connection: Connection, need: str, entry: str, *, relevant: bool, use: str) -> None:
    """A correction keeps the label's use: one that was trained on cannot validate."""
    adding = upsert(connection, labels).on_conflict_do_update(
        index_elements=["need", "entry"], set_={"relevant": relevant}
    )
    connection.execute(adding, {"need": need, "entry": entry, "relevant": relevant, "use": use})


def take_back(connection: Connection, need: str, entry: str) -> None:
    connection.execute(labels.delete().where(labels.c.need == need, labels.c.entry == entry))
