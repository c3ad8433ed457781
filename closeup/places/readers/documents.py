"""JSON in all its layouts: GeoJSON, an array (bare or wrapped), one object a line, and Overpass replies."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ijson

from closeup.domain import Invalid, TooLarge, Unavailable
from closeup.places.readers.findings import Credit, Finding, Layout
from closeup.places.readers.osm import read_elements
from closeup.places.readers.rows import Fields, flattened, read_rows
from closeup.places.readers.values import text_of

DEEPEST = 64  # levels of nesting; a collection of multipolygons has 8
BUFFER = 2048  # bytes parsed at a time; the parser's memory grows with the square of the nesting within them
NOTED = frozenset({"type", "crs.properties.name", "remark", "attribution", "elements.item.type"})


def read_json(path: Path, layout: Layout) -> Iterator[Finding]:
    prefix, noted = survey(path)
    if prefix == "elements.item" and noted.get("elements.item.type") in ("node", "way", "relation", "area", "count"):
        yield from read_elements(lambda: objects_at(path, prefix))
        return
    if "attribution" in noted:
        yield Credit(noted["attribution"])
    layout = layout._replace(crs=layout.crs or noted.get("crs.properties.name"))
    rows = enumerate(map(_fields, objects_at(path, prefix)), 1)
    yield from read_rows(rows, layout, "feature" if prefix == "features.item" else "item")


def survey(path: Path) -> tuple[str, dict[str, str]]:
    """Check that a file is whole. Returns the path to its places, and what it says of itself."""
    try:
        prefix, noted = _scan(path)
    except (ijson.JSONError, UnicodeError) as error:
        said = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        cause, _, context = said.partition("\n")
        place = f" near {around!r}" if (around := text_of(context.partition("\n")[0])) else ""
        raise Invalid(f"it is not valid JSON{place} ({cause.rstrip('.')}); repair it or export it again.") from None
    if noted.get("remark", "").startswith("runtime error"):
        raise Unavailable(f"Overpass gave up part-way ({noted['remark']}); try again, or ask for a smaller area.")
    return prefix, noted


def objects_at(path: Path, prefix: str) -> Iterator[Fields]:
    return (item for item in _parsed(path, ijson.items, prefix) if isinstance(item, dict))


def _parsed(path: Path, parser: Any, *arguments: str) -> Iterator[Any]:
    with path.open("rb") as file:
        if file.read(3) != b"\xef\xbb\xbf":
            file.seek(0)
        # Decimals rather than floats, with which the parser refuses ids of more than 63 bits.
        yield from parser(file, *arguments, multiple_values=True, allow_comments=True, buf_size=BUFFER)


def _scan(path: Path) -> tuple[str, dict[str, str]]:
    """In a layout that is not known, the places are the longest outermost array of objects."""
    lengths: Counter[str] = Counter()
    noted: dict[str, str] = {}
    depth = arrays = documents = 0
    for prefix, event, value in _parsed(path, ijson.parse):
        if event in ("start_map", "start_array"):
            if (depth := depth + 1) > DEEPEST:
                raise TooLarge(f"its JSON is nested more than {DEEPEST} deep, which no list of places is.")
            arrays += event == "start_array"
            documents += not prefix
            if event == "start_map" and arrays == 1 and prefix.rpartition(".")[2] == "item":
                lengths[prefix] += 1
        elif event in ("end_map", "end_array"):
            depth, arrays = depth - 1, arrays - (event == "end_array")
        elif prefix in NOTED and event == "string":
            noted[prefix] = text_of(value)
    if known := next((each for each in ("features.item", "elements.item", "item") if lengths[each]), None):
        return known, noted
    if documents > 1 or noted.get("type") == "Feature":
        return "", noted
    return max(lengths, key=lengths.__getitem__, default="features.item" if "type" in noted else ""), noted


def _fields(item: Fields) -> Fields:
    if "geometry" not in item or not ("properties" in item or item.get("type") == "Feature"):
        return flattened(item)
    properties = item.get("properties")
    own = {"id": item.get("id")} | (flattened(properties) if isinstance(properties, dict) else {})
    return own | {"geometry": item.get("geometry")}
