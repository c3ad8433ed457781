"""Messages that wait to be delivered. A row says only who is to hear of what: the words are made when it is sent.

`due_at` is the one clock of a row. A claim moves it to the end of the lease, a failure to the next try, and a
delivery to the earliest time for more news of the same kind.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    Double,
    Index,
    Integer,
    Table,
    Text,
    bindparam,
    delete,
    select,
    update,
)

from closeup.domain import new_id
from closeup.store.database import upsert
from closeup.store.prepared import Prepared
from closeup.store.recipients import Channel, Recipient
from closeup.store.schema import metadata
from closeup.store.tables import device_link, devices, question_link

News = Literal["invitation", "withdrawn", "answer"]

outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    question_link(primary_key=False),
    device_link(primary_key=False),
    Column("news", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("lane", Text, nullable=False),
    Column("edition", Integer, nullable=False, default=1),  # counts the pieces of news that the row has stood for
    Column("pending", Boolean, nullable=False, default=True),
    Column("tries", Integer, nullable=False, default=0),
    Column("due_at", Double, nullable=False),
    Column("expires_at", Double, nullable=False, index=True),
    Index(None, "question", "device", "news", "target", unique=True),
    Index(None, "device"),
    Index(None, "pending", "due_at"),
)

_DUE = Prepared(
    select(outbox.c.id, outbox.c.lane)
    .where(outbox.c.pending, outbox.c.due_at <= bindparam("now"), outbox.c.expires_at > bindparam("now"))
    .where(outbox.c.lane.not_in(bindparam("full", expanding=True)))
    .order_by(outbox.c.due_at)
    .limit(bindparam("most"))
)


class Message(NamedTuple):
    id: str
    question: str
    device: str
    news: News
    channel: Channel
    target: str
    lane: str
    edition: int
    tries: int
    due_at: float
    expires_at: float


def add(
    connection: Connection, question: str, news: News, to: Sequence[Recipient], now: float, expires_at: float
) -> None:
    """News that is still waiting for someone is not queued twice."""
    if not to:
        return
    # Held until the commit, or a device erased just now would fail someone else's request.
    present = select(devices.c.id).where(devices.c.id.in_({recipient.device for recipient in to}))
    held = set(connection.scalars(present.with_for_update(read=True, key_share=True)))
    shared = {"question": question, "news": news, "due_at": now, "expires_at": expires_at}
    if rows := [shared | recipient._asdict() | {"id": new_id()} for recipient in to if recipient.device in held]:
        renewed = {"edition": outbox.c.edition + 1, "pending": True, "expires_at": expires_at}
        same = ["question", "device", "news", "target"]
        connection.execute(upsert(connection, outbox).on_conflict_do_update(index_elements=same, set_=renewed), rows)


def cancel(connection: Connection, question: str, news: News, to: Collection[str]) -> None:
    connection.execute(
        delete(outbox).where(outbox.c.question == question, outbox.c.device.in_(to), outbox.c.news == news)
    )


def due(connection: Connection, now: float, limit: int, busy: Counter[str], lane_width: int) -> list[str]:
    """The ids of those that have waited longest, as far as their lanes have room beside what is `busy`."""
    busy, ids = busy.copy(), list[str]()
    full = [lane for lane, count in busy.items() if count >= lane_width]
    for id, lane in _DUE.all(connection, {"now": now, "full": full, "most": limit}):
        busy[lane] += 1
        if busy[lane] <= lane_width:
            ids.append(id)
    return ids


def claim(connection: Connection, ids: Collection[str], now: float, until: float) -> list[Message]:
    """Those of them that no other process has claimed meanwhile."""
    free = update(outbox).where(outbox.c.id.in_(ids), outbox.c.pending, outbox.c.due_at <= now)
    leasing = free.values(due_at=until, tries=outbox.c.tries + 1)
    return [Message(*row) for row in connection.execute(leasing.returning(*outbox.c[Message._fields]))]


def postpone(connection: Connection, message: Message, until: float) -> None:
    leased = update(outbox).where(outbox.c.id == message.id, outbox.c.due_at == message.due_at)
    connection.execute(leased.values(due_at=until))


def finish(connection: Connection, message: Message, quiet_until: float) -> None:
    """The row stays pending if more news came while it was on its way."""
    leased = update(outbox).where(outbox.c.id == message.id, outbox.c.due_at == message.due_at)
    connection.execute(leased.values(due_at=quiet_until, tries=0, pending=outbox.c.edition != message.edition))


def remove_expired(connection: Connection, now: float) -> None:
    connection.execute(delete(outbox).where(outbox.c.expires_at <= now))
