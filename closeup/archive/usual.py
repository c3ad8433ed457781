"""What is usual at a place, by hour and weekday: said only where it is both true and gives nobody away."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from hashlib import blake2b
from typing import NamedTuple
from zoneinfo import ZoneInfo

from closeup.domain import DAY

REMEMBERED_S = 182 * DAY  # half a year: places change
FEWEST_DATES = 3  # twice is a coincidence
FEWEST_PEOPLE = 5  # the usual least for a published statistic
LOTS = 8
USUAL_SHARE = 0.7  # what "usually" means to most people
# Wilson's bound at 99% has to clear a half: 6 of 6 do, and 9 of 10, and 12 of 14. It is strict because every hour of
# the week is tried.
SURENESS = 2.33

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Span(NamedTuple):
    """Days of the week that may be spoken of together, if the reports come from `fewest` of them."""

    wording: str
    days: range
    fewest: int


# The narrowest first.
SPANS = (
    *(Span(f"on {name}s", range(day, day + 1), 1) for day, name in enumerate(WEEKDAYS)),
    Span("Monday to Friday", range(5), 4),
    Span("on Saturdays and Sundays", range(5, 7), 2),
    Span("every day", range(7), 7),
)


class Report(NamedTuple):
    at: float
    choice: int
    lots: int


class Habit(NamedTuple):
    """The commonest verdict in the two hours around an hour, on some days of the week."""

    span: Span
    hour: int
    choice: int
    agreeing: int
    reports: int
    is_steady: bool  # it was the commonest on most of the dates too
    offset_minutes: float  # how far the reports lie from the hour, on average

    @property
    def is_usual(self) -> bool:
        lead = (self.agreeing - self.reports / 2) / math.sqrt(self.reports / 4)
        return self.is_steady and self.agreeing >= USUAL_SHARE * self.reports and lead >= SURENESS


class _Local(NamedTuple):
    day: date
    offset_minutes: int
    report: Report


def lots_of(devices: Iterable[str]) -> int:
    """The lots that these people fall into, as bits.

    Links to devices last a day, yet people have to be counted over months. So everybody is put, by a hash, into one
    of eight lots. Five lots prove five people, while a lot fits an eighth of all devices. It is the same lot for
    every report: with a new one each time, a few reports together would fit only one device.
    """
    return sum({1 << blake2b(device.encode()).digest()[0] % LOTS for device in devices})


def week(reports: Iterable[Report], zone: ZoneInfo) -> dict[tuple[int, int], Habit]:
    """By weekday and hour, wherever enough is known: of that very day if possible, or else of the days like it."""
    around: defaultdict[int, list[_Local]] = defaultdict(list)
    for report in reports:
        for ahead in (0, 1):
            local = datetime.fromtimestamp(report.at + 3600 * ahead, zone)
            around[local.hour].append(_Local(local.date(), abs(60 * ahead - local.minute), report))
    found: dict[tuple[int, int], Habit] = {}
    for hour, near in sorted(around.items()):
        for habit in _habits(hour, near):
            for day in habit.span.days:
                found.setdefault((day, hour), habit)
    return found


def headline(habits: dict[tuple[int, int], Habit], now: datetime) -> Habit | None:
    """What is usual at this time of the week, or failing that, the best attested at any time."""
    later = datetime.fromtimestamp(now.timestamp() + 3600, now.tzinfo)
    present = [habit for at in (now, later) if (habit := habits.get((at.weekday(), at.hour))) and habit.is_usual]
    usual = present or [habit for habit in habits.values() if habit.is_usual]
    return max(usual, key=lambda habit: (habit.agreeing, -habit.offset_minutes), default=None)


def _habits(hour: int, near: Sequence[_Local]) -> Iterator[Habit]:
    for span in SPANS:
        within = [one for one in near if one.day.weekday() in span.days]
        if len({one.day.weekday() for one in within}) < span.fewest:
            continue
        # One long wait that was asked about ten times is one event, so each date has one say: its commonest.
        by_date: defaultdict[date, Counter[int]] = defaultdict(Counter)
        for one in within:
            by_date[one.day][one.report.choice] += 1
        choice, agreeing = Counter(one.report.choice for one in within).most_common(1)[0]
        dates = sum(2 * said[choice] > said.total() for said in by_date.values())
        if len(by_date) >= FEWEST_DATES and _hides_everyone([one.report.lots for one in within]):
            steady = dates >= max(FEWEST_DATES, USUAL_SHARE * len(by_date))
            offset_minutes = sum(one.offset_minutes for one in within) / len(within)
            yield Habit(span, hour, choice, agreeing, len(within), steady, offset_minutes)


def _hides_everyone(lots: Sequence[int]) -> bool:
    """Enough different people, and none who is the only source of most reports, which would chart their week."""
    everyone = sum(any(some >> lot & 1 for some in lots) for lot in range(LOTS))
    alone = Counter(some for some in lots if some.bit_count() == 1)
    return everyone >= FEWEST_PEOPLE and 2 * max(alone.values(), default=0) <= len(lots)
