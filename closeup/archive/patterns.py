"""What is usual, as everyone may see it: a sentence, and the cells of a chart."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct
from sqlalchemy import Connection

from closeup.archive import usual
from closeup.archive.engine import Engine
from closeup.archive.filing import visible
from closeup.archive.usual import Habit, Report
from closeup.domain import Question
from closeup.places import Place
from closeup.store import archive
from closeup.understanding import gist
from closeup.understanding.templates import without_place

MOST_REPORTS = 2000  # the latest of a place; they take 10 ms to read and sort
MOST_TOPICS = 5

_WHEN = r"(?: right now| now| today| at the moment)?"
# "No" cannot be put before these.
_AWKWARD = r"(?:an?|no|still|already|also|currently|many|much|enough|lots?|plenty|few|any\w*|some\w*)\b"
_THERE_IS = re.compile(
    rf"(?:is|are) there (?:(an?) |any )?(?!{_AWKWARD})([a-z -]+?){_WHEN} (?:at|in|on) (?:the )?@{_WHEN} ?\?"
)
_PLACE_IS = re.compile(rf"is (?:(?:the )?@ ([a-z]+)|it ([a-z]+) (?:at|in) (?:the )?@){_WHEN} ?\?")


class UsualHour(Struct, frozen=True):
    weekday: Annotated[int, Meta(description="0 is Monday.")]
    hour: Annotated[int, Meta(description="It stands for the hour before it and the hour after.")]
    choice: Annotated[int | None, Meta(description="Null where no answer is usual.")]
    reports: int
    summary: str


class UsualPattern(Struct, frozen=True):
    question: str
    choices: tuple[str, ...]
    summary: str
    hours: Annotated[list[UsualHour], Meta(description="Only those with enough reports from enough people.")]


class Usual(Struct, frozen=True):
    time_zone: str
    weekday: Annotated[int, Meta(description="At the place, now.")]
    hour: int
    patterns: list[UsualPattern]


class Topic(NamedTuple):
    question: Question
    reports: list[Report]


def topics_at(connection: Connection, place_id: str, asked: str, now: float) -> list[Topic]:
    """Those reported often enough to be worth a look: the one with the gist `asked` first, then the busiest."""
    reports = defaultdict(list)
    for topic, at, choice, lots in archive.reports(connection, place_id, now - usual.REMEMBERED_S, MOST_REPORTS):
        reports[topic].append(Report(at, choice, lots))
    enough = [topic for topic, its in reports.items() if len(its) >= usual.FEWEST_DATES]
    entries = sorted(
        archive.by_id(connection, enough).values() if enough else (),
        key=lambda entry: (gist(entry.title, entry.place_name) != asked, -len(reports[entry.id])),
    )
    latest = visible(connection, [entry.question for entry in entries[:MOST_TOPICS]])
    return [Topic(latest[entry.question], reports[entry.id]) for entry in entries if entry.question in latest]


def describe(_: Engine, place: Place, topics: Sequence[Topic], now: float) -> Usual:
    """Run beside the engine, so that the server itself does not carry the map of time zones."""
    import tzfpy

    zone = ZoneInfo(tzfpy.get_tz(place.lon, place.lat) or "UTC")
    local, patterns = datetime.fromtimestamp(now, zone), []
    for question, reports in topics:
        habits = usual.week(reports, zone)
        if first := usual.headline(habits, local):
            hours = [
                UsualHour(*when, habit.choice if habit.is_usual else None, habit.reports, summary(question, habit))
                for when, habit in sorted(habits.items())
            ]
            patterns.append(UsualPattern(question.text, question.choices, summary(question, first), hours))
    return Usual(zone.key, local.weekday(), local.hour, patterns)


def summary(question: Question, habit: Habit) -> str:
    hour = {0: "midnight", 12: "noon"}.get(habit.hour) or f"{habit.hour % 12} {'am' if habit.hour < 12 else 'pm'}"
    what = f"Usually {_state(question, habit.choice)}" if habit.is_usual else "No clear pattern"
    return f"{what} {habit.span.wording} around {hour} ({habit.reports} reports)"


def _state(question: Question, choice: int) -> str:
    """The plainest questions are turned into statements; for the rest, the answer is quoted."""
    asked, is_yes = " ".join(without_place(question.text, question.site.place_name).split()), choice == 0
    if question.kind == "yes_no":
        if there := _THERE_IS.fullmatch(asked):
            return " ".join(filter(None, [there[1] if is_yes else "no", there[2]]))
        if state := _PLACE_IS.fullmatch(asked):
            return ("" if is_yes else "not ") + (state[1] or state[2])
    return f"“{question.choices[choice]}”"
