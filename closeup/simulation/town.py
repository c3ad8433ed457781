"""A made-up town: its places, and the questions asked about them in a day.

The figures here and in `people` and `phones` are assumptions, listed in docs/simulation.md. No policy reads them.
"""

import math
from itertools import accumulate, cycle, islice
from random import Random
from typing import NamedTuple

from closeup import geo
from closeup.domain import HOUR, MINUTE, Point, Question, Site

ORIGIN = Point(0.0, 10.0)  # on the equator, where a degree is as long eastwards as northwards
DEGREE_M = geo.distance_m(*ORIGIN, ORIGIN.lat + 1, ORIGIN.lon)
DAWN = 1_893_488_400.0  # 09:00 UTC on a day in 2030, when the phones begin to report
FIRST_QUESTION, ASKING_S = DAWN + 30 * MINUTE, 6 * HOUR
TTL_S, FRESH_S = 30 * MINUTE, 10 * MINUTE  # those of a question about a queue
DUSK = FIRST_QUESTION + ASKING_S + TTL_S
ZIPF = 0.8  # of 25 places, the first gets a fifth of the visits and the questions
MALL_EXTENT_M, MALL_FLOORS, SHOPS_A_MALL = 60, 3, 6


class Kind(NamedTuple):
    extent_m: float
    stay_s: float  # the median
    indoors: bool
    in_mall: bool = False


SHOP = Kind(20, 15 * MINUTE, indoors=True)
MALL_SHOP = Kind(20, 20 * MINUTE, indoors=True, in_mall=True)
FOOD_HALL = Kind(50, 30 * MINUTE, indoors=True)
LIBRARY = Kind(40, 60 * MINUTE, indoors=True)
STOP = Kind(15, 6 * MINUTE, indoors=False)
PARK = Kind(150, 40 * MINUTE, indoors=False)
MIX = (SHOP, MALL_SHOP, FOOD_HALL, SHOP, MALL_SHOP, LIBRARY, STOP, PARK, SHOP, MALL_SHOP, FOOD_HALL, SHOP)


class Area(NamedTuple):
    """What an operator can say of their own area."""

    places: int = 25
    km2: float = 1.0
    questions_an_hour: float = 10


class Place(NamedTuple):
    site: Site
    kind: Kind


def metres(a: Point, b: Point | Site) -> float:
    return math.hypot(a.lat - b.lat, a.lon - b.lon) * DEGREE_M


def around(centre: Point | Site, radius_m: float, chance: Random) -> Point:
    """Anywhere in a disc."""
    way, bearing = radius_m * math.sqrt(chance.random()) / DEGREE_M, chance.random() * math.tau
    return Point(centre.lat + way * math.cos(bearing), centre.lon + way * math.sin(bearing))


class Town:
    def __init__(self, area: Area, chance: Random) -> None:
        self.radius_m = 1000 * math.sqrt(area.km2 / math.pi)
        self.places = self._lay_out(area.places, chance)
        chance.shuffle(self.places)
        self._popularity = list(accumulate(rank**-ZIPF for rank in range(1, area.places + 1)))
        count = max(1, round(area.questions_an_hour * ASKING_S / HOUR))
        times = sorted(FIRST_QUESTION + chance.random() * ASKING_S for _ in range(count))
        self.questions = [_question(number, self.pick(chance).site, time) for number, time in enumerate(times)]

    def pick(self, chance: Random) -> Place:
        return chance.choices(self.places, cum_weights=self._popularity)[0]

    def _lay_out(self, count: int, chance: Random) -> list[Place]:
        places, mall, mall_shops = [], ORIGIN, 0
        for number, kind in enumerate(islice(cycle(MIX), count)):
            at, building, floor = around(ORIGIN, self.radius_m, chance), None, None
            if kind.in_mall:
                mall = mall if mall_shops % SHOPS_A_MALL else at
                at = around(mall, MALL_EXTENT_M, chance)
                building, floor = f"mall {mall_shops // SHOPS_A_MALL}", str(mall_shops % MALL_FLOORS)
                mall_shops += 1
            places.append(Place(Site(*at, kind.extent_m, f"place {number}", None, building, floor), kind))
        return places


def _question(number: int, site: Site, time: float) -> Question:
    return Question(
        id=str(number),
        spot=str(site.place_id),
        site=site,
        text="",
        kind="yes_no",
        choices=("Right", "Wrong"),
        fresh_s=FRESH_S,
        created_at=time,
        wanted_at=time,
        expires_at=time + TTL_S,
    )
