"""How people behave: where they go, what they can know, and what they do about an invitation.

A person's day and their reaction to each question are drawn from the seed alone, so every policy meets the same people.
"""

import math
from bisect import bisect_right
from datetime import UTC, datetime
from random import Random
from typing import NamedTuple

from closeup.devices.preferences import Preferences, UsualPlace
from closeup.domain import HOUR, MINUTE, Point, Question, Site
from closeup.simulation.town import DAWN, DEGREE_M, DUSK, ORIGIN, Place, Town, around, metres

# Where to next: one of the places, one's own home or desk, or else out of town.
TO_A_PLACE, TO_BASE = 0.5, 0.3
BASE_STAY_S, AWAY_STAY_S, STAY_SIGMA = 60 * MINUTE, 90 * MINUTE, 0.6  # log-normal medians
AWAY_M = 2000  # past the edge of town
WALK_MPS, RIDE_MPS, LONGEST_WALK_M = 1.3, 8.0, 800
RUN_UP_S = 4 * HOUR  # lived before dawn, so that the day does not begin with everyone arriving

SIGHT_M = 50  # past a place's edge
REMEMBERED_S = (0, 2 * MINUTE, 5 * MINUTE)  # whoever saw the place this long ago can still answer

# The chance that a person acts on a given invitation is theirs for good, and beta distributed. Its mean is set so that
# the paper's policy has 30% of its invitations answered, as it had in the study.
WILLINGNESS, WILLINGNESS_EVENNESS = 0.7, 2.0
# Log-normal, partly by person and partly by occasion: four in five react within 15 minutes ("mostly", in the study).
DELAY_S, PERSONS_SIGMA, OCCASIONS_SIGMA = 5 * MINUTE, 0.7, 1.1
RIGHT = 0.9  # of the answers of those who can know
GUESSING, PASSING = 0.2, 0.4  # of the willing who cannot know; the rest do nothing

NAMES_A_HABIT, KEEPS_THE_HABIT = 0.3, 0.6  # of those with only a browser; of the days


class Stay(NamedTuple):
    start: float
    end: float
    at: Point
    place: Place | None  # None at home, at a desk or out of town
    by_vehicle: bool  # how they came


class Reaction(NamedTuple):
    delay_s: float
    right: bool  # if they can know
    guess: int | None  # if they cannot: the choice that they pick all the same
    passes: bool  # or else whether they say so, where there is a button for it


class Person:
    def __init__(self, id: str, town: Town, chance: Random) -> None:
        self.id = id
        self.stays = _day(town, chance)
        self._ends = [stay.end for stay in self.stays]
        self._browser_rank = chance.random()
        self._willingness = chance.betavariate(
            WILLINGNESS * WILLINGNESS_EVENNESS, (1 - WILLINGNESS) * WILLINGNESS_EVENNESS
        )
        self._delay_s = DELAY_S * chance.lognormvariate(0, PERSONS_SIGMA)
        self.preferences = Preferences(usual_places=_habits(self.stays, town, chance))
        self._seed = chance.getrandbits(40)

    def has_only_a_browser(self, share: float) -> bool:
        return self._browser_rank < share

    def reaction(self, question: Question) -> Reaction | None:
        """None if they let this question go by. Nobody tires of being asked, which flatters whoever asks a lot."""
        chance = Random(self._seed << 20 | int(question.id))
        if chance.random() >= self._willingness:
            return None
        delay_s, right, unknowing = chance.lognormvariate(0, OCCASIONS_SIGMA), chance.random() < RIGHT, chance.random()
        guess = chance.randrange(2) if unknowing < GUESSING else None
        return Reaction(self._delay_s * delay_s, right, guess, passes=unknowing < GUESSING + PASSING)

    def can_know(self, site: Site, now: float) -> bool:
        return any(self._sees(site, now - ago_s) for ago_s in REMEMBERED_S)

    def _sees(self, site: Site, time: float) -> bool:
        index = bisect_right(self._ends, time)
        stay = self.stays[index]
        if time < stay.start:  # on the way there
            at = between(self.stays[index - 1], stay, time)
            return not (stay.by_vehicle or site.building) and metres(at, site) <= site.extent_m + SIGHT_M
        building, floor = (stay.place.site.building, stay.place.site.floor) if stay.place else (None, None)
        return (building, floor) == (site.building, site.floor) and metres(stay.at, site) <= site.extent_m + SIGHT_M


def between(left: Stay, coming: Stay, time: float) -> Point:
    gone = (time - left.end) / (coming.start - left.end)
    a, b = left.at, coming.at
    return Point(a.lat + (b.lat - a.lat) * gone, a.lon + (b.lon - a.lon) * gone)


def _day(town: Town, chance: Random) -> list[Stay]:
    base, away = around(ORIGIN, town.radius_m, chance), _out_of_town(town, chance)
    stays = [Stay(-math.inf, DAWN - RUN_UP_S * (1 + chance.random()) / 2, base, None, False)]
    while (last := stays[-1]).end <= DUSK:
        errand = chance.random()
        if errand < TO_A_PLACE:
            place = town.pick(chance)
            at, stay_s = around(place.site, place.site.extent_m, chance), place.kind.stay_s
        else:
            place = None
            at, stay_s = (base, BASE_STAY_S) if errand < TO_A_PLACE + TO_BASE else (away, AWAY_STAY_S)
        way_m = metres(last.at, at)
        start = last.end + way_m / (RIDE_MPS if way_m > LONGEST_WALK_M else WALK_MPS)
        end = start + stay_s * chance.lognormvariate(0, STAY_SIGMA)
        stays.append(Stay(start, end, at, place, way_m > LONGEST_WALK_M))
    return stays


def _out_of_town(town: Town, chance: Random) -> Point:
    way, bearing = (town.radius_m + AWAY_M) / DEGREE_M, chance.random() * math.tau
    return Point(ORIGIN.lat + way * math.cos(bearing), ORIGIN.lon + way * math.sin(bearing))


def _habits(stays: list[Stay], town: Town, chance: Random) -> tuple[UsualPlace, ...]:
    """The hour around their longest visit, of this day if they keep the habit today and otherwise of another."""
    if chance.random() >= NAMES_A_HABIT:
        return ()
    day = stays if chance.random() < KEEPS_THE_HABIT else _day(town, chance)
    visits = [(stay.end - stay.start, stay, stay.place) for stay in day if stay.place and stay.start > DAWN]
    if not visits:
        return ()
    _, visit, place = max(visits, key=lambda each: each[0])
    middle = (visit.start + visit.end) / 2
    start, end = (f"{datetime.fromtimestamp(middle + side * HOUR / 2, UTC):%H:%M}" for side in (-1, 1))
    return (UsualPlace(start, end, str(place.site.place_id), tuple(range(7))),)
