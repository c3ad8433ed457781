"""The first rows of a table, from which its columns are chosen."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from closeup.domain import Invalid
from closeup.places.readers.findings import Layout, NoPositions
from closeup.places.readers.headings import columns_for, named_somehow, plain
from closeup.places.readers.values import text_of

Fields = dict[str, Any]

LONGEST_LABEL = 60  # texts no longer than this, and mostly different, may be names
VAGUE = ("place", "label")  # beside "Shop name", these may as well be its town or its mark on a plan
LABELLING = (
    "description",
    "buildingname",
    "building",
    "site",
    "facility",
    "location",
)  # hold names if nothing else does

_PLACEHOLDER = re.compile(r"kml_\d+|untitled( placemark)?", re.IGNORECASE)
_WORDS = re.compile(r"(?!POINT\b).*[^\W\d]{2}")


class Sample:
    def __init__(self, rows: list[Fields], layout: Layout) -> None:
        self.rows, self.headings = rows, list(dict.fromkeys(chain.from_iterable(rows)))
        self._layout = layout

    def given(self, role: str) -> str | None:
        """The column that the operator named for a role."""
        wanted = getattr(self._layout, f"{role}_column", None)
        return wanted and self._column(wanted, role)

    def columns(self, role: str) -> list[str]:
        """The one that the operator named, or else those that may have a role, likeliest and filled first."""
        if given := self.given(role):
            return [given]
        return sorted(columns_for(role, self.headings), key=lambda column: not self.texts(column))

    def name_column(self) -> str:
        if given := self.given("name"):
            return given
        plainly, somehow = self._usable(self.columns("name"))[:1], self._usable(named_somehow(self.headings))
        if plainly and plain(plainly[0]) not in VAGUE:
            return plainly[0]
        if len(rivals := plainly + somehow) > 1:
            raise Invalid(f"any of {', '.join(map(repr, rivals))} could hold the names; choose with --name-column.")
        labels = (each for word in LABELLING for each in self.headings if plain(each) == word and self._labels(each))
        if found := next(chain(rivals, labels), None):
            return found
        raise Invalid(f"no column holds names; choose one of {self.listed()} with --name-column.")

    def texts(self, column: str) -> list[str]:
        return [text for fields in self.rows if (text := text_of(fields.get(column)))]

    def listed(self) -> str:
        return ", ".join(repr(heading[:40]) for heading in self.headings[:30])

    def _column(self, wanted: str, role: str) -> str:
        alike = (heading for heading in self.headings if plain(heading) == plain(wanted))
        if found := wanted if wanted in self.headings else next(alike, None):
            return found
        fault = NoPositions if role in ("lat", "lon") else Invalid
        raise fault(f"there is no column {wanted!r}; give --{role}-column one of {self.listed()}.")

    def _usable(self, columns: Iterable[str]) -> list[str]:
        return [column for column in columns if not all(map(_PLACEHOLDER.fullmatch, self.texts(column)))]

    def _labels(self, column: str) -> bool:
        texts = self.texts(column)
        worded = set(filter(_WORDS.match, texts))
        return len(worded) > len(texts) / 2 and max(map(len, texts)) <= LONGEST_LABEL
