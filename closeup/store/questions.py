"""Questions, and who follows them."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from closeup.domain import DAY, NotFound, Question, Site
from closeup.store import answers, invitations
from closeup.store.database import AnyRow, in_batches, upsert
from closeup.store.prepared import Prepared
from closeup.store.tables import followers, questions, spots
from closeup.store.tables import invitations as invitation_table

_COUNTS = ("version", "revision", "tally")
_CHANGING = ("wanted_at", "expires_at", "closed", "hidden", "reach", *_COUNTS)
_FIXED = ("id", "spot", "text", "kind", "choices", "fresh_s", "created_at")

_ONE = select(questions).where(questions.c.id == bindparam("id"))
_LOCK = _ONE.with_for_update(key_share=True)
_LOCK_REVISION = Prepared(_LOCK.with_only_columns(questions.c.revision))
_UPDATE = (
    update(questions)
    .where(questions.c.id == bindparam("key"))
    .values(
        invited=questions.c.invited + bindparam("newly_invited"),
        first_answer_at=func.coalesce(
            questions.c.first_answer_at, bindparam("answered_at", type_=questions.c.first_answer_at.type)
        ),
    )
)
_SAVE, _SAVE_COUNTS = Prepared(_UPDATE), Prepared(_UPDATE)  # each sets the columns that it is given
_OPEN_AT = select(questions).where(~questions.c.closed, questions.c.spot == bindparam("spot"))


def get(connection: Connection, id: str, *, lock: bool = False, even_hidden: bool = False) -> Question:
    """With `lock`, nobody else changes the question until this transaction ends."""
    row = connection.execute(_LOCK if lock else _ONE, {"id": id}).first()
    if row is None or (row.hidden and not even_hidden):
        raise NotFound("There is no question with this id; check the link.")
    return replace(_bare(row), answers=answers.newest(connection, id), invitations=invitations.standing(connection, id))


def lock(connection: Connection, id: str, known: Question | None) -> Question:
    """As `get` with a lock, but without reading it all again where `known` is still the latest."""
    if known and not known.hidden and _LOCK_REVISION.first(connection, {"id": id}) == (known.revision,):
        return known
    return get(connection, id, lock=True)


def get_many(connection: Connection, ids: Sequence[str], *, even_hidden: bool = False) -> list[Question]:
    """Those that exist, in the order given."""
    found = {}
    for batch in in_batches(ids):
        newest, standing = answers.newest_of(connection, batch), invitations.standing_of(connection, batch)
        for row in connection.execute(select(questions).where(questions.c.id.in_(batch))):
            found[row.id] = replace(_bare(row), answers=tuple(newest[row.id]), invitations=tuple(standing[row.id]))
    return [found[id] for id in ids if id in found and (even_hidden or not found[id].hidden)]


def add(connection: Connection, question: Question) -> None:
    fields = {name: getattr(question, name) for name in _FIXED + _CHANGING}
    connection.execute(insert(questions), fields | asdict(question.site))


def save(
    connection: Connection, question: Question, *, shows: bool, newly_invited: int = 0, only_answers: bool = False
) -> Question:
    """Write back a locked question. `shows` says whether users can see the change.

    With `only_answers`, the columns that an answer leaves alone are not set, which spares their four indexes.
    """
    question = replace(question, revision=question.revision + 1, version=question.version + shows)
    fields = {name: getattr(question, name) for name in (_COUNTS if only_answers else _CHANGING)}
    if not only_answers:
        fields["ungraded"] = question.closed and bool(question.answers)
    answered_at = question.answers[0].created_at if question.answers else None
    (_SAVE_COUNTS if only_answers else _SAVE).all(
        connection, fields | {"key": question.id, "newly_invited": newly_invited, "answered_at": answered_at}
    )
    return question


def set_truth(connection: Connection, id: str, truth: int) -> None:
    connection.execute(update(questions).where(questions.c.id == id).values(truth=truth))


def remove(connection: Connection, question: Question) -> None:
    """Delete a question with all that hangs on it, except its invitations, which count against people's budgets.

    Those stay for the usual day, on a blank and hidden question.
    """
    of_question = select(invitation_table).where(invitation_table.c.question == question.id)
    sent = [dict(row) for row in connection.execute(of_question).mappings()]
    connection.execute(delete(questions).where(questions.c.id == question.id))
    if sent:
        blank = replace(question, spot="", site=Site(0, 0, 0), text="", choices=(), tally=(), created_at=0, wanted_at=0)
        add(connection, replace(blank, closed=True, hidden=True))
        connection.execute(insert(invitation_table), sent)


def lock_spot(connection: Connection, spot: str, now: float) -> list[Question]:
    """Keep other askers away from a spot until this transaction ends, and return its open questions, unanswered."""
    locking = upsert(connection, spots).on_conflict_do_update(index_elements=["id"], set_={"locked_at": now})
    connection.execute(locking, {"id": spot, "locked_at": now})
    return [_bare(row) for row in connection.execute(_OPEN_AT, {"spot": spot})]


def open_revisions(connection: Connection, also: Collection[str]) -> dict[str, int]:
    """The revision of each question that is not closed, and of those among `also` that still exist."""
    revisions = select(questions.c.id, questions.c.revision).where(~questions.c.hidden)
    found = dict(connection.execute(revisions.where(~questions.c.closed)).all())
    for ids in in_batches([id for id in also if id not in found]):
        found |= dict(connection.execute(revisions.where(questions.c.id.in_(ids))).all())
    return found


def lately_answered(connection: Connection, now: float) -> list[str]:
    """The closed questions whose answers may still be fresh."""
    lately = select(questions.c.id).where(questions.c.expires_at > now - DAY, questions.c.closed)
    fresh = (questions.c.first_answer_at.is_not(None), questions.c.expires_at + questions.c.fresh_s > now)
    return list(connection.scalars(lately.where(*fresh)))


def link(connection: Connection, question: str, device: str, **flags: object) -> None:
    """Link a device to a question, and set some columns of that link."""
    key = {"question": question, "device": device}
    linking = upsert(connection, followers).on_conflict_do_update(index_elements=list(key), set_=key | flags)
    connection.execute(linking, key | {"asked": False, "following": False} | flags)


def unfollow(connection: Connection, question: str, device: str) -> None:
    """The row stays, since whoever asked a question may still not answer it."""
    theirs = update(followers).where(followers.c.question == question, followers.c.device == device)
    connection.execute(theirs.values(following=False, notify=False))


def askers(connection: Connection, question: str) -> set[str]:
    return set(
        connection.scalars(select(followers.c.device).where(followers.c.question == question, followers.c.asked))
    )


def followed_by(connection: Connection, device: str, limit: int) -> list[str]:
    """Those that close last come first."""
    theirs = select(questions.c.id).join(followers).where(followers.c.device == device, followers.c.following)
    return list(connection.scalars(theirs.order_by(questions.c.expires_at.desc()).limit(limit)))


def asked_by(connection: Connection, device: str) -> list[str]:
    return list(connection.scalars(select(followers.c.question).where(followers.c.device == device, followers.c.asked)))


def written_by(connection: Connection, device: str) -> list[str]:
    return list(connection.scalars(select(followers.c.question).where(followers.c.device == device, followers.c.wrote)))


def _bare(row: AnyRow) -> Question:
    columns = row._mapping
    fields: dict[str, Any] = {name: columns[name] for name in _FIXED + _CHANGING}
    fields |= {"choices": tuple(row.choices), "tally": tuple(row.tally)}
    return Question(site=Site(*(columns[name] for name in Site.__struct_fields__)), **fields)
