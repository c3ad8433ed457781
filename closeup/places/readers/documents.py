"""JSON in all its layouts: GeoJSON, an array (bare or wrapped), one object a line, and Overpass replies."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import ijson

from closeup.domain import Invalid, TooLarge, Unavailable
from closeup.places.readers.columns import Fields
from closeup.places.readers.findings import Credit, Finding, Layout
from closeup.places.readers.headings import name_a_position, roles_of
from closeup.places.readers.osm import read_elements
from closeup.places.readers.rows import flattened, read_rows
from closeup.places.readers.tables import read_table
from closeup.places.readers.values import text_of

DEEPEST = 64  # levels of nesting; a collection of multipolygons has 8
BUFFER = 2048  # bytes parsed at a time; the parser's memory grows with the square of the nesting within them
NOTED = frozenset({"type", "crs.properties.name", "remark", "attribution", "osm3s.copyright", "elements.item.type"})
ELEMENTS = "elements.item"
POSITIONAL = frozenset({"lat", "lon", "position", "geometry"})


class Survey(NamedTuple):
    prefix: str  # ijson's path to the places; empty where each document has to be searched for them
    noted: dict[str, str]  # what the file says of itself
    wrapped: bool = False  # the one document is a wrapper, even if it has a name and a centre of its own
    tabular: bool = False  # its rows are arrays, as a spreadsheet's are


def read_json(path: Path, layout: Layout) -> Iterator[Finding]:
    prefix, noted, wrapped, tabular = survey(path)
    if "osm3s.copyright" in noted or noted.get(f"{ELEMENTS}.type") in ("node", "way", "relation", "area", "count"):
        yield from read_elements(lambda: objects_at(path, ELEMENTS))
        return
    if "attribution" in noted:
        yield Credit(noted["attribution"])
    layout = layout._replace(crs=layout.crs or noted.get("crs.properties.name"))
    if tabular:
        lines = (list(map(text_of, row)) for row in _parsed(path, ijson.items, prefix) if isinstance(row, list))
        yield from read_table(enumerate(lines, 1), layout, "row")
    else:
        rows = (row for item in objects_at(path, prefix) for row in (wrapped and _within(item)) or _rows(item))
        yield from read_rows(enumerate(rows, 1), layout, "feature" if prefix == "features.item" else "item")


def survey(path: Path) -> Survey:
    """Check that a file is whole, and find where its places are."""
    try:
        found = _scan(path)
    except (ijson.JSONError, UnicodeError) as error:
        said = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        cause, _, context = said.partition("\n")
        place = f" near {around!r}" if (around := text_of(context.partition("\n")[0])) else ""
        raise Invalid(f"it is not valid JSON{place} ({cause.rstrip('.')}); repair it or export it again.") from None
    if (remark := found.noted.get("remark", "")).startswith("runtime error"):
        raise Unavailable(f"Overpass gave up part-way ({remark}); try again, or ask for a smaller area.")
    return found


def objects_at(path: Path, prefix: str) -> Iterator[Fields]:
    return (each for item in _parsed(path, ijson.items, prefix) for each in _objects_in(item))


def _parsed(path: Path, parser: Any, *arguments: str) -> Iterator[Any]:
    with path.open("rb") as file:
        if file.read(3) != b"\xef\xbb\xbf":
            file.seek(0)
        # Decimals rather than floats, with which the parser refuses ids of more than 63 bits.
        yield from parser(file, *arguments, multiple_values=True, allow_comments=True, buf_size=BUFFER)


def _scan(path: Path) -> Survey:
    """One array with all the positions is streamed. With none to be seen, the longest may call them otherwise."""
    lengths: Counter[tuple[str, bool]] = Counter()  # of the outermost arrays, by prefix and whether they hold arrays
    placed: set[str] = set()  # the outermost arrays with positions in them; "" for positions outside any
    noted: dict[str, str] = {}
    outer, depth, arrays, documents = "", 0, 0, 0
    for prefix, event, value in _parsed(path, ijson.parse):
        if event == "map_key":
            if outer not in placed and not POSITIONAL.isdisjoint(roles_of(value)):
                placed.add(outer)
        elif event in ("start_map", "start_array"):
            if (depth := depth + 1) > DEEPEST:
                raise TooLarge(f"its JSON is nested more than {DEEPEST} deep, which no list of places is.")
            documents += depth == 1
            if arrays and prefix == outer:
                lengths[outer, event == "start_array"] += 1
            if event == "start_array" and (arrays := arrays + 1) == 1:
                outer = f"{prefix}.item".lstrip(".")
        elif event == "end_map":
            depth -= 1
        elif event == "end_array":
            depth, arrays = depth - 1, arrays - 1
            outer = outer if arrays else ""
        elif prefix in NOTED and event == "string":
            noted[prefix] = text_of(value)
    if noted.get("type") == "Feature" or (documents > 1 and "" in placed):
        return Survey("", noted)
    if noted.get("type") == "FeatureCollection":
        return Survey("features.item", noted)
    if placed:
        only = placed.pop() if len(placed) == 1 else ""
        return Survey(only, noted, wrapped=not only)
    prefix, tabular = max(lengths, key=lengths.__getitem__, default=("", False))
    return Survey("", noted) if documents > 1 and prefix != "item" else Survey(prefix, noted, tabular=tabular)


def _rows(item: Fields) -> list[Fields]:
    """An object's fields; or, where it only gathers places, as a town or a category does, theirs."""
    fields = _fields(item)
    return [fields] if _is_place(fields) else _within(item) or [fields]


def _within(holder: Fields) -> list[Fields]:
    groups = ([row for member in _objects_in(value) for row in _rows(member)] for value in holder.values())
    return [row for rows in groups if any(map(_is_place, rows)) for row in rows]


def _objects_in(value: object) -> list[Fields]:
    if isinstance(value, list):
        return [each for item in value for each in _objects_in(item)]
    return [value] if isinstance(value, dict) else []


def _is_place(fields: Fields) -> bool:
    return _describe_a_place(tuple([name for name, value in fields.items() if not isinstance(value, list)]))


@lru_cache(maxsize=256)
def _describe_a_place(headings: tuple[str, ...]) -> bool:
    """A position, and something else that is the object's own."""
    return name_a_position(headings) and any(
        "." not in each and POSITIONAL.isdisjoint(roles_of(each)) for each in headings
    )


def _fields(item: Fields) -> Fields:
    if "geometry" not in item or not ("properties" in item or item.get("type") == "Feature"):
        return flattened(item)
    properties = item.get("properties")
    own = {"id": item.get("id")} | (flattened(properties) if isinstance(properties, dict) else {})
    return own | {"geometry": item.get("geometry")}
