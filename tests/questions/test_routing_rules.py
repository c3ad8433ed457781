"""The rules alone, given their facts and the time."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from closeup import geo
from closeup.devices.preferences import Preferences
from closeup.domain import DAY, HOUR, MINUTE, Answer, Question, Site
from closeup.questions import routing
from closeup.questions.leads import SIGHTINGS, Lead, find_leads, is_away
from closeup.questions.routing import Person, can_be_disturbed, next_wave, shortfall
from closeup.store.whereabouts import CheckIn

NOW = 1_900_000_000.0
CAFE = Site(48.2, 16.37, 20, "cafe")
QUESTION = Question(
    id="q",
    spot="cafe",
    site=CAFE,
    text="Is it open?",
    kind="yes_no",
    choices=("Yes", "No"),
    fresh_s=30 * MINUTE,
    created_at=NOW,
    wanted_at=NOW,
    expires_at=NOW + HOUR,
)


def person(*minutes_ago, **history):
    return Person(Preferences(), [NOW - minutes * MINUTE for minutes in minutes_ago], **history)


def crowd(count):
    return [(Lead(f"person {number}", "fix", 0.9), person()) for number in range(count)]


def answered(*choices):
    return replace(QUESTION, answers=tuple(Answer("a", choice, None, NOW, "fix") for choice in choices))


def invited(question, candidates, now=NOW):
    return [invitation.device for invitation in next_wave(question, candidates, now)]


def standing_at(*metres, site=CAFE):
    presence = geo.Presence()
    for each in metres:
        presence.add(str(each), *geo.moved(site.lat, site.lon, each, 0), NOW, accuracy=5)
    return presence


def test_the_next_wave_waits_until_the_first_has_had_its_chance():
    people = crowd(40)
    first = next_wave(QUESTION, people, NOW)
    asked, others = replace(QUESTION, invitations=tuple(first)), people[len(first) :]
    assert 3 <= len(first) <= 8
    assert not invited(asked, others, NOW + 5)
    assert 0 < len(invited(asked, others, NOW + 5 * MINUTE)) < len(first)


def test_asking_goes_on_while_answers_disagree_and_stops_when_they_agree():
    assert invited(answered(0), crowd(9))
    assert invited(answered(0, 1), crowd(9))
    assert not invited(answered(0, 0, 0), crowd(9))


def test_nobody_is_asked_once_the_question_has_expired():
    assert not invited(QUESTION, crowd(9), QUESTION.expires_at)


def test_a_crowd_that_says_nothing_is_not_asked_to_the_last_person():
    question, people = QUESTION, crowd(200)
    for minute in range(60):
        wave = next_wave(question, people[len(question.invitations) :], NOW + minute * MINUTE)
        question = replace(question, invitations=(*question.invitations, *wave))
    assert len(question.invitations) < routing.MOST_STANDING + routing.LARGEST_WAVE
    assert shortfall(question, NOW + 59 * MINUTE) == 0


@pytest.mark.parametrize(
    "behind",
    [
        (Lead("behind", "fix", 0.4), person()),
        (Lead("behind", "fix", 0.9), person(300)),
        (Lead("behind", "fix", 0.9), person(ignored=6)),
        (Lead("behind", "usual", 0.9), person(responded=50)),
    ],
    ids=["less surely there", "asked earlier today", "seldom answers", "only usually there"],
)
def test_others_go_before_someone_who_is(behind):
    assert "behind" not in invited(QUESTION, [behind, *crowd(9)])


def test_the_last_of_a_budget_is_kept_for_a_prompt_first_answer():
    nearly_spent, rested = ([(Lead("local", "fix", 0.9), who)] for who in (person(30, 40), person()))
    assert invited(QUESTION, nearly_spent)
    for question, now in ((answered(0), NOW), (QUESTION, NOW + 15 * MINUTE)):
        assert not invited(question, nearly_spent, now)
        assert invited(question, rested, now)


@given(st.integers(0, 4), st.integers(0, 12), st.lists(st.floats(0, 3 * HOUR), max_size=60))
def test_no_run_of_questions_gets_past_a_budget(per_hour, per_day, gaps):
    times, now = [], NOW
    for gap in gaps:
        now += gap
        question = replace(QUESTION, created_at=now, wanted_at=now, expires_at=now + HOUR)
        local = Person(Preferences(per_hour, per_day), [time for time in times if now - time < DAY])
        times += [now] * len(invited(question, [(Lead("local", "fix", 1), local)], now))
        assert sum(now - time < HOUR for time in times) <= per_hour
        assert sum(now - time < DAY for time in times) <= per_day
    assert bool(times) == bool(gaps and per_hour and per_day)


@pytest.mark.parametrize(("in_a_row", "minutes"), [(1, 0), (2, 20), (3, 40), (5, 160), (5000, 1440)])
def test_each_invitation_ignored_in_a_row_doubles_the_gap_up_to_a_day(in_a_row, minutes):
    assert can_be_disturbed(person(minutes, ignored_in_a_row=in_a_row), NOW)
    assert minutes == 0 or not can_be_disturbed(person(minutes - 1, ignored_in_a_row=in_a_row), NOW)


def test_the_radius_follows_the_extent_of_the_place():
    presence = standing_at(10, 170, 400, 900)
    found = [{lead.device for lead in find_leads(replace(CAFE, extent_m=m), presence, [], [], NOW)} for m in (20, 400)]
    assert found == [{"10"}, {"10", "170", "400"}]


def test_in_a_crowd_only_the_nearest_are_considered():
    leads = find_leads(CAFE, standing_at(*range(80)), [], [], NOW)
    assert {lead.device for lead in leads} == set(map(str, range(SIGHTINGS)))


def test_someone_who_has_just_left_keeps_an_invitation_but_gets_no_new_one():
    presence = standing_at(300, 600)
    assert [is_away(CAFE, presence.position(device, NOW)) for device in ("300", "600", "silent")] == [0, 1, 0]
    assert not find_leads(CAFE, presence, [CheckIn("300", CAFE, NOW, NOW + HOUR)], ["300"], NOW)


def test_a_check_in_says_less_as_it_runs_out():
    stay = CheckIn("guest", CAFE, NOW, NOW + HOUR)
    early, late = (find_leads(CAFE, geo.Presence(), [stay], [], NOW + minutes * MINUTE)[0] for minutes in (1, 59))
    assert early.chance > late.chance > 0
