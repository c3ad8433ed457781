"""An entry as everyone may see it. It is read from the database each time, so what is erased or hidden never shows."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from sqlalchemy import Connection

from closeup.archive.engine import Hit
from closeup.archive.filing import visible
from closeup.domain import Question
from closeup.questions.public import Time, moment, public
from closeup.store import archive
from closeup.store.database import AnyRow

ANSWERS_SHOWN = 3


class Related(Struct, frozen=True, kw_only=True):
    """A question from the past. Nothing in it is live."""

    id: Annotated[str, Meta(description="A closed question's id or, with `source`, an imported one's.")]
    text: str
    body: str
    verdict: Annotated[str | None, Meta(description="The choice that won.")]
    answers: list[str]
    as_of: Annotated[Time | None, Meta(description="When it was answered; null for an import with no date.")]
    place_id: str | None
    place_name: str | None
    at_place: Annotated[bool, Meta(description="Whether it is about the place that was asked for.")]
    source: Annotated[str | None, Meta(description="What it was imported as; null if it was asked here.")]
    url: str | None
    copies: Annotated[int, Meta(description="Near copies that are not shown.")]
    score: float


def shown(connection: Connection, hits: Sequence[Hit], places: Sequence[str] = ()) -> list[Related]:
    rows = archive.by_id(connection, [hit.id for hit in hits])
    asked = visible(connection, [row.question for row in rows.values() if row.question])
    found = (_related(rows[hit.id], asked, hit, places) for hit in hits if hit.id in rows)
    return [related for related in found if related]


def _related(row: AnyRow, asked: dict[str, Question], hit: Hit, places: Sequence[str]) -> Related | None:
    verdict, answers, as_of = None, row.answers, None if row.at is None else moment(row.at)
    if row.question:
        question = asked.get(row.question)
        if question is None or not (closed := public(question)).answers:
            return None
        verdict = closed.choices[closed.verdict.choice] if closed.verdict else None
        answers = [answer.text for answer in closed.answers if answer.text and not answer.folded]
        as_of = max(answer.created_at for answer in closed.answers)
    return Related(
        id=row.question or row.id,
        text=row.title,
        body=row.body,
        verdict=verdict,
        answers=answers[:ANSWERS_SHOWN],
        as_of=as_of,
        place_id=row.place_id,
        place_name=row.place_name,
        at_place=(row.place_id or (row.place_name or "").lower()) in places,
        source=row.source,
        url=row.url,
        copies=hit.copies,
        score=round(hit.score, 3),
    )
