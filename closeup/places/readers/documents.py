"""JSON in all its layouts: GeoJSON, an array (bare or wrapped), one object a line, and Overpass replies."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import ijson

from closeup.domain import Invalid, TooLarge
from closeup.places.readers.columns import Fields
from closeup.places.readers.findings import Credit, Finding, Layout
from closeup.places.readers.headings import POSITIONAL, roles_of
from closeup.places.readers.objects import objects_in, rows_of, rows_of_wrapper
from closeup.places.readers.osm import read_elements, refuse_unfinished
from closeup.places.readers.rows import read_rows
from closeup.places.readers.tables import read_table
from closeup.places.readers.values import text_of

DEEPEST = 64  # levels of nesting; a collection of multipolygons has 8
BUFFER = 2048  # bytes parsed at a time; the parser's memory grows with the square of the nesting within them
NOTED = frozenset({"type", "crs.properties.name", "remark", "attribution", "osm3s.copyright", "elements.item.type"})
ELEMENTS = "elements.item"


class Survey(NamedTuple):
    prefix: str  # ijson's path to the places; empty where each document has to be searched for them
    noted: dict[str, str]  # what the file says of itself
    wrapped: bool = False  # the document may be a wrapper, even if it has a name and a centre of its own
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
        rows = (row for item in objects_at(path, prefix) for row in (rows_of_wrapper if wrapped else rows_of)(item))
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
    refuse_unfinished(found.noted.get("remark", ""))
    return found


def objects_at(path: Path, prefix: str) -> Iterator[Fields]:
    return (each for item in _parsed(path, ijson.items, prefix) for each in objects_in(item))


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
