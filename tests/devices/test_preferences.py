from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup import geo
from closeup.devices.preferences import Hours, Preferences, PrivateZone, UsualPlace
from closeup.domain import Invalid


def in_auckland(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Pacific/Auckland")).timestamp()


@pytest.mark.parametrize(("clock", "quiet"), [("21:59", False), ("22:00", True), ("03:00", True), ("07:00", False)])
def test_quiet_hours_run_past_midnight_in_the_persons_own_time_zone(clock, quiet):
    wishes = Preferences(time_zone="Pacific/Auckland", quiet_hours=Hours("22:00", "07:00"))
    assert wishes.is_quiet(in_auckland(f"2030-05-03 {clock}")) == quiet


def test_a_night_shift_belongs_to_the_day_on_which_it_began():
    fridays = Preferences(time_zone="Pacific/Auckland", usual_places=(UsualPlace("22:00", "06:00", "depot", (4,)),))
    assert fridays.is_usually_at("depot", in_auckland("2030-05-04 02:00"))
    assert not fridays.is_usually_at("depot", in_auckland("2030-05-03 02:00"))


@given(st.floats(-90, 90), st.floats(-180, 180), st.floats(0, 6.28))
def test_a_blurred_zone_still_covers_the_home_and_stays_put_when_saved_again(lat, lon, bearing):
    stored = Preferences(private_zones=(PrivateZone(lat, lon),)).fit_to_store()
    assert stored.keeps_private(*geo.moved(lat, lon, 70, bearing))
    assert stored.fit_to_store() == stored


def test_an_unknown_time_zone_is_refused():
    with pytest.raises(Invalid, match="time_zone"):
        Preferences(time_zone="../../etc/passwd").fit_to_store()
