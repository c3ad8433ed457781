"""Runs recorded traces through the estimator that the server uses."""

import csv
import gzip
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta

from closeup.devices.preferences import Latitude, Longitude
from closeup.domain import Activity, Invalid
from closeup.geo import Presence
from closeup.presence.trackers import MAX_EPOCH_S

COLUMNS = ("trace", "t", "lat", "lon")


class Recorded(msgspec.Struct, frozen=True):
    trace: str
    t: Annotated[float, Meta(ge=0, le=MAX_EPOCH_S)]
    lat: Latitude
    lon: Longitude
    accuracy: float | None = None
    speed: float | None = None
    mode: str | None = None


class Estimate(NamedTuple):
    """What is believed after a fix. `lat` and `lon` are None where the position is too unsure to ask anyone by."""

    lat: float | None = None
    lon: float | None = None
    accuracy: float | None = None
    activity: Activity | None = None
    available: bool = False


def read_fixes(path: Path) -> list[Recorded]:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(
            path, "rt", encoding="utf-8-sig", newline=""
        ) as file:
            delimiter = max(",;\t", key=next(filter(str.strip, file), "").count)
            file.seek(0)
            rows = csv.reader(file, delimiter=delimiter)
            header = [name.strip().lower() for name in next(filter(any, rows), [])]
            if missing := [name for name in COLUMNS if header.count(name) != 1]:
                raise Invalid(f"{path} needs a column each for {', '.join(missing)}, named in its first line.")
            return [_recorded(header, row, f"{path}, line {rows.line_num}") for row in rows if "".join(row).strip()]
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text; save it as CSV in UTF-8, and name it .gz if it is gzipped.") from None
    except (csv.Error, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Invalid(f"{path} is damaged ({error}); export it again.") from None


def _recorded(header: list[str], row: list[str], where: str) -> Recorded:
    if any(cell.strip() for cell in row[len(header) :]):
        raise Invalid(f"{where} has more values than there are columns; write decimals with a point.")
    cells = {name: cell.strip() for name, cell in zip(header, row, strict=False) if cell.strip()}
    try:
        return msgspec.convert(cells, Recorded, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace("$.", "")
        raise Invalid(f"{where} is not a fix ({problem}); use degrees, metres and epoch seconds.") from None


def replay(fixes: Iterable[Recorded]) -> list[Estimate]:
    """One estimate for each fix, from that fix and the earlier rows of its trace."""
    presence, estimates = Presence(), []
    clocks: defaultdict[str, float] = defaultdict(float)
    for fix in fixes:
        now = clocks[fix.trace] = max(clocks[fix.trace], fix.t)
        presence.add(fix.trace, fix.lat, fix.lon, now, time=fix.t, accuracy=fix.accuracy, speed=fix.speed)
        if position := presence.position(fix.trace, now):
            lat, lon = (position.lat, position.lon) if position.sure else (None, None)
            estimates.append(Estimate(lat, lon, position.accuracy, position.activity, position.available))
        else:
            estimates.append(Estimate())
    return estimates
