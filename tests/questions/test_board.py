from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from closeup import geo
from closeup.bus import Bus, QuestionRemoved, QuestionSaved
from closeup.domain import Point, Question, Site
from closeup.questions import chart
from closeup.questions.board import Board

ORIGINS = st.sampled_from([Point(48.2, 16.4), Point(-17, 180), Point(90, 0)])
OFFSETS = st.tuples(st.floats(0, 3000), st.floats(0, 6.28))


def question(id, site):
    times = {"fresh_s": 60, "created_at": 0, "wanted_at": 0, "expires_at": 100}
    return Question(id=id, spot=id, site=site, text="Is it on?", kind="open", choices=(), **times)


@pytest.mark.parametrize("packing_gain", [1, 20])
@given(ORIGINS, st.lists(st.tuples(OFFSETS, st.floats(10, 1500), st.sampled_from("oocr")), max_size=30), OFFSETS)
def test_the_questions_near_a_point_are_those_that_a_plain_scan_finds(packing_gain, origin, asked, offset):
    bus, point, expected = Bus(), Point(*geo.moved(*origin, *offset)), set()
    board = Board(None, bus)
    for number, (where, extent_m, fate) in enumerate(asked):
        each = question(str(number), Site(*geo.moved(*origin, *where), extent_m))
        bus.publish(QuestionSaved(each))
        if number % 3:
            with mock.patch.object(chart, "PACKING_GAIN", packing_gain):
                board.near(point, 777, 100, now=1)
        if fate == "c":
            bus.publish(QuestionSaved(replace(each, closed=True, revision=2)))
            bus.publish(QuestionSaved(each))  # late, and so ignored
        elif fate == "r":
            bus.publish(QuestionRemoved(each.id))
        elif geo.distance_m(*point, each.site.lat, each.site.lon) <= 777 + extent_m:
            expected.add(each.id)
    assert {posting.question.id for posting in board.near(point, 777, 100, now=1)} == expected
