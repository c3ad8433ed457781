"""Made-up journeys along a line, and what is concluded from their fixes."""

import json
import random

import pytest

from closeup.domain import HOUR, MINUTE
from closeup.geo import Presence, distance_m, moved

START = (47.37, 8.54)


class Phone:
    def __init__(self):
        self.presence, self.now, self.way_m = Presence(), 1_800_000_000.0, 0.0

    def report(self, after_s=0, off_m=0, accuracy=10, **said):
        self.now += after_s
        return self.presence.add("phone", *moved(*START, self.way_m + off_m, 0), self.now, accuracy=accuracy, **said)

    def go(self, speed, seconds, *, every_s=1, tells_speed=True, **said):
        """Whether the owner could be asked, after each fix."""
        available = []
        for _ in range(seconds // every_s):
            self.way_m += speed * every_s
            self.report(every_s, speed=speed if tells_speed else None, **said)
            available.append(self.position.available)
        return available

    @property
    def position(self):
        return self.presence.position("phone", self.now)

    @property
    def error_m(self):
        return distance_m(self.position.lat, self.position.lon, *moved(*START, self.way_m, 0))

    def chance(self, away_m=0, extent_m=20, later_s=0):
        seen = self.presence.sighting("phone", *moved(*START, self.way_m + away_m, 0), extent_m, self.now + later_s)
        return seen.chance if seen else 0


@pytest.fixture
def phone():
    return Phone()


def test_noise_is_averaged_out(phone):
    noise, errors = random.Random(1), []
    for _ in range(200):
        phone.report(2, off_m := noise.gauss(0, 10), accuracy=20)
        errors.append((phone.error_m, abs(off_m)))
    ours, raw = map(sum, zip(*errors, strict=True))
    assert ours < raw / 2


def test_a_stray_that_claims_to_be_good_is_peeled_off(phone):
    for off_m in (-2, -1, 0, 1, 2):
        phone.report(1, off_m, accuracy=20)
    phone.report(30, 45, accuracy=20)
    assert phone.error_m < 1


def test_a_long_run_of_vague_fixes_moves_nothing_but_widens_the_accuracy(phone):
    phone.report()
    for step in range(30):
        phone.report(30, 700 + step, accuracy=900)
    assert phone.error_m < 1
    assert phone.position.available
    assert 50 < phone.position.accuracy < 200


def test_only_vague_fixes_for_an_hour_leave_it_unsure(phone):
    phone.report()
    phone.go(0, 3660, every_s=60, accuracy=900)
    assert not phone.position.sure


def test_a_worse_source_that_says_elsewhere_is_believed_only_if_it_insists(phone):
    phone.report()
    for _ in range(5):
        phone.report(10, 400, accuracy=65)
        assert phone.error_m < 1
    phone.report(10, 400, accuracy=65)
    assert phone.error_m == pytest.approx(400, abs=1)


def test_one_good_fix_from_far_away_is_believed_at_once(phone):
    phone.go(0, 60, every_s=10)
    phone.way_m = 5000
    phone.report(1)
    assert (phone.error_m < 1, phone.position.available, phone.position.dwell_s) == (True, True, 0)


@pytest.mark.parametrize("tells_speed", [True, False])
@pytest.mark.parametrize("every_s", [1, 5, 15, 60])
def test_a_walker_is_followed_and_may_be_asked(phone, every_s, tells_speed):
    assert all(phone.go(1.4, 180, every_s=every_s, tells_speed=tells_speed))
    assert phone.error_m < 8
    assert phone.position.activity == "walking"


@pytest.mark.parametrize("every_s", [1, 30, 300])
@pytest.mark.parametrize(("speed", "activity"), [(5, "cycling"), (14, "vehicle")])
def test_riding_is_inferred_where_the_phone_does_not_say(phone, speed, activity, every_s):
    assert not any(phone.go(speed, 10 * every_s, every_s=every_s, tells_speed=False)[6:])
    assert phone.position.activity == activity


def test_a_runner_who_says_so_is_not_taken_for_a_cyclist(phone):
    assert all(phone.go(3.5, 60, activity="running"))


@pytest.mark.parametrize("said", [{}, {"activity": "still"}])
def test_a_red_light_is_not_an_arrival_but_a_long_stop_is(phone, said):
    phone.go(12, 30)
    assert not any(phone.go(0, 120, **said) + phone.go(1, 1) + phone.go(12, 30))
    assert phone.go(0, 180, **said)[-1]


def test_a_rare_reporter_caught_at_a_red_light_is_still_riding(phone):
    phone.report()
    phone.way_m += 2500
    phone.report(5 * MINUTE, speed=0)
    assert not phone.position.available


def test_walking_away_ends_a_ride(phone):
    phone.go(12, 30)
    walk = phone.go(1.3, 30)
    assert (walk[10], walk[-1]) == (False, True)


def test_a_phone_that_says_walking_ends_a_ride_unless_it_is_going_fast(phone):
    assert not any(phone.go(25, 30, activity="walking"))
    assert phone.go(1.3, 1, activity="walking") == [True]


def test_late_and_doubled_fixes_change_nothing(phone):
    phone.report(off_m=-4)
    phone.report(5, 4)
    before = phone.error_m
    phone.report(0, 4)
    phone.report(0, -4, time=phone.now - 5)
    phone.report(0, 2000, time=phone.now - 600, speed=20)
    assert (phone.error_m, phone.position.available) == (before, True)


def test_a_late_good_fix_sharpens_a_vague_position(phone):
    phone.report(off_m=600, accuracy=2000)
    phone.report(time=phone.now - 5)
    assert phone.error_m < 1


def test_the_order_within_a_batch_does_not_matter(phone):
    drive = [
        dict(zip(("lat", "lon"), moved(*START, -15 * ago, 0), strict=True), time=phone.now - ago) for ago in (0, 9, 18)
    ]
    phone.presence.report("phone", json.dumps(drive).encode(), phone.now)
    assert (phone.error_m < 1, phone.position.activity) == (True, "vehicle")


def test_a_fast_phone_clock_does_not_block_later_fixes(phone):
    assert phone.report(off_m=3000, time=phone.now + 4 * MINUTE)
    assert not phone.report(off_m=3000, time=phone.now + HOUR)
    phone.report(1)
    assert phone.error_m < 1


def test_setting_the_server_clock_back_does_not_block_fixes(phone):
    phone.report(off_m=3000)
    phone.report(-30 * MINUTE)
    assert phone.error_m < 1


@pytest.mark.parametrize("extent_m", [0, 50, 2000])
def test_one_good_fix_within_the_extent_is_enough(phone, extent_m):
    phone.report(activity="walking")
    assert phone.chance(extent_m, extent_m) > 0.6
    assert phone.chance(extent_m + 200, extent_m) < 0.05


def test_presence_fades_and_is_gone_after_an_hour(phone):
    phone.report()
    assert phone.chance(later_s=MINUTE) > 0.7 > 0.3 > phone.chance(later_s=30 * MINUTE) > 0
    assert phone.presence.position("phone", phone.now + HOUR) is None


def test_lingering_counts_for_more_than_passing_by(phone):
    passer = Phone()
    passer.go(1.4, 600, every_s=10)
    phone.go(0, 600, every_s=10)
    assert phone.position.dwell_s == 590
    assert phone.chance() > passer.chance()
    assert phone.chance(later_s=5 * MINUTE) > 3 * passer.chance(later_s=5 * MINUTE)


def test_a_vague_fix_places_someone_in_a_large_building_but_not_at_a_kiosk(phone):
    phone.report(accuracy=200)
    assert phone.chance(extent_m=200) > 0.6 > 0.2 > phone.chance(extent_m=5)


def test_a_cell_towers_fix_places_nobody(phone):
    phone.report(accuracy=1500)
    assert phone.position.accuracy == 1500
    assert phone.chance(extent_m=5000) == 0
