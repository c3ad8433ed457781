"""Questions, and who follows them."""

from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select, update

from closeup.domain import NotFound, Question, Site
from closeup.store import answers, invitations
from closeup.store.database import upsert
from closeup.store.tables import followers, questions, spots

_CHANGING = ("wanted_at", "expires_at", "closed", "reach", "version", "revision", "tally")
_FIXED = ("id", "spot", "text", "kind", "choices", "fresh_s", "created_at")

_ONE = select(questions).where(questions.c.id == bindparam("id"))
_LOCK = _ONE.with_for_update(key_share=True)
_SAVE = (
    update(questions)
    .where(questions.c.id == bindparam("key"))
    .values(
        invited=questions.c.invited + bindparam("newly_invited"),
        first_answer_at=func.coalesce(
            questions.c.first_answer_at, bindparam("answered_at", type_=questions.c.first_answer_at.type)
        ),
    )
)
_OPEN_AT = select(questions).where(~questions.c.closed, questions.c.spot == bindparam("spot"))
_ASKED = select(followers.c.asked).where(
    followers.c.question == bindparam("question"), followers.c.device == bindparam("device")
)
_TO_NOTIFY = select(followers.c.device).where(followers.c.question == bindparam("question"), followers.c.notify)


def get(connection: Connection, id: str, *, lock: bool = False) -> Question:
    """With `lock`, nobody else changes the question until this transaction ends."""
    row = connection.execute(_LOCK if lock else _ONE, {"id": id}).first()
    if row is None:
        raise NotFound("There is no question with this id; check the link.")
    return replace(_bare(row), answers=answers.newest(connection, id), invitations=invitations.standing(connection, id))


def add(connection: Connection, question: Question) -> None:
    fields = {name: getattr(question, name) for name in _FIXED + _CHANGING}
    connection.execute(insert(questions), fields | asdict(question.site))


def save(connection: Connection, question: Question, *, shows: bool, newly_invited: int = 0) -> Question:
    """Write back a locked question. `shows` says whether users can see the change."""
    question = replace(question, revision=question.revision + 1, version=question.version + shows)
    fields = {name: getattr(question, name) for name in _CHANGING}
    answered_at = question.answers[0].created_at if question.answers else None
    connection.execute(_SAVE, fields | {"key": question.id, "newly_invited": newly_invited, "answered_at": answered_at})
    return question


def remove(connection: Connection, id: str) -> None:
    connection.execute(delete(questions).where(questions.c.id == id))


def lock_spot(connection: Connection, spot: str, now: float) -> list[Question]:
    """Keep other askers away from a spot until this transaction ends, and return its open questions, unanswered."""
    locking = upsert(connection, spots).on_conflict_do_update(["id"], set_={"locked_at": now})
    connection.execute(locking, {"id": spot, "locked_at": now})
    return [_bare(row) for row in connection.execute(_OPEN_AT, {"spot": spot})]


def current_revisions(connection: Connection, expired_after: float) -> dict[str, int]:
    """The revision of each question that is not yet closed, or closed lately."""
    ids = select(questions.c.id, questions.c.revision)
    current = ids.where(~questions.c.closed).union(ids.where(questions.c.expires_at > expired_after))
    return {id: revision for id, revision in connection.execute(current)}


def follow(connection: Connection, question: str, device: str, **flags: bool) -> None:
    """Set some of `asked`, `following` and `notify`."""
    row = {"question": question, "device": device, "asked": False, "following": False} | flags
    connection.execute(upsert(connection, followers).on_conflict_do_update(["question", "device"], set_=flags), row)


def unfollow(connection: Connection, question: str, device: str) -> None:
    """The row stays, since whoever asked a question may still not answer it."""
    theirs = update(followers).where(followers.c.question == question, followers.c.device == device)
    connection.execute(theirs.values(following=False, notify=False))


def has_asked(connection: Connection, question: str, device: str) -> bool:
    return bool(connection.scalar(_ASKED, {"question": question, "device": device}))


def askers(connection: Connection, question: str) -> set[str]:
    return set(
        connection.scalars(select(followers.c.device).where(followers.c.question == question, followers.c.asked))
    )


def to_notify(connection: Connection, question: str) -> list[str]:
    return list(connection.scalars(_TO_NOTIFY, {"question": question}))


def followed_by(connection: Connection, device: str, limit: int) -> list[str]:
    """Those that close last come first."""
    theirs = select(questions.c.id).join(followers).where(followers.c.device == device, followers.c.following)
    return list(connection.scalars(theirs.order_by(questions.c.expires_at.desc()).limit(limit)))


def asked_by(connection: Connection, device: str) -> list[str]:
    return list(connection.scalars(select(followers.c.question).where(followers.c.device == device, followers.c.asked)))


def _bare(row: Row[Any]) -> Question:
    columns = row._mapping
    fields = {name: columns[name] for name in _FIXED + _CHANGING}
    site = Site(*(columns[name] for name in Site.__struct_fields__))
    return Question(**fields | {"site": site, "choices": tuple(row.choices), "tally": tuple(row.tally)})
