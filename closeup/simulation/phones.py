"""What a person's phone tells the server over a day: all along with a tracker, and now and then from a browser."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import NamedTuple

from closeup.domain import MINUTE, Point, Site
from closeup.simulation.people import RIDE_MPS, WALK_MPS, Person, Stay, between
from closeup.simulation.town import DAWN, DEGREE_M, DUSK, ORIGIN, Town, metres
from closeup.store.whereabouts import CheckIn

MOVING_EVERY_S, STILL_EVERY_S = MINUTE, 5 * MINUTE
OUTDOORS_M, INDOORS_M = 10, 35  # the accuracy, within which 68% of fixes fall
SIGMA_PER_ACCURACY = 0.66  # along each axis
# On recorded phones, one fix in twenty is over 100 m off. Such fixes come in runs, and most declare a poor accuracy.
BAD_M, RUN_BEGINS, RUN_GOES_ON, DECLARED = 250, 0.025, 0.6, 0.8
# Of the visits to a place: those in which a person opens the page and lets it locate them, and checks in too.
OPENS_THE_PAGE, CHECKS_IN = 0.15, 0.075
CHECK_IN_S = 60 * MINUTE  # the default, whatever the true stay; nobody checks out


class Fix(NamedTuple):
    time: float
    device: str
    lat: float
    lon: float
    accuracy: float
    speed: float | None


class Opening(NamedTuple):
    """A person opens the page at a place, for a question of their own."""

    fix: Fix
    site: Site
    check_in: CheckIn | None


class Phone:
    def __init__(self, person: Person, town: Town, chance: Random) -> None:
        self._device, self._chance, self._in_a_bad_run = person.id, chance, False
        self.openings = [opening for stay in person.stays if (opening := self._opening(stay))]
        self.tracked = [fix for left, stay in pairwise(person.stays) for fix in self._track(left, stay, town)]

    def _opening(self, stay: Stay) -> Opening | None:
        draw, time = self._chance.random(), stay.start + (stay.end - stay.start) * self._chance.random() / 2
        if not (stay.place and draw < OPENS_THE_PAGE and DAWN <= time < DUSK):
            return None
        check_in = CheckIn(self._device, stay.place.site, time, time + CHECK_IN_S) if draw < CHECKS_IN else None
        return Opening(self._fix(time, stay.at, _accuracy_m(stay), None), stay.place.site, check_in)

    def _track(self, left: Stay, stay: Stay, town: Town) -> Iterator[Fix]:
        speed_mps = RIDE_MPS if stay.by_vehicle else WALK_MPS
        for time in _times(left.end + MOVING_EVERY_S * self._chance.random(), stay.start, MOVING_EVERY_S):
            yield self._fix(time, between(left, stay, time), OUTDOORS_M, speed_mps)
        if stay.place or metres(stay.at, ORIGIN) <= town.radius_m:  # fixes out of town would only slow the run
            for time in _times(stay.start + MOVING_EVERY_S * self._chance.random(), stay.end, STILL_EVERY_S):
                yield self._fix(time, stay.at, _accuracy_m(stay), 0.0)

    def _fix(self, time: float, at: Point, accuracy_m: float, speed_mps: float | None) -> Fix:
        chance, error_m = self._chance, accuracy_m
        self._in_a_bad_run = chance.random() < (RUN_GOES_ON if self._in_a_bad_run else RUN_BEGINS)
        if self._in_a_bad_run:
            error_m, accuracy_m = BAD_M, BAD_M if chance.random() < DECLARED else accuracy_m
        sigma = SIGMA_PER_ACCURACY * error_m / DEGREE_M
        return Fix(time, self._device, chance.gauss(at.lat, sigma), chance.gauss(at.lon, sigma), accuracy_m, speed_mps)


def _accuracy_m(stay: Stay) -> float:
    return OUTDOORS_M if stay.place and not stay.place.kind.indoors else INDOORS_M


def _times(first: float, end: float, step_s: float) -> Iterator[float]:
    time = first
    while time < min(end, DUSK):
        if time >= DAWN:
            yield time
        time += step_s
