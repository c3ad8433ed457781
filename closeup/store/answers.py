"""Answers: at most one for each question and device."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from msgspec.structs import asdict
from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select

from closeup.domain import Answer
from closeup.store.tables import answers

SHOWN = 100

_NEWEST = (
    select(*(answers.c[name] for name in Answer.__struct_fields__))
    .where(answers.c.question == bindparam("question"))
    .order_by(answers.c.created_at.desc())
    .limit(SHOWN)
)
_ADD = insert(answers)
_TAKE_BACK = (
    delete(answers)
    .where(answers.c.question == bindparam("question"), answers.c.device == bindparam("device"))
    .returning(answers.c.id, answers.c.choice)
)


def newest(connection: Connection, question: str) -> tuple[Answer, ...]:
    return tuple(Answer(*row) for row in connection.execute(_NEWEST, {"question": question}).all())


def newest_of(connection: Connection, questions: Collection[str]) -> dict[str, list[Answer]]:
    rank = func.row_number().over(partition_by=answers.c.question, order_by=answers.c.created_at.desc()).label("rank")
    ranked = (
        select(rank, answers.c.question, *_NEWEST.selected_columns).where(answers.c.question.in_(questions)).subquery()
    )
    found = defaultdict(list)
    for _, question, *fields in connection.execute(
        select(ranked).where(ranked.c.rank <= SHOWN).order_by(ranked.c.rank)
    ):
        found[question].append(Answer(*fields))
    return found


def add(connection: Connection, question: str, device: str, answer: Answer) -> None:
    connection.execute(_ADD, asdict(answer) | {"question": question, "device": device})


def take_back(connection: Connection, question: str, device: str) -> Row[Any] | None:
    """Delete a device's answer, and return its id and choice if there was one."""
    return connection.execute(_TAKE_BACK, {"question": question, "device": device}).first()


def answered_by(connection: Connection, device: str, limit: int | None = None) -> list[str]:
    """The ids of the questions, the latest answered first."""
    theirs = select(answers.c.question).where(answers.c.device == device)
    return list(connection.scalars(theirs.order_by(answers.c.created_at.desc()).limit(limit)))
