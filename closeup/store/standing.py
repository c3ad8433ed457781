"""A device's record and rewards, and what its answers and its askers' feedback add to them."""

from sqlalchemy import Connection, bindparam, case, exists, func, select, update

from closeup.domain import Site
from closeup.store.cases import blocks
from closeup.store.database import AnyRow
from closeup.store.prepared import Prepared
from closeup.store.tables import answers, devices, followers, questions

_THIS = (followers.c.question == bindparam("question")) & (followers.c.device == devices.c.id)
_PEER = devices.alias("peer")
_COHORT = (
    select(answers.c.cohort)
    .join(_PEER, _PEER.c.id == answers.c.device)
    .where(answers.c.question == bindparam("question"), _PEER.c.source == devices.c.source)
    .limit(1)
)
_BLOCKED = exists().where(
    followers.c.question == bindparam("question"),
    followers.c.wrote,
    blocks.c.device == followers.c.device,
    blocks.c.blocked == devices.c.id,
)
# One statement, since every answer runs it.
_AUTHOR = Prepared(
    select(
        devices.c.source,
        devices.c.record,
        devices.c.banned_at,
        exists().where(_THIS, followers.c.asked).label("asked"),
        exists().where(answers.c.question == bindparam("question"), answers.c.device == devices.c.id).label("answered"),
        case((devices.c.source.is_not(None), _COHORT.scalar_subquery())).label("cohort"),
        _BLOCKED.label("blocked"),
    ).where(devices.c.id == bindparam("device"))
)
_LAST_ON_SITE = Prepared(
    select(answers.c.created_at, questions.c.lat, questions.c.lon, questions.c.extent_m)
    .join(questions)
    .where(answers.c.device == bindparam("device"), answers.c.basis.is_not(None))
    .order_by(answers.c.created_at.desc())
    .limit(1)
)
# Someone with no source of their own, such as a service key's user, is their own.
SOURCE = func.coalesce(devices.c.source, devices.c.id).label("source")


def author(connection: Connection, device: str, question: str) -> AnyRow | None:
    """A device's source, record and ban, and how it stands to a question."""
    return _AUTHOR.first(connection, {"device": device, "question": question})


def last_on_site(connection: Connection, device: str) -> tuple[Site, float] | None:
    row = _LAST_ON_SITE.first(connection, {"device": device})
    return (Site(row.lat, row.lon, row.extent_m), row.created_at) if row else None


def locked_record(connection: Connection, device: str) -> object:
    return connection.scalar(select(devices.c.record).where(devices.c.id == device).with_for_update(key_share=True))


def credit(connection: Connection, device: str, record: object = None, **gains: int) -> None:
    """Add to `points`, `thanked` or `helped`, and perhaps replace the record."""
    values: dict[str, object] = {name: devices.c[name] + gain for name, gain in gains.items()}
    theirs = update(devices).where(devices.c.id == device)
    connection.execute(theirs.values(values if record is None else values | {"record": record}))


def written_since(connection: Connection, device: str, since: float) -> list[float]:
    """When a device put its new questions, the oldest first."""
    theirs = select(questions.c.created_at).join(followers).where(followers.c.device == device, followers.c.wrote)
    return list(connection.scalars(theirs.where(questions.c.created_at > since).order_by(questions.c.created_at)))


def answered_since(connection: Connection, device: str, since: float) -> int:
    on_site = (answers.c.device == device, answers.c.basis.is_not(None), ~answers.c.hidden)
    return connection.execute(select(func.count()).where(*on_site, answers.c.created_at > since)).scalar_one()


def own_answers(connection: Connection, device: str, limit: int) -> list[AnyRow]:
    """The latest first, each with its `readers`: the others who asked, follow or were helped by its question."""
    readers = select(func.count()).where(followers.c.question == answers.c.question, followers.c.device != device)
    pending = (~questions.c.closed | questions.c.ungraded).label("pending")
    listed = select(answers, readers.scalar_subquery().label("readers"), pending).join(questions)
    theirs = listed.where(answers.c.device == device, ~answers.c.hidden, ~questions.c.hidden)
    return list(connection.execute(theirs.order_by(answers.c.created_at.desc()).limit(limit)))


def ungraded(connection: Connection, limit: int) -> list[str]:
    return list(connection.scalars(select(questions.c.id).where(questions.c.ungraded).limit(limit)))


def mark_ungraded(connection: Connection, question: str) -> None:
    """An open question needs no mark: it gets one when it closes."""
    connection.execute(update(questions).where(questions.c.id == question, questions.c.closed).values(ungraded=True))


def claim_ungraded(connection: Connection, question: str) -> AnyRow | None:
    """Lock a question for grading, unless another node has graded it meanwhile."""
    claim = update(questions).where(questions.c.id == question, questions.c.ungraded).values(ungraded=False)
    return connection.execute(claim.returning(questions)).first()


def first_on_site(connection: Connection, question: str, limit: int) -> list[AnyRow]:
    """The oldest first, hidden ones too, each with its author's `source`."""
    linked = select(answers, SOURCE).join(devices).where(answers.c.question == question, answers.c.basis.is_not(None))
    return list(connection.execute(linked.order_by(answers.c.created_at).limit(limit)))


def readers(connection: Connection, question: str) -> list[AnyRow]:
    return list(connection.execute(select(followers, SOURCE).join(devices).where(followers.c.question == question)))


def reader(connection: Connection, question: str, device: str) -> AnyRow | None:
    theirs = select(followers, SOURCE).join(devices).where(followers.c.question == question, devices.c.id == device)
    return connection.execute(theirs).first()


def answer_with_source(connection: Connection, question: str, id: str) -> AnyRow | None:
    found = select(answers, SOURCE).outerjoin(devices).where(answers.c.question == question, answers.c.id == id)
    return connection.execute(found.where(~answers.c.hidden)).first()
