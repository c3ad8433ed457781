"""Answers: at most one for each question and device."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import asdict
from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from closeup.domain import Answer
from closeup.store.database import AnyRow
from closeup.store.prepared import Prepared
from closeup.store.tables import answers
from closeup.store.tables import questions as question_table

SHOWN = 100
PROVEN_KEPT = 20  # beyond those shown, so that a flood of newcomers cannot push them out of the verdict

_FIELDS = [answers.c[name] for name in Answer.__struct_fields__]
_OF_QUESTION = (
    select(*_FIELDS)
    .where(answers.c.question == bindparam("question"), ~answers.c.hidden)
    .order_by(answers.c.created_at.desc())
)
_NEWEST = Prepared(_OF_QUESTION.limit(SHOWN))
_PROVEN_BEFORE = _OF_QUESTION.where(
    answers.c.created_at < bindparam("before"), answers.c.proven, answers.c.basis.is_not(None)
).limit(PROVEN_KEPT)
_ADD = Prepared(insert(answers))
_TAKE_BACK = Prepared(
    delete(answers)
    .where(answers.c.question == bindparam("question"), answers.c.device == bindparam("device"))
    .returning(answers.c.id, answers.c.choice, answers.c.text, answers.c.thanks, answers.c.hidden)
)


def counting(newest_first: Sequence[Answer]) -> tuple[Answer, ...]:
    """The answers that a verdict rests on: the newest, and the latest before them from proven people on site."""
    older = [answer for answer in newest_first[SHOWN:] if answer.proven and answer.basis]
    return (*newest_first[:SHOWN], *older[:PROVEN_KEPT])


def newest(connection: Connection, question: str) -> tuple[Answer, ...]:
    found = [Answer(*row) for row in _NEWEST.all(connection, {"question": question})]
    return (*found, *_older(connection, question, found))


def newest_of(connection: Connection, questions: Collection[str]) -> dict[str, list[Answer]]:
    rank = func.row_number().over(partition_by=answers.c.question, order_by=answers.c.created_at.desc()).label("rank")
    shown = select(rank, answers.c.question, *_FIELDS).where(answers.c.question.in_(questions), ~answers.c.hidden)
    ranked = shown.subquery()
    found = defaultdict(list)
    for _, question, *fields in connection.execute(
        select(ranked).where(ranked.c.rank <= SHOWN).order_by(ranked.c.rank)
    ):
        found[question].append(Answer(*fields))
    for question, latest in found.items():
        latest += _older(connection, question, latest)
    return found


def from_row(row: AnyRow) -> Answer:
    return Answer(*(getattr(row, name) for name in Answer.__struct_fields__))


def add(connection: Connection, question: str, device: str, answer: Answer) -> None:
    _ADD.all(connection, asdict(answer) | {"question": question, "device": device})


def change(connection: Connection, id: str, **values: object) -> AnyRow | None:
    """Its choice, if it still exists."""
    return connection.execute(
        update(answers).where(answers.c.id == id).values(values).returning(answers.c.choice)
    ).first()


def take_back(connection: Connection, question: str, device: str) -> AnyRow | None:
    """Delete a device's answer, and return what it was, if there was one."""
    return _TAKE_BACK.first(connection, {"question": question, "device": device})


def answered_by(connection: Connection, device: str, limit: int | None = None) -> list[str]:
    """The ids of the questions, the latest answered first."""
    theirs = select(answers.c.question).where(answers.c.device == device)
    return list(connection.scalars(theirs.order_by(answers.c.created_at.desc()).limit(limit)))


def written_by(connection: Connection, device: str) -> list[str]:
    return list(connection.scalars(select(answers.c.id).where(answers.c.device == device).order_by(answers.c.question)))


def judged_texts(connection: Connection, limit: int) -> list[AnyRow]:
    """The latest written answers that were thanked, judged or hidden, each with what its question `asks`."""
    judged = (answers.c.thanks > 0) | answers.c.was_right.is_not(None) | answers.c.hidden
    written = select(answers, question_table.c.text.label("asks")).join(question_table)
    chosen = written.where(answers.c.text.is_not(None), answers.c.choice.is_(None), judged, ~question_table.c.hidden)
    return list(connection.execute(chosen.order_by(answers.c.created_at.desc()).limit(limit)))


def _older(connection: Connection, question: str, latest: list[Answer]) -> list[Answer]:
    if len(latest) < SHOWN:
        return []
    rows = connection.execute(_PROVEN_BEFORE, {"question": question, "before": latest[-1].created_at})
    return [Answer(*row) for row in rows]
