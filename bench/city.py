"""A seeded city of made-up places, with the searches and fixes of its people."""

import csv
import json
import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

from bench.load import Request
from closeup import geo

CENTRE, RADIUS_M = (52.37, 4.9), 15_000
ONSETS = "b br ch d f g h k l m n p r s st t v w".split()
SYLLABLES = [onset + vowel for onset in ONSETS for vowel in "aeiou"]
KINDS = "cafe bakery library market station clinic park gym cinema school hotel pharmacy bar museum".split()
SEARCHES = [
    "{} queue now",
    "is {} crowded",
    "how long is the wait at {}",
    "any seats left {}",
    "{} parking full",
    "lift working at {} today",
    "raining near {} rn",
    "whats on at {} tonight",
]


class City:
    def __init__(self, places: int, seed: int = 1) -> None:
        self.chance = random.Random(seed)
        self.places = [self._place() for _ in range(places)]

    def somewhere(self) -> tuple[float, float]:
        lat, lon = geo.moved(*CENTRE, RADIUS_M * self.chance.random() ** 0.5, self.chance.uniform(0, 6.283))
        return round(lat, 6), round(lon, 6)

    def write(self, file: Path) -> Path:
        with file.open("w", newline="") as out:
            csv.writer(out).writerows([("name", "lat", "lon", "category"), *self.places])
        return file

    def searches(self) -> Iterator[Request]:
        while True:
            query = self.chance.choice(SEARCHES).format(self.chance.choice(self.places)[0].lower())
            yield Request("GET", f"/v1/search?{urlencode({'q': query})}")

    def look_ups(self) -> Iterator[Request]:
        """Each name with one letter missing, from a random position."""
        while True:
            name = self.chance.choice(self.places)[0].lower()
            slip = self.chance.randrange(1, len(name))
            query = {"q": name[:slip] + name[slip + 1 :], "near": "{},{}".format(*self.somewhere())}
            yield Request("GET", f"/v1/places?{urlencode(query)}")

    def fix(self) -> dict[str, float]:
        lat, lon = self.somewhere()
        return {"lat": lat, "lon": lon, "accuracy": 12}

    def batches(self, key: str, size: int = 1000) -> Iterator[Request]:
        """Fixes of ever more devices."""
        numbers = count()
        while True:
            fixes = [self.fix() | {"device": f"u{next(numbers)}"} for _ in range(size)]
            yield Request("POST", "/v1/locations", key, json.dumps(fixes))

    def _place(self) -> tuple[str, float, float, str]:
        words = ["".join(self.chance.choices(SYLLABLES, k=self.chance.randint(2, 3))) for _ in range(2)]
        kind = self.chance.choice(KINDS)
        return " ".join([*words[: self.chance.randint(1, 2)], kind]).title(), *self.somewhere(), kind
