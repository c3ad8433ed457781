"""From a file as it was saved or downloaded to plain bytes, and from those to UTF-8."""

import bz2
import gzip
import lzma
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import IO

import chardet

from closeup.domain import Invalid, TooLarge, one_line

PACKINGS: dict[bytes, Callable[[Path], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# Real place files shrink up to about 40-fold. One that unpacks past both limits was made to fill the disk.
MOST_GROWTH, ALWAYS_UNPACKED = 200, 1 << 26
# A few accented words fit many code pages equally well, so only those that look unlike each other are candidates.
ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-32 cp1252 cp1251 cp932 gb18030 big5hkscs cp949".split()
# The cells that are not ASCII are what tells encodings apart. Without a few plain words beside them, about one
# in fifty Western files with a single accent, as in "Caffè", is taken for another script.
TELLING_CELLS, PLAIN_WORDS = 2000, b" the name of the place"
CHUNK = 1 << 20  # bytes

_ACCENTED = re.compile(r'\w{0,20}[^\0-\x7f][^,;\t"]{0,30}')
_CELL = re.compile(rb'[^,;\t"\n]+.?', re.DOTALL)


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="closeup-") as scratch:
        yield _unpacked(path, Path(scratch, "unpacked"))


@contextmanager
def as_text(path: Path, encoding: str | None = None) -> Iterator[tuple[Path, str | None]]:
    """A copy of an unpacked file in UTF-8, perhaps with a byte-order mark, and a remark if that took a guess."""
    taken = encoding or _encoding(path)
    with tempfile.TemporaryDirectory(prefix="closeup-") as scratch:
        _transcode(path, taken, copy := Path(scratch, "text"))
        is_guess = not encoding and not taken.lower().startswith(("utf", "ascii"))
        yield copy, _remark(copy, taken) if is_guess else None


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1 << 14)


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        lines = (line for line in iter(partial(file.readline, CHUNK), b"") if not line.isascii())
        cells = (cell for line in lines for cell in _CELL.findall(line) if not cell.isascii())
        evidence = b"".join(islice(cells, TELLING_CELLS)) + PLAIN_WORDS
    if not (encoding := chardet.detect(evidence, include_encodings=ENCODINGS)["encoding"]):
        raise Invalid("it is in no format that CloseUp reads; export it as CSV, GeoJSON, KML or GeoParquet.")
    return encoding


def _remark(text: Path, encoding: str) -> str:
    """With some words that the encoding decides, so that a wrong guess shows."""
    with text.open(encoding="utf-8", newline="") as file:
        found = next(filter(None, (_ACCENTED.search(line) for line in file if not line.isascii())), None)
    example = f", as in {one_line(found[0])!r}" if found else ""
    return f"The text was read as {encoding}{example}; if that is wrong, name its --encoding."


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
    head, most = head_of(path), max(MOST_GROWTH * path.stat().st_size, ALWAYS_UNPACKED)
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
    wanted = (".kml", ".csv", ".tsv", "json", ".jsonl", ".osm", ".pbf", "parquet", ".xlsx", ".xls", ".ods")
    members = [name for name in names if name.lower().endswith(wanted) and not name.startswith("__MACOSX")]
    if len(members) != 1:
        raise Invalid(
            f"the archive holds {len(members)} files that CloseUp reads; unpack it and import one, as CSV or GeoJSON."
        )
    return members[0]


def _copy(packed: BufferedIOBase | IO[bytes], target: Path, most: int) -> Path:
    with target.open("wb") as file:
        while chunk := packed.read(CHUNK):
            _within(file.tell() + len(chunk), most)
            file.write(chunk)
    return target


def _within(size: int, most: int) -> None:
    if size > most:
        raise TooLarge(f"it unpacks to more than {MOST_GROWTH} times its size; if that is right, unpack it first.")
