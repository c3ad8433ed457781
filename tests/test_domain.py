import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup import geo
from closeup.domain import Box, Invalid, Point, one_line
from closeup.settings import Settings

numbers = st.lists(st.floats() | st.integers(-200, 200), max_size=5).map(lambda values: ",".join(map(str, values)))


@given(st.floats(-90, 90), st.floats(-180, 180))
def test_a_point_reads_back_as_written(lat, lon):
    assert Point.parse(f"{lat}, {lon}") == (lat, lon)


@given(st.text() | numbers)
def test_any_text_is_a_point_on_the_globe_or_is_refused(text):
    with suppress(Invalid):
        lat, lon = Point.parse(text)
        assert -90 <= lat <= 90
        assert -180 <= lon <= 180


@given(st.text() | numbers)
def test_any_text_is_a_box_that_holds_its_corners_or_is_refused(text):
    with suppress(Invalid):
        box = Box.parse(text)
        assert box.holds(box.south, box.west)
        assert box.holds(box.north, box.east)


@given(st.floats(-90, 90), st.floats(-180, 180), st.floats(1, 50_000), st.floats(0, 6.28))
def test_the_box_around_a_circle_holds_all_of_it_in_its_parts(lat, lon, radius_m, bearing):
    inside = geo.moved(lat, lon, 0.999 * radius_m, bearing)
    assert any(part.holds(*inside) for part in Box.around(Point(lat, lon), radius_m).parts())


def test_a_box_may_span_the_180th_meridian():
    fiji = Box.parse("177,-19,-178,-16")
    assert [fiji.holds(-17, lon) for lon in (179, -179, 0)] == [True, True, False]


@given(st.text())
def test_one_line_leaves_no_control_character_and_is_stable(text):
    line = one_line(text)
    assert not any(unicodedata.category(character) == "Cc" for character in line)
    assert one_line(line) == line


@pytest.mark.parametrize(
    ("name", "value"),
    [("CLOSEUP_RATE_LIMITS", "maybe"), ("CLOSEUP_DATABASE_URL", "mysql://x"), ("CLOSEUP_NATS_URL", "nats://127.0.0.1")],
)
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(Invalid, match=name):
        Settings.read({name: value})


def test_a_line_can_be_stored_even_if_it_came_from_an_argument_that_was_not_utf_8():
    assert one_line("caf\udce9 key").encode() == b"caf key"
