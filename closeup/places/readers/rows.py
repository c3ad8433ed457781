"""From rows of named fields, whichever format they came in, to records."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from closeup.domain import Invalid
from closeup.places.place import LARGEST_EXTENT_M
from closeup.places.readers import values
from closeup.places.readers.findings import CLOSED, NO_NAME, NO_POSITION, Credit, Finding, Layout, Remark, Skipped
from closeup.places.readers.headings import ROLES, columns_for, named_somehow, plain, roles_of
from closeup.places.readers.shapes import Spot, projection_from, spot_of
from closeup.places.readers.values import text_of
from closeup.store.places import Record

Fields = dict[str, Any]
Row = tuple[int, Fields]

SAMPLE = 500  # rows from which the columns are chosen
LONGEST_LABEL = 60  # descriptions no longer than this, and mostly different, are names
MISPLACED_SHARE = 0.1  # of positions: fewer are slips in single rows, more are a fault of the whole file
SWAPPED, OFF_THE_GLOBE = "latitude and longitude swapped", "position not in degrees"
CREDITS = {"names.primary": "Overture Maps Foundation", "fsq_place_id": "Foursquare Open Source Places"}

_PLACEHOLDER = re.compile(r"kml_\d+|untitled( placemark)?|", re.IGNORECASE)
_GONE = re.compile(
    r"(permanently[ _])?closed([ _](permanently|down))?|demolished|inactive"
    r"|under[ _]construction|plann(ed|ing)|proposed",
    re.IGNORECASE,
)
_NO = frozenset({"", "0", "false", "no", "n", "f"})
_CELLS = re.compile(r"<t[hd]\b[^<>]*>([^<]*)</t[hd]>\s*<td\b[^<>]*>([^<]*)</td>\s*</tr>", re.IGNORECASE)


def flattened(nested: Fields, prefix: str = "") -> Fields:
    """Nested fields under dotted names, and the fields of the HTML table that GIS exports put in a description."""
    flat: Fields = {}
    for key, value in nested.items():
        name = prefix + key
        if isinstance(value, dict):
            flat |= {name: value} if is_geometry(value) else flattened(value, name + ".")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            for item in filter(lambda item: isinstance(item, dict), value):
                for inner, each in flattened(item, name + ".").items():
                    flat.setdefault(inner, []).append(each)
        elif isinstance(value, list) and len(value) in (2, 3) and isinstance(value[0], float | Decimal):
            flat |= {f"{name}.{at}": each for at, each in enumerate(value)}  # the order of a bare pair is unknown
        elif isinstance(value, str) and "</td>" in value:
            flat = {html.unescape(head).strip(): html.unescape(cell) for head, cell in _CELLS.findall(value)} | flat
        else:
            flat[name] = value
    return flat


def is_geometry(value: Fields) -> bool:
    return "type" in value and ("coordinates" in value or "geometries" in value)


def read_rows(rows: Iterable[Row], layout: Layout, unit: str) -> Iterator[Finding]:
    """`unit` is what the rows' numbers count, for messages: "line", "feature"."""
    rest = iter(rows)
    if not (sample := list(islice(rest, SAMPLE))):
        return
    reader = _Reader([fields for _, fields in sample], layout)
    yield from (Credit(text) for heading, text in CREDITS.items() if heading in reader.headings)
    if not layout.name_column and plain(reader.name) not in ("name", "namesprimary"):
        yield Remark(f"Names are from the column {reader.name!r}; --name-column chooses another.")
    outcomes: Counter[str] = Counter()
    for number, fields in chain(sample, rest):
        found = reader.read(fields)
        if isinstance(found, Skipped):
            outcomes[found.reason] += 1
            yield found._replace(where=f"{unit} {number}")
        else:
            outcomes[""] += 1
            yield found
    reader.refuse_misplaced(outcomes)


class _Reader:
    def __init__(self, sample: list[Fields], layout: Layout) -> None:
        self.headings = list(dict.fromkeys(chain.from_iterable(sample)))
        self._sample, self._projection = sample, projection_from(layout.crs)
        self._given = {
            role: self._column(option, f"--{role}-column")
            for role in ("name", "lat", "lon", "category", "address")
            if (option := getattr(layout, f"{role}_column"))
        }
        self._lat, self._lon = self._choose("lat"), self._choose("lon")
        self._whole = None if "lat" in self._given and "lon" in self._given else self._choose_whole()
        if not (self._whole or (self._lat and self._lon)):
            raise Invalid(f"no position was found; name two of {self._listed()} with --lat-column and --lon-column.")
        self.name = self._given.get("name") or self._choose_name()
        self._plan = lru_cache(256)(self._columns_by_role)

    def read(self, fields: Fields) -> Record | Skipped:
        found: dict[str, str] = {}
        plan, naming = self._plan(tuple(fields))
        for role, column in plan:
            if role not in found and (text := text_of(fields[column])):
                found[role] = text
        others = [name for column in naming for name in _names_in(fields[column])]
        if not (name := text_of(fields.get(self.name)) or text_of(others)):
            return Skipped(NO_NAME, "")
        if isinstance(spot := self._spot(fields), str):
            return Skipped(spot, "")
        get = found.get
        extent_m = spot.extent_m or (
            "extent" in found and min(abs(values.degrees(found["extent"]) or 0), LARGEST_EXTENT_M)
        )
        building = get("building", "")
        record = Record(
            name,
            spot.lat,
            spot.lon,
            get("category", ""),
            address_of(found),
            "\n".join(dict.fromkeys(others)),
            "" if building in (name, "yes") else building,
            get("floor", ""),
            float(extent_m),
            origin=get("origin", ""),
            key=get("key", ""),
        )
        gone = (
            _GONE.fullmatch(get("status", ""))
            or _GONE.fullmatch(record.category)
            or get("closed", "").lower() not in _NO
        )
        return Skipped(CLOSED, "", record) if gone else record

    def refuse_misplaced(self, outcomes: Counter[str]) -> None:
        tolerated = MISPLACED_SHARE * (outcomes[""] + outcomes[CLOSED])
        if outcomes[OFF_THE_GLOBE] > max(tolerated, bool(outcomes[""])):
            raise Invalid(
                "the positions are not degrees; if they are projected, name their system with --crs, as in "
                "--crs EPSG:27700, and otherwise their columns with --lat-column and --lon-column."
            )
        if outcomes[SWAPPED] > tolerated:
            way_out = f"pass --lat-column {self._lon!r} --lon-column {self._lat!r}"
            way_out = "export the file again with the two the other way round" if self._whole else way_out
            raise Invalid(f"latitudes beyond 90 show that latitude and longitude are swapped; {way_out}.")

    def _spot(self, fields: Fields) -> Spot | str:
        """Where a row is, or why that cannot be told."""
        spot, pair = None, [fields.get(self._lat), fields.get(self._lon)]
        if self._whole and (whole := fields.get(self._whole)):
            if isinstance(whole, str) and (parts := _pair_in(whole)):
                pair = list(parts)
            else:
                spot = spot_of(whole, self._projection)
        if spot is None:
            y, x = map(values.projected if self._projection else values.degrees, pair)
            if x is None or y is None:
                return "unreadable position" if all(map(text_of, pair)) else NO_POSITION
            spot = Spot(*self._projection(x, y)[::-1]) if self._projection and (x or y) else Spot(y, x)
        if abs(spot.lat) <= 90 and abs(spot.lon) <= 180:
            return spot if spot.lat or spot.lon else NO_POSITION
        return SWAPPED if abs(spot.lat) <= 180 and abs(spot.lon) <= 90 else OFF_THE_GLOBE

    def _columns_by_role(self, headings: tuple[str, ...]) -> tuple[list[tuple[str, str]], list[str]]:
        """Rows of JSON differ in their fields, so this is worked out for each set of them."""
        given = [(role, self._given[role]) for role in ("category", "address") if self._given.get(role) in headings]
        roles = ROLES.keys() - {"name", "lat", "lon", "position", "geometry", "other_names", *self._given}
        guessed = [(role, column) for role in roles for column in columns_for(role, headings)]
        return given + guessed, [column for column in columns_for("other_names", headings) if column != self.name]

    def _column(self, wanted: str, option: str) -> str:
        alike = (heading for heading in self.headings if plain(heading) == plain(wanted))
        if found := wanted if wanted in self.headings else next(alike, None):
            return found
        raise Invalid(f"there is no column {wanted!r}; give {option} one of {self._listed()}.")

    def _choose(self, role: str) -> str:
        """Of two that fit, such as `X` and `Longitude`, the likelier one that has values."""
        columns = columns_for(role, self.headings)
        return self._given.get(role) or next(
            (each for each in columns if self._texts(each)), columns[0] if columns else ""
        )

    def _choose_whole(self) -> str | None:
        """A column that holds the whole position."""
        for column in columns_for("geometry", self.headings):
            if any(
                spot_of(fields[column]) for fields in self._sample if fields.get(column) and _is_shape(fields[column])
            ):
                return column
        pairs = (column for column in columns_for("position", self.headings) if any(map(_pair_in, self._texts(column))))
        return None if self._lat and self._lon else next(pairs, None)

    def _choose_name(self) -> str:
        def usable(columns: Iterable[str]) -> list[str]:
            return [column for column in columns if not all(map(_PLACEHOLDER.fullmatch, self._texts(column)))]

        if plainly := usable(columns_for("name", self.headings)):
            return plainly[0]
        if len(somehow := usable(named_somehow(self.headings))) > 1:
            raise Invalid(f"any of {', '.join(map(repr, somehow))} could hold the names; choose with --name-column.")
        labels = (each for each in self.headings if plain(each) == "description" and _are_labels(self._texts(each)))
        buildings = (
            each
            for each in self.headings
            if roles_of(each).get("building") in (0, 1) and _are_labels(self._texts(each))
        )
        if found := next(chain(somehow, labels, buildings), None):
            return found
        raise Invalid(f"no column holds names; choose one of {self._listed()} with --name-column.")

    def _texts(self, column: str) -> list[str]:
        return [text for fields in self._sample if (text := text_of(fields.get(column)))]

    def _listed(self) -> str:
        return ", ".join(repr(heading[:40]) for heading in self.headings[:30])


def address_of(parts: dict[str, str]) -> str:
    """One line from whichever of an address's parts there are, without saying any twice."""
    line = parts.get("address") or f"{parts.get('number', '')} {parts.get('street', '')}".strip()
    for role in ("district", "town", "postcode"):
        if (part := parts.get(role)) and f" {part.casefold()} " not in f" {line.casefold().replace(',', ' ')} ":
            line = f"{line}, {part}" if line else part
    return line


def _names_in(value: object) -> list[str]:
    if isinstance(value, list):  # Parquet gives a map as pairs
        return [name for item in value for name in _names_in(item[1] if isinstance(item, tuple) else item)]
    return [name for name in map(str.strip, re.split("[;|]", text_of(value))) if name]


def _pair_in(text: str) -> list[str]:
    parts = values.halves(text) if len(text) <= 2 * values.LONGEST_NUMBER else []
    return parts if all(values.degrees(part) is not None for part in parts) else []


def _is_shape(value: object) -> bool:
    return not isinstance(value, int | float | list)


def _are_labels(texts: list[str]) -> bool:
    return bool(texts) and max(map(len, texts)) <= LONGEST_LABEL and len(set(texts)) > len(texts) / 2
