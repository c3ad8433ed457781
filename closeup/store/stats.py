"""Totals for the operator. They come from the questions alone, so nothing here can name or locate a person."""

from datetime import date, datetime, time, timedelta, tzinfo

from msgspec import Struct
from sqlalchemy import Connection, bindparam, func, select

from closeup.store.tables import questions

PLACES_LISTED = 20


class DayStats(Struct, frozen=True):
    """The questions first asked on one day."""

    day: date
    questions: int
    answered: int
    median_first_answer_s: float | None
    invitations: int


class PlaceStats(Struct, frozen=True):
    id: str
    name: str
    questions: int
    answered: int


class Stats(Struct, frozen=True):
    days: list[DayStats]
    unanswered_places: list[PlaceStats]


_BETWEEN = (questions.c.created_at >= bindparam("start")) & (questions.c.created_at < bindparam("end"))
_ANSWERED = func.count(questions.c.first_answer_at)
_UNANSWERED = func.count() - _ANSWERED
_WAIT = questions.c.first_answer_at - questions.c.created_at
_TOTALS = select(func.count(), _ANSWERED, func.coalesce(func.sum(questions.c.invited), 0)).where(_BETWEEN)
_WAITS = select(_WAIT).where(_BETWEEN, questions.c.first_answer_at.is_not(None)).order_by(_WAIT)
_PLACES = (
    select(questions.c.place_id, func.max(questions.c.place_name), func.count(), _ANSWERED)
    .where(_BETWEEN, questions.c.place_id.is_not(None))
    .group_by(questions.c.place_id)
    .having(_UNANSWERED > 0)
    .order_by(_UNANSWERED.desc(), _ANSWERED, questions.c.place_id)
    .limit(PLACES_LISTED)
)


def recent(connection: Connection, days: int, zone: tzinfo, now: float) -> Stats:
    """Each of the last days, oldest first and today last, and the places with the most unanswered questions."""
    today = datetime.fromtimestamp(now, zone).date()
    dates = [today - timedelta(ago) for ago in reversed(range(days))]
    places = connection.execute(_PLACES, _span(dates[0], today, zone)).all()
    return Stats([_day(connection, day, zone) for day in dates], [PlaceStats(*row) for row in places])


def _day(connection: Connection, day: date, zone: tzinfo) -> DayStats:
    span, median = _span(day, day, zone), None
    asked, answered, invited = connection.execute(_TOTALS, span).one()
    if answered:
        middle = connection.scalars(_WAITS.offset((answered - 1) // 2).limit(2 - answered % 2), span).all()
        median = round(max(0.0, sum(middle) / len(middle)), 1)  # below zero only if the clock stepped back
    return DayStats(day, asked, answered, median, invited)


def _span(first: date, last: date, zone: tzinfo) -> dict[str, float]:
    start, end = (datetime.combine(day, time.min, zone).timestamp() for day in (first, last + timedelta(1)))
    return {"start": start, "end": end}
