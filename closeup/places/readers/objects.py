"""Finding the places among parsed JSON objects, however a program chose to gather them."""

from collections import defaultdict
from functools import lru_cache

from closeup.places.readers.columns import Fields
from closeup.places.readers.headings import POSITIONAL, columns_for, name_a_position, roles_of
from closeup.places.readers.rows import flattened


def rows_of(item: Fields) -> list[Fields]:
    """An object's fields; or, where it only gathers places, as a chain, a town or a category does, theirs."""
    fields = _fields(item)
    return [fields] if _is_place(fields) else _branches(item) or _within(item) or [fields]


def rows_of_wrapper(document: Fields) -> list[Fields]:
    """Of a whole document, the places that it lists count before a name and a centre of its own."""
    if any(isinstance(document[heading], list | dict) for heading in columns_for("lat", document)):
        return _transposed(document)
    rows = _within(document)
    return rows if len(rows) > 1 or any(columns_for("name", row) for row in rows) else rows_of(document)


def _transposed(document: Fields) -> list[Fields]:
    """Data frames are written column by column, each a list or an object by the rows' labels."""
    rows: defaultdict[object, Fields] = defaultdict(dict)
    for heading, cells in document.items():
        if isinstance(cells, list | dict):
            for label, cell in cells.items() if isinstance(cells, dict) else enumerate(cells):
                rows[label][heading] = cell
    return list(rows.values())


def _branches(chain: Fields) -> list[Fields]:
    """Listed positions, with nothing of their own that could be a name, share the name of what lists them."""
    shared = {heading: value for heading, value in chain.items() if not isinstance(value, list | dict)}
    listed = [_fields(each) for value in chain.values() if isinstance(value, list) for each in objects_in(value)]
    placed = list(filter(name_a_position, listed))
    nameless = all(roles_of(heading) and "name" not in roles_of(heading) for each in placed for heading in each)
    return [shared | each for each in placed] if nameless else []


def _within(holder: Fields) -> list[Fields]:
    groups = ([row for member in objects_in(value) for row in rows_of(member)] for value in holder.values())
    return [row for rows in groups if any(map(_is_place, rows)) for row in rows]


def objects_in(value: object) -> list[Fields]:
    if isinstance(value, list):
        return [each for item in value for each in objects_in(item)]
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
