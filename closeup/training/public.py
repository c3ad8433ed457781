"""The public data that training may use. Every part is optional; docs/training.md says where each is published."""

import csv
import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

import msgspec

from closeup.understanding.evaluation import read_lines

# Only sources whose licence lets shipped weights learn from them.
_TRAINABLE = ("osm-", "geoer-osm", "ecda-", "sfa-", "nparks", "fhrs-", "airportsdata", "openbrewerydb", "overture")
_KIND_OF_CATEGORY = {
    kind: re.compile(pattern, re.IGNORECASE)
    for kind, pattern in {
        "carpark": "parking", "fuel": "fuel|gas_station", "airport": "airport", "mall": "mall|shopping$",
        "bar": r"pub\b|\bbar\b|brewery", "eatery": "restaurant|cafe|food|takeaway|hawker|coffee|bakery",
        "shop": "shop|retail|store|market", "hotel": "hotel|accommodation", "beach": "beach",
        "park": "park|garden|camp|river|lake", "station": "transport|station|bus_stop", "worship": "worship|church",
        "campus": "school|college|university|library", "clinic": "clinic|hospital|pharmacy|dent", "sport": "sport|gym",
        "attraction": "tourism|historic|landmark|museum", "office": "bank|office", "mountain": "mountain|geography",
    }.items()
}  # fmt: skip
_COMPANY = re.compile(r"\s*(\(.*|\b(pte|ltd|limited|llc|inc|plc)\b.*| - .*|,.*| t/a .*|[/@].*)", re.IGNORECASE)
# Nobody types a longer name in full.
MOST_NAME_WORDS = 5


class _Text(msgspec.Struct):
    text: str


class _Span(msgspec.Struct):
    label: str
    text: str


class _Spanned(_Text):
    spans: list[_Span]


def texts(paths: Iterable[Path]) -> list[str]:
    return [row.text for path in paths for row in read_lines(path, _Text)]


def sample_reviews(paths: Iterable[Path], most: int) -> list[str]:
    """As many from each file, so that the largest corpus does not set the subjects."""
    files = [texts([path]) for path in paths]
    return [text for file in files for text in Random(0).sample(file, min(len(file), max(1, most // len(files))))]


class PublicData:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def review_files(self) -> list[Path]:
        return self._files("reviews/*.jsonl*")

    def web_questions(self) -> list[str]:
        return texts(self._files("queries/nq-open.*") + self._files("queries/wellformedness.*"))

    def bookings(self) -> list[str]:
        """Requests that name a place and a time, and yet ask nothing of anyone who is there."""
        return texts(self._files("spans/snips-BookRestaurant.*"))

    def place_names(self) -> dict[str, list[str]]:
        """Names by kind of place; `locality` has towns, and `other` what fits no kind."""
        names: defaultdict[str, set[str]] = defaultdict(set)
        kinds: dict[str, str] = {}
        for row in self._places():
            if (category := row["category"]) not in kinds:
                kinds[category] = next((k for k, found in _KIND_OF_CATEGORY.items() if found.search(category)), "other")
            names[kinds[category]].add(_COMPANY.sub("", row["name"]).strip())
            if row["source"] == "airportsdata" and row["address"].count(",") == 2:
                names["locality"].add(row["address"].partition(",")[0])
        labels = {"city": "locality", "geographic_poi": "park", "restaurant_name": "eatery", "location_name": "venue"}
        for path in self._files("spans/snips-*"):
            for span in (span for row in read_lines(path, _Spanned) for span in row.spans if span.label in labels):
                names[labels[span.label]].add(span.text.strip())
        return {
            kind: sorted(name for name in found if len(name) > 2 and len(name.split()) <= MOST_NAME_WORDS)
            for kind, found in names.items()
        }

    def _places(self) -> Iterator[dict[str, str]]:
        for path in self._files("places/singapore.csv.gz") + self._files("places/world.csv.gz"):
            with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
                rows = csv.DictReader(file)
                yield from (
                    row for row in rows if row["source"].startswith(_TRAINABLE) or row["source"] == "nea-hawker"
                )

    def _files(self, pattern: str) -> list[Path]:
        return sorted(self._folder.glob(pattern)) if self._folder else []
