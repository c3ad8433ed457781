"""Handing a file to the reader for its format."""

import re
from collections.abc import Iterator
from pathlib import Path

from closeup.domain import Invalid, Problem
from closeup.places.readers.documents import read_json
from closeup.places.readers.findings import Finding, Layout, Remark
from closeup.places.readers.kml import read_kml
from closeup.places.readers.osm import read_osm
from closeup.places.readers.parquet import read_parquet
from closeup.places.readers.tables import read_csv, read_workbook
from closeup.places.readers.unpacking import as_text, head_of, unpacked

_XML_ROOT = re.compile(r"<(?![?!])(?:\w+:)?(\w+)")
_JSON_START = re.compile(r'\{\s*["}/]|\[\s*[\[\]{/]|//|/\*|```json')


def read_file(path: Path, layout: Layout) -> Iterator[Finding]:
    try:
        with unpacked(path) as plain:
            yield from _read(plain, layout)
    except Problem as problem:
        raise type(problem)(f"{path.name}: {problem}") from None


def _read(path: Path, layout: Layout) -> Iterator[Finding]:
    head = head_of(path)
    if head.startswith(b"PAR1"):
        yield from read_parquet(path, layout)
    elif head[4:15] == b"\x0a\x09OSMHeader":
        yield from read_osm(path, "pbf")
    elif head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        yield from read_workbook(path, layout)
    elif (start := head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")).startswith("<"):
        root = _XML_ROOT.search(re.sub(r"(?s)<!--.*?-->", "", start))
        if not root or root[1] not in ("osm", "kml"):
            raise Invalid("it is a web page, or XML other than KML or OpenStreetMap's; export it as CSV or GeoJSON.")
        yield from read_osm(path, "osm") if root[1] == "osm" else read_kml(path, layout)
    else:
        with as_text(path, layout.encoding) as (text, remark):
            if remark:
                yield Remark(remark)
            yield from (read_json if _JSON_START.match(start) else read_csv)(text, layout)
