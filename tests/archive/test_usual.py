from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from closeup.archive import patterns
from closeup.archive.usual import LOTS, Report, headline, lots_of, week
from closeup.domain import Question, Site

ZONE = ZoneInfo("America/New_York")
FRIDAY_NOON = datetime(2030, 2, 1, 12, 10, tzinfo=ZONE)  # the weeks after it cross into summer time


def reports(choices, step=timedelta(weeks=1), people=LOTS, start=FRIDAY_NOON):
    return [Report((start + n * step).timestamp(), choice, 1 << n % people) for n, choice in enumerate(choices)]


def said(found, now=FRIDAY_NOON, text="Is there a long queue at Dock Cafe right now?", choices=("Yes", "No")):
    site, kind = Site(0, 0, 10, "1", "Dock Cafe"), "yes_no" if choices == ("Yes", "No") else "choice"
    times = dict.fromkeys(["fresh_s", "created_at", "wanted_at", "expires_at"], 0)
    question = Question(id="", spot="", site=site, text=text, kind=kind, choices=choices, **times)
    habit = headline(week(found, ZONE), now)
    return habit and patterns.summary(question, habit)


def test_a_pattern_is_told_in_local_time_across_a_change_of_the_clocks():
    assert said(reports([0] * 14)) == "Usually a long queue on Fridays around noon (14 reports)"


@pytest.mark.parametrize(
    ("text", "choices", "choice", "state"),
    [
        ("Is there a long queue at Dock Cafe right now?", ("Yes", "No"), 1, "no long queue"),
        ("Are there any free seats at Dock Cafe?", ("Yes", "No"), 0, "free seats"),
        ("Are there still seats at Dock Cafe?", ("Yes", "No"), 1, "“No”"),
        ("Is there a lot of smoke at Dock Cafe?", ("Yes", "No"), 1, "“No”"),
        ("Is there anyone at Dock Cafe?", ("Yes", "No"), 1, "“No”"),
        ("Is Dock Cafe crowded right now?", ("Yes", "No"), 1, "not crowded"),
        ("Is the lift at Dock Cafe working?", ("Yes", "No"), 0, "“Yes”"),
        ("How long is the queue at Dock Cafe?", ("Short", "Long"), 1, "“Long”"),
    ],
)
def test_the_sentence_follows_the_question(text, choices, choice, state):
    assert (
        said(reports([choice] * 8), text=text, choices=choices) == f"Usually {state} on Fridays around noon (8 reports)"
    )


@pytest.mark.parametrize(
    "found",
    [
        pytest.param(reports([0] * 5), id="too few reports"),
        pytest.param(reports([0, 1, 0] * 5), id="no clear majority"),
        pytest.param(reports([0] * 20, step=timedelta(minutes=1)), id="one day"),
        pytest.param(
            reports([0] * 30, step=timedelta(minutes=1)) + reports([1] * 5)[1:], id="one odd day outvotes the rest"
        ),
    ],
)
def test_what_may_not_be_true_is_not_said(found):
    assert said(found) is None


@pytest.mark.parametrize(
    "found",
    [
        pytest.param(reports([0] * 20, people=4), id="four people"),
        pytest.param(reports([0] * 20, people=1) + reports([0] * 6), id="one regular among passers-by"),
    ],
)
def test_what_could_give_someone_away_is_not_even_charted(found):
    assert week(found, ZONE) == {}


def test_days_are_pooled_only_where_each_is_heard_from():
    weekdays = [r for r in reports([0] * 14, timedelta(days=1)) if datetime.fromtimestamp(r.at, ZONE).weekday() < 5]
    assert said(weekdays) == "Usually a long queue Monday to Friday around noon (10 reports)"
    assert {day for day, _ in week(weekdays, ZONE)} == {0, 1, 2, 3, 4}
    assert {day for day, _ in week(reports([0] * 14), ZONE)} == {4}


def test_the_present_hour_is_spoken_of_before_a_better_attested_one():
    monday_evening = FRIDAY_NOON + timedelta(days=3, hours=7)
    found = reports([0] * 14) + reports([1] * 7, start=monday_evening)
    assert said(found, monday_evening) == "Usually no long queue on Mondays around 7 pm (7 reports)"


def test_lots_never_count_more_people_than_there_are():
    assert lots_of(["a"] * 50).bit_count() == 1
    assert lots_of(map(str, range(200))).bit_count() == LOTS
