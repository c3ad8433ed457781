"""Moderation's rows: a case for each reported post, the reports behind it, the log, bans and blocks."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    delete,
    func,
    insert,
    select,
    true,
    update,
)

from closeup.domain import DAY, NotFound, new_id
from closeup.store.database import AnyRow, upsert
from closeup.store.notes import notes
from closeup.store.schema import metadata
from closeup.store.tables import answers, device_link, devices, followers, questions

PostKind = Literal["question", "answer", "note"]
CaseState = Literal["open", "hidden", "restored", "all"]

cases = Table(
    "cases",
    metadata,
    Column("id", Text, primary_key=True),  # of the post
    Column("kind", Text, nullable=False),
    Column("question", Text, ForeignKey("questions.id", ondelete="CASCADE"), index=True),
    device_link(primary_key=False),  # the author, until `linked_until`
    Column("linked_until", Double, nullable=False),
    Column("text", Text, nullable=False),  # as it was reported: its author can replace an answer
    Column("context", Text, nullable=False),
    Column("reports", Integer, nullable=False, default=0),
    Column("reasons", JSON, nullable=False, default=[]),
    Column("hidden", Boolean, nullable=False, default=False),
    Column("reviewed", Boolean, nullable=False, default=False),
    Column("created_at", Double, nullable=False, index=True),
    Index(None, "device"),
)

reports = Table(
    "reports",
    metadata,
    Column("post", Text, ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True),
    device_link(),
    Column("reason", Text, nullable=False),
    Column("created_at", Double, nullable=False, index=True),
    Index(None, "device"),
)

moderation_log = Table(
    "moderation_log",
    metadata,
    Column("id", Text, primary_key=True),
    Column("post", Text, ForeignKey("cases.id", ondelete="SET NULL"), index=True),
    Column("action", Text, nullable=False),
    Column("automatic", Boolean, nullable=False),
    Column("reason", Text, nullable=False),
    Column("created_at", Double, nullable=False, index=True),
)

# A row for each time that someone blocks, even the same author again: their export would otherwise show which posts
# have one author.
blocks = Table(
    "blocks",
    metadata,
    Column("id", Text, primary_key=True),
    device_link(primary_key=False),
    Column("blocked", Text, ForeignKey("devices.id", ondelete="SET NULL"), index=True),
    Column("kind", Text, nullable=False),  # of the post that was blocked
    Index(None, "device", "blocked"),
)


class Post(NamedTuple):
    kind: PostKind
    id: str
    question: str | None
    device: str | None  # None once the link has gone
    text: str
    context: str
    expires_at: float


def post(connection: Connection, kind: PostKind, id: str) -> Post:
    if kind == "note":
        if note := connection.execute(select(notes).where(notes.c.id == id)).first():
            return Post(kind, id, None, note.device, note.text, note.place_name, note.expires_at)
    elif kind == "question":
        if asked := connection.execute(select(questions).where(questions.c.id == id)).first():
            writer = connection.scalar(select(followers.c.device).where(followers.c.question == id, followers.c.wrote))
            text = " / ".join([asked.text, *asked.choices])
            return Post(kind, id, id, writer, text, asked.place_name or "", asked.expires_at)
    else:
        about = (questions.c.text.label("asks"), questions.c.choices, questions.c.expires_at)
        if row := connection.execute(select(answers, *about).join(questions).where(answers.c.id == id)).first():
            said = filter(None, ["" if row.choice is None else row.choices[row.choice], row.text])
            return Post(kind, id, row.question, row.device, ": ".join(said), row.asks, row.expires_at)
    raise NotFound(f"There is no {kind} with this id; it may have been replaced or removed.")


def open_case(connection: Connection, about: Post, linked_until: float, now: float) -> AnyRow:
    """The post's case, new or not, locked."""
    row = about._asdict() | {"linked_until": linked_until, "created_at": now}
    del row["expires_at"]
    connection.execute(upsert(connection, cases).on_conflict_do_nothing(), row)
    return get(connection, about.id)


def get(connection: Connection, id: str) -> AnyRow:
    if case := connection.execute(select(cases).where(cases.c.id == id).with_for_update(key_share=True)).first():
        return case
    raise NotFound("There is no case with this id; its author may have erased the post.")


def change(connection: Connection, id: str, **values: object) -> AnyRow:
    return connection.execute(update(cases).where(cases.c.id == id).values(values).returning(cases)).one()


def listed(connection: Connection, state: CaseState, limit: int) -> list[AnyRow]:
    """The open ones with the most reported first, the others newest first."""
    case = cases.c
    which = {"open": ~case.reviewed, "hidden": case.hidden, "restored": case.reviewed & ~case.hidden, "all": true()}
    order = [case.reports.desc()] if state == "open" else []
    chosen = select(cases).where(which[state]).order_by(*order, case.created_at.desc())
    return list(connection.execute(chosen.limit(limit)))


def add_report(connection: Connection, id: str, device: str, reason: str, now: float) -> bool:
    """Whether it is the device's first on this post."""
    adding = upsert(connection, reports).values(post=id, device=device, reason=reason, created_at=now)
    return connection.scalar(adding.on_conflict_do_nothing().returning(reports.c.post)) is not None


def reporting_sources(connection: Connection, id: str) -> int:
    sources = func.count(func.coalesce(devices.c.source, devices.c.id).distinct())
    return connection.execute(select(sources).join_from(reports, devices).where(reports.c.post == id)).scalar_one()


def log(connection: Connection, id: str | None, action: str, reason: str, now: float, automatic: bool = False) -> None:
    entry = {"id": new_id(), "post": id, "action": action, "automatic": automatic, "reason": reason, "created_at": now}
    connection.execute(insert(moderation_log), entry)


def logged(connection: Connection, limit: int) -> list[AnyRow]:
    entries = select(moderation_log, cases.c.kind, cases.c.text).outerjoin(cases)
    return list(connection.execute(entries.order_by(moderation_log.c.created_at.desc()).limit(limit)))


def ban(connection: Connection, device: str, reason: str, now: float) -> None:
    """Only the day is kept: the moment would tie the device to the post in the log for good."""
    unbanned = update(devices).where(devices.c.id == device, devices.c.banned_at.is_(None))
    connection.execute(unbanned.values(ban_id=new_id(), banned_at=now - now % DAY, ban_reason=reason))


def bans(connection: Connection) -> list[AnyRow]:
    banned = select(devices.c.ban_id, devices.c.banned_at, devices.c.ban_reason).where(devices.c.ban_id.is_not(None))
    return list(connection.execute(banned.order_by(devices.c.banned_at.desc(), devices.c.ban_id)))


def lift_ban(connection: Connection, id: str) -> None:
    lifting = update(devices).where(devices.c.ban_id == id).values(ban_id=None, banned_at=None, ban_reason=None)
    if not connection.execute(lifting).rowcount:
        raise NotFound("There is no ban with this id; list them with GET /v1/admin/bans.")


def block(connection: Connection, device: str, author: str | None, kind: PostKind) -> None:
    connection.execute(insert(blocks), {"id": new_id(), "device": device, "blocked": author, "kind": kind})


def unblock_all(connection: Connection, device: str) -> None:
    connection.execute(delete(blocks).where(blocks.c.device == device))


def blocking(connection: Connection, question: str, among: Collection[str]) -> set[str]:
    """Those of these devices that have blocked a question's writer for a question.

    Blocking an answer stops none: the questions that then stayed away would show where its author asks from.
    """
    writer = (followers.c.question == question, followers.c.wrote, followers.c.device == blocks.c.blocked)
    return set(
        connection.scalars(
            select(blocks.c.device).where(*writer, blocks.c.kind == "question", blocks.c.device.in_(among))
        )
    )


def cut_links(connection: Connection, reported_before: float, now: float) -> None:
    connection.execute(delete(reports).where(reports.c.created_at <= reported_before))
    connection.execute(
        update(cases).where(cases.c.device.is_not(None), cases.c.linked_until <= now).values(device=None)
    )
