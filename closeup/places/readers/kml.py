"""KML, as Google Earth, My Maps and GIS tools write it."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse

from closeup.domain import Invalid
from closeup.places.readers.columns import Fields
from closeup.places.readers.findings import Finding, Layout
from closeup.places.readers.rows import flattened, read_rows


def read_kml(path: Path, layout: Layout) -> Iterator[Finding]:
    try:
        yield from read_rows(enumerate(_placemarks(path), 1), layout, "placemark")
    except (ParseError, LookupError, ValueError) as error:
        raise Invalid(f"it is not valid KML ({error}); repair it or export it again.") from None


def _placemarks(path: Path) -> Iterator[Fields]:
    with path.open("rb") as file:
        for _, element in iterparse(file):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag == "Placemark":
                yield _fields(element)
                element.clear()


def _fields(placemark: Element) -> Fields:
    own = {tag: text for tag in ("name", "address", "description") if (text := placemark.findtext(tag))}
    extended = {each.get("name", ""): each.text for each in placemark.iter("SimpleData")}
    extended |= {each.get("name", ""): each.findtext("value") for each in placemark.iter("Data")}
    shapes = [
        *({"type": "Polygon", "coordinates": _paths(each)} for each in placemark.iter("Polygon")),
        *(
            {"type": "LineString", "coordinates": path}
            for each in placemark.iter("LineString")
            for path in _paths(each)
        ),
        *({"type": "Point", "coordinates": path[0]} for each in placemark.iter("Point") for path in _paths(each)),
    ]
    geometry = shapes[0] if len(shapes) == 1 else {"type": "GeometryCollection", "geometries": shapes}
    return flattened(own) | {name: text for name, text in extended.items() if text} | {"geometry": geometry}


def _paths(shape: Element) -> list[list[list[str]]]:
    texts = ((each.text or "").replace(", ", ",") for each in shape.iter("coordinates"))
    return [[corner.split(",")[:2] for corner in text.split()] for text in texts if text.strip()]
