"""Unpacking a file, and handing it to the reader for its format."""

import bz2
import gzip
import lzma
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import IO

import chardet

from closeup.domain import Invalid, Problem, TooLarge
from closeup.places.readers.documents import read_json
from closeup.places.readers.findings import Finding, Layout, Remark
from closeup.places.readers.kml import read_kml
from closeup.places.readers.osm import read_osm
from closeup.places.readers.parquet import read_parquet
from closeup.places.readers.tables import read_csv, read_workbook

PACKINGS: dict[bytes, Callable[[Path], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# Real place files shrink up to about 40-fold. One that unpacks past both limits was made to fill the disk.
MOST_GROWTH, ALWAYS_UNPACKED = 200, 1 << 26
EVIDENCE_LINES = 2000
# A few accented words fit many code pages equally well, so only those that look unlike each other are candidates.
ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1251",
    "cp932",
    "gb18030",
    "big5hkscs",
    "cp949",
]
_XML_ROOT = re.compile(r"<(?![?!])(?:\w+:)?(\w+)")
_JSON_START = re.compile(r'\{\s*["}/]|\[\s*[\[\]{/]|//|/\*')


def read_file(path: Path, layout: Layout) -> Iterator[Finding]:
    try:
        with tempfile.TemporaryDirectory(prefix="closeup-") as scratch:
            yield from _read(_unpacked(path, Path(scratch, "unpacked")), layout, Path(scratch, "text"))
    except Problem as problem:
        raise type(problem)(f"{path.name}: {problem}") from None


def _read(path: Path, layout: Layout, scratch: Path) -> Iterator[Finding]:
    head = _head(path)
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
        encoding = layout.encoding or _encoding(path)
        if not layout.encoding and not encoding.lower().startswith("utf"):
            yield Remark(f"The text was read as {encoding}; if accents look wrong, name its --encoding.")
        _transcode(path, encoding, scratch)
        yield from (read_json if _JSON_START.match(start) else read_csv)(scratch, layout)


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1 << 14)


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        evidence = b"".join(islice((line for line in file if not line.isascii()), EVIDENCE_LINES))
    if not (encoding := chardet.detect(evidence, max_bytes=len(evidence) + 1, include_encodings=ENCODINGS)["encoding"]):
        raise Invalid("it is in no format that CloseUp reads; export it as CSV, GeoJSON, KML or GeoParquet.")
    return encoding


def _transcode(path: Path, encoding: str, target: Path) -> None:
    try:
        with path.open(encoding=encoding, newline="") as text, target.open("w", encoding="utf-8", newline="") as copy:
            shutil.copyfileobj(text, copy)
    except (UnicodeError, LookupError):
        raise Invalid(
            f"it is not text in {encoding}; save it as UTF-8, or name its --encoding, such as cp1250."
        ) from None


def _unpacked(path: Path, target: Path) -> Path:
    if not path.is_file():  # a pipe, which can be read only once
        with path.open("rb") as pipe, (piped := target.with_name("piped")).open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        path = piped
    head, most = _head(path), max(MOST_GROWTH * path.stat().st_size, ALWAYS_UNPACKED)
    try:
        if opener := next((opener for magic, opener in PACKINGS.items() if head.startswith(magic)), None):
            with opener(path) as packed:
                return _copy(packed, target, most)
        if head.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(path) as archive:
                _within(sum(member.file_size for member in archive.infolist()), most)
                if member := _only_member(archive.namelist()):
                    with archive.open(member) as packed:
                        return _copy(packed, target, most)
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise Invalid(f"it cannot be unpacked ({error}); download it again.") from None
    return path


def _only_member(names: list[str]) -> str | None:
    """The place file in a KMZ or a zipped download; None for a spreadsheet, which is a zip too."""
    if "[Content_Types].xml" in names or "mimetype" in names:
        return None
    wanted = (".kml", ".csv", ".tsv", "json", ".jsonl", ".osm", ".pbf", ".parquet", ".xlsx")
    members = [name for name in names if name.lower().endswith(wanted) and not name.startswith("__MACOSX")]
    if len(members) != 1:
        raise Invalid(
            f"the archive holds {len(members)} files that CloseUp reads; unpack it and import one, as CSV or GeoJSON."
        )
    return members[0]


def _copy(packed: BufferedIOBase | IO[bytes], target: Path, most: int) -> Path:
    with target.open("wb") as file:
        while chunk := packed.read(1 << 20):
            _within(file.tell() + len(chunk), most)
            file.write(chunk)
    return target


def _within(size: int, most: int) -> None:
    if size > most:
        raise TooLarge(f"it unpacks to more than {MOST_GROWTH} times its size; if that is right, unpack it first.")
