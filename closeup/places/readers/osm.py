"""OpenStreetMap: which elements are places, and where they are. Elements have the form that Overpass gives them."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import shapely

from closeup.domain import Invalid, Unavailable
from closeup.places.readers.findings import CLOSED, NO_POSITION, OPENSTREETMAP, Credit, Finding, Skipped, need
from closeup.places.readers.rows import address_of
from closeup.places.readers.shapes import Spot, spot_of
from closeup.places.readers.values import text_of
from closeup.store.places import Record

Element = dict[str, Any]
Corner = tuple[float, float]  # longitude, latitude

# The keys that make a named element a place, most telling first, with the values that do; none means any.
PLACE_TAGS: dict[str, tuple[str, ...]] = {
    "aeroway": ("aerodrome", "terminal", "gate", "heliport"),
    "railway": ("station", "halt", "tram_stop"),
    "amenity": (),
    "shop": (),
    "tourism": (),
    "leisure": (),
    "healthcare": (),
    "historic": (),
    "office": (),
    "craft": (),
    "highway": ("bus_stop", "services", "rest_area"),
    "public_transport": (),
    "natural": ("beach", "peak"),
    "place": ("square",),
    "barrier": ("border_control",),
    "indoor": ("room", "area"),
    "building": (),
}
ADDRESS_TAGS = {
    "address": "addr:full",
    "number": "addr:housenumber",
    "street": "addr:street",
    "district": "addr:suburb",
    "town": "addr:city",
    "postcode": "addr:postcode",
}
_OTHER_NAME = re.compile(
    r"(?:(?:alt|short|official|old|loc|int|nat|reg)_name|name|brand)(?::[a-z]{2,3}(?:[-_]\w+)?)?|iata"
)
_FORMER = re.compile("(?:disused|abandoned|was|demolished|closed|removed):(?:amenity|shop|tourism|leisure|railway)")
_REMARK, REMARK_WITHIN = re.compile("<remark>([^<]*)"), 4096  # bytes from the end
MANY_LANGUAGES = 10  # a place translated this often is known abroad


def category_of(tags: dict[str, str]) -> str:
    """Empty for what is not a place: a street, a bus route, a boundary."""
    if tags.get("type") not in ("route", "route_master", "network"):
        for key, wanted in PLACE_TAGS.items():
            if (value := tags.get(key, "no")) != "no" and (not wanted or value in wanted):
                return f"{key}={value}"
    return ""


def refuse_unfinished(remark: str) -> None:
    """Overpass reports a time-out in a remark at the end of an otherwise sound reply."""
    if remark.startswith("runtime error"):
        raise Unavailable(f"Overpass gave up part-way ({remark}); try again, or ask for a smaller area.")


def read_elements(elements: Callable[[], Iterable[Element]]) -> Iterator[Finding]:
    """Overpass lists a way's nodes before or after it, so the elements are gone through twice."""
    outlines = Outlines()
    try:
        for element in elements():
            if element["type"] == "node" and "lat" in element:
                outlines.nodes[element["id"]] = _corner(element)
            elif element["type"] == "way" and "nodes" in element:
                outlines.ways[element["id"]] = element["nodes"]
        yield Credit(OPENSTREETMAP)
        yield from _findings(elements(), outlines)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise Invalid(f"an element is not as Overpass writes it ({error!r}); export the file again.") from None


def read_osm(path: Path, encoding: str) -> Iterator[Finding]:
    """PBF or XML. The positions of all nodes go to a file, and only the outlines of places are kept in memory."""
    need("osmium", "Reading OpenStreetMap's PBF and XML")
    import osmium
    from osmium.filter import IdFilter, KeyFilter
    from osmium.osm import NODE, RELATION, WAY

    def scan(kind: Any, *filters: Any) -> Iterator[Any]:
        processor = osmium.FileProcessor(osmium.io.File(str(path), encoding), kind)
        for each in filters:
            processor.with_filter(each)
        return iter(processor)

    def having(kind: Any, ids: set[int]) -> Iterator[Any]:
        # An editor numbers what is not yet uploaded below zero, which neither the filter nor the file can hold.
        quick = [IdFilter(ids)] if min(ids, default=0) >= 0 else []
        return (each for each in (scan(kind, *quick) if ids else ()) if each.id in ids)

    def places(kind: Any, outline: Callable[[Any], Element], *first: Any) -> Iterator[Element]:
        for each in scan(kind, *first, KeyFilter("name", "brand"), KeyFilter(*PLACE_TAGS)):
            if each.visible and category_of(tags := dict(each.tags)):
                yield outline(each) | {"id": each.id, "tags": tags}

    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - REMARK_WITHIN, 0))
        refuse_unfinished(text_of(_REMARK.findall(file.read().decode(errors="replace"))))
    yield Credit(OPENSTREETMAP)
    try:
        with tempfile.TemporaryDirectory(prefix="closeup-") as scratch:
            locations = osmium.index.create_map(f"sparse_file_array,{scratch}/nodes")
            outlines, locate = Outlines(), osmium.NodeLocationsForWays(locations)
            locate.ignore_errors()
            yield from _findings(places(NODE, _node, locate), outlines)
            shapes = [*places(WAY, _way, locate), *places(RELATION, _relation)]
            members = [(each["type"], each["ref"]) for shape in shapes for each in shape.get("members", ())]
            for way in having(WAY, {ref for kind, ref in members if kind == "way"}):
                outlines.ways[way.id] = _way(way)["nodes"]
            lines = [*outlines.ways.values(), *(shape.get("nodes", ()) for shape in shapes)]
            refs = {ref for line in lines for ref in line} | {ref for kind, ref in members if kind == "node"}
            drawn = {node.id: node.location for node in having(NODE, {ref for ref in refs if ref < 0})}
            for ref in refs:
                with suppress(KeyError):
                    if (location := drawn[ref] if ref < 0 else locations[ref]).valid():
                        outlines.nodes[ref] = location.lon, location.lat
        yield from _findings(shapes, outlines)
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise Invalid(
            f"it cannot be read as OpenStreetMap data ({error}); download it again, from Overpass as JSON."
        ) from None


def _node(node: Any) -> Element:
    location = node.location
    return {"type": "node", "lat": location.lat, "lon": location.lon} if location.valid() else {"type": "node"}


def _way(way: Any) -> Element:
    return {"type": "way", "nodes": [node.ref for node in way.nodes]}


def _relation(relation: Any) -> Element:
    kinds = {"n": "node", "w": "way", "r": "relation"}
    return {"type": "relation", "members": [{"type": kinds[each.type], "ref": each.ref} for each in relation.members]}


class Outlines:
    def __init__(self) -> None:
        self.nodes: dict[int, Corner] = {}
        self.ways: dict[int, list[int]] = {}

    def spot(self, element: Element) -> Spot | None:
        if "lat" in element:
            return Spot(*_corner(element)[::-1])
        paths = [path for part in element.get("members", [element]) if (path := self._path(part))]
        lines = shapely.MultiLineString([path for path in paths if len(path) > 1])
        if not (area := shapely.build_area(lines)).is_empty:
            return spot_of(area)
        # `out center` lists a way's nodes too, of which the few that are places themselves would make a false outline.
        if "center" in element:
            return Spot(*_corner(element["center"])[::-1])
        if paths:
            return spot_of(shapely.MultiPoint([path[0] for path in paths]) if lines.is_empty else lines)
        box = element.get("bounds")
        return spot_of(box and shapely.box(*(float(box[side]) for side in ("minlon", "minlat", "maxlon", "maxlat"))))

    def _path(self, part: Element) -> list[Corner]:
        """Whatever corners are known: an extract cuts off what lies outside it."""
        if "lat" in part or "geometry" in part:
            return [_corner(corner) for corner in part.get("geometry", [part]) if corner]
        refs = [part.get("ref")] if part["type"] == "node" else part.get("nodes", [])
        if part["type"] == "way" and "ref" in part:
            refs = self.ways.get(part["ref"], [])
        return [self.nodes[ref] for ref in refs if ref in self.nodes]


def _corner(point: Element) -> Corner:
    return float(point["lon"]), float(point["lat"])


def _findings(elements: Iterable[Element], outlines: Outlines) -> Iterator[Finding]:
    for element in elements:
        tags = element.get("tags", {})
        if (name := text_of(tags.get("name") or tags.get("brand"))) and (category := category_of(tags)):
            key, spot = f"{element['type']}/{element['id']}", outlines.spot(element)
            if spot is None or not (abs(spot.lat) <= 90 and abs(spot.lon) <= 180):
                yield Skipped(NO_POSITION, key)
                continue
            record = _record(name, text_of(category), key, spot, {tag: text_of(value) for tag, value in tags.items()})
            yield Skipped(CLOSED, key, record) if _closed(tags, category) else record


def _closed(tags: dict[str, str], category: str) -> bool:
    if category.startswith("building=") and any(map(_FORMER.fullmatch, tags)):
        return True  # all that is left of a shop is its name on the building
    unused = "yes" in (tags.get("disused"), tags.get("abandoned")) and not category.startswith(("historic", "tourism"))
    return unused or category.endswith(("=vacant", "=construction")) or tags.get("opening_hours") == "closed"


def _record(name: str, category: str, key: str, spot: Spot, tags: dict[str, str]) -> Record:
    # Translations last, since only so many names are indexed; English first among them.
    naming = sorted(filter(_OTHER_NAME.fullmatch, tags), key=lambda tag: (":" in tag, not tag.endswith(":en")))
    others = dict.fromkeys(other.strip() for tag in naming for other in tags[tag].split(";"))
    others.pop(name, None)
    fame = 0.6 * ("wikipedia" in tags or "wikidata" in tags) + 0.4 * min(len(others) / MANY_LANGUAGES, 1)
    address = address_of({part: tags[tag] for part, tag in ADDRESS_TAGS.items() if tag in tags})
    building, floor = tags.get("addr:housename", ""), tags.get("addr:floor") or tags.get("level", "")
    building = "" if building == name else building
    return Record(
        name, spot.lat, spot.lon, category, address, "\n".join(others), building, floor, spot.extent_m, fame, key=key
    )
