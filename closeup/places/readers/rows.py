"""From rows of named fields, whichever format they came in, to records."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice

from closeup.places.place import LARGEST_EXTENT_M
from closeup.places.readers.columns import Fields, Sample
from closeup.places.readers.findings import CLOSED, NO_NAME, OPENSTREETMAP, Credit, Finding, Layout, Remark, Skipped
from closeup.places.readers.headings import POSITIONAL, ROLES, columns_for, plain
from closeup.places.readers.positions import Positions
from closeup.places.readers.values import projected, text_of
from closeup.store.places import Record

Row = tuple[int, Fields]

SAMPLE = 500  # rows from which the columns are chosen
CREDITS = {  # by a heading that only their files have
    "names.primary": "Overture Maps Foundation",
    "fsq_place_id": "Foursquare Open Source Places",
    "osm_id": OPENSTREETMAP,
    "@lat": OPENSTREETMAP,
}
DETAILS = [role for role in ROLES if role not in ("name", "other_names", *POSITIONAL)]

_OSM_ID = re.compile(r"(?:node|way|relation)/\d+")
_GONE = re.compile(
    r"(permanently[ _])?closed([ _](permanently|down))?|demolished|inactive|geschlossen|fermée?|cerrad[oa]"
    r"|under[ _]construction|plann(ed|ing)|proposed",
    re.IGNORECASE,
)
# A column headed "Closed" may also hold days of rest, or a date such as 9999-12-31 that stands for never.
_YES_OR_WHEN = re.compile(r"1|x|y|yes|t|true|closed|.*\b(?:19|20)\d\d(?:\d{4})?\b.*|\d+/\d+/\d\d", re.IGNORECASE)
_NO = re.compile("0|n|no|f|false", re.IGNORECASE)
# A school's "Level" is Primary or Secondary.
_FLOOR = re.compile(r"\d|^..?$|ground|basement|mezzanine|floor|\b(?:first|second|third|lower|upper)$", re.IGNORECASE)
_CELLS = re.compile(r"<t[hd]\b[^<>]*>([^<]*)</t[hd]>\s*<td\b[^<>]*>([^<]*)</td>\s*</tr>", re.IGNORECASE)


def flattened(nested: Fields, prefix: str = "") -> Fields:
    """Nested fields under dotted names, and the fields of the HTML table that GIS exports put in a description."""
    flat: Fields = {}
    for key, value in nested.items():
        name = prefix + key
        if isinstance(value, dict):
            flat |= {name: value} if _is_geometry(value) else flattened(value, name + ".")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            for item in filter(lambda item: isinstance(item, dict), value):
                for inner, each in flattened(item, name + ".").items():
                    flat.setdefault(inner, []).append(each)
        elif isinstance(value, list) and len(value) in (2, 3) and isinstance(value[0], int | float | Decimal):
            flat |= {f"{name}.{at}": each for at, each in enumerate(value)}  # the order of a bare pair is unknown
        elif isinstance(value, str) and "</td>" in value:
            flat = {html.unescape(head).strip(): html.unescape(cell) for head, cell in _CELLS.findall(value)} | flat
        else:
            flat[name] = value
    return flat


def _is_geometry(value: Fields) -> bool:
    return "type" in value and ("coordinates" in value or "geometries" in value)


def read_rows(rows: Iterable[Row], layout: Layout, unit: str) -> Iterator[Finding]:
    """`unit` is what the rows' numbers count, for messages: "line", "feature"."""
    rest = iter(rows)
    if not (first := list(islice(rest, SAMPLE))):
        return
    reader = _Reader(Sample([fields for _, fields in first], layout), layout)
    yield from map(Credit, reader.credits)
    if not layout.name_column and plain(reader.name) not in ("name", "namesprimary"):
        yield Remark(f"Names are from the column {reader.name!r}; --name-column chooses another.")
    placed, skipped = 0, Counter[str]()
    for number, fields in chain(first, rest):
        if isinstance(found := reader.read(fields), Record):
            placed += 1
            yield found
        else:
            skipped[found.reason] += 1
            yield found._replace(where=f"{unit} {number}")
    reader.positions.refuse_misplaced(placed + skipped[CLOSED], skipped)


class _Reader:
    def __init__(self, sample: Sample, layout: Layout) -> None:
        self.positions, self.name = Positions(sample, layout), sample.name_column()
        self.credits = [text for heading, text in CREDITS.items() if heading in sample.headings]
        if any(map(_OSM_ID.fullmatch, sample.texts("@id"))):
            self.credits.append(OPENSTREETMAP)
        self._given = {role: column for role in DETAILS if (column := sample.given(role))}
        self._plan = lru_cache(256)(self._columns_by_role)

    def read(self, fields: Fields) -> Record | Skipped:
        found: dict[str, str] = {}
        plan, naming = self._plan(tuple(fields))
        for role, column in plan:
            if role not in found and (text := text_of(fields[column])):
                found[role] = text
        others = [name for column in naming for name in _names_in(fields[column])] if naming else []
        if not (name := text_of(fields.get(self.name)) or text_of(others)):
            return Skipped(NO_NAME, "")
        if isinstance(spot := self.positions.spot(fields), str):
            return Skipped(spot, "")
        get = found.get
        record = Record(name, spot.lat, spot.lon, get("category", ""), address_of(found), extent_m=spot.extent_m)
        record.floor, record.origin, record.key = get("floor", ""), get("origin", ""), get("key", "")
        if others:
            record.other_names = "\n".join(dict.fromkeys(others))
        if "building" in found and found["building"] not in (name, "yes"):
            record.building = found["building"]
        if "level" in found and not record.floor and _FLOOR.search(found["level"]):
            record.floor = found["level"]
        if "extent" in found and not record.extent_m:
            record.extent_m = float(min(abs(projected(found["extent"].removesuffix("m")) or 0), LARGEST_EXTENT_M))
        gone = _is_gone(get("status", ""), record.category, get("closed", ""), get("active", ""))
        return Skipped(CLOSED, "", record) if gone else record

    def _columns_by_role(self, headings: tuple[str, ...]) -> tuple[list[tuple[str, str]], list[str]]:
        """Rows of JSON differ in their fields, so this is worked out for each set of them."""
        plan = [
            (role, column)
            for role in DETAILS
            for column in ([self._given[role]] if role in self._given else columns_for(role, headings))
            # OpenStreetMap's `building` is a kind, such as "retail".
            if column in headings and not (role == column == "building" and OPENSTREETMAP in self.credits)
        ]
        return plan, [column for column in columns_for("other_names", headings) if column != self.name]


@lru_cache(maxsize=4096)
def _is_gone(status: str, category: str, closed: str, active: str) -> bool:
    said = _GONE.fullmatch(status) or _GONE.fullmatch(category)
    return bool(said or _YES_OR_WHEN.fullmatch(closed) or _NO.fullmatch(active))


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
