"""What tracker apps send, as fixes.

These apps send their queue in order, so one refusal holds up every later fix. Nothing here raises: whatever is not a
usable fix is left out. Ranges and ages are for the geo core to judge.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, TypeVar
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct, field

from closeup.domain import Activity
from closeup.geo import Presence

S = TypeVar("S", bound=Struct)

KNOT_MPS = 1852 / 3600
KPH_MPS = 1000 / 3600
# In seconds this is the year 5138 and in milliseconds 1973, so it tells the two apart.
MAX_EPOCH_S = 1e11
# Overland's largest batch is 1,000. Past twice that, only the newest are read.
MAX_POINTS = 2000
# OwnTracks' ping repeats the last position under a new time, and its owner may have strolled off unreported.
PING_ACCURACY_M = 150.0

# Every app's words. An iPhone says "driving" and "stationary" together at a red light, so the first match wins.
ACTIVITIES: dict[Activity, set[str]] = {
    "vehicle": {"automotive", "driving", "in_vehicle"},
    "cycling": {"cycling", "on_bicycle"},
    "running": {"running"},
    "walking": {"walking", "on_foot"},
    "still": {"stationary", "still"},
}


class Fix(NamedTuple):
    lat: float
    lon: float
    time: float | None
    accuracy_m: float | None
    speed_mps: float | None
    activity: Activity | None = None


def record(presence: Presence, device: str, fixes: Iterable[Fix], now: float) -> None:
    for lat, lon, time, accuracy, speed, activity in sorted(fixes, key=lambda fix: fix.time or now):
        presence.add(device, lat, lon, now, time=time, accuracy=accuracy, speed=speed, activity=activity)


class _OwnTracksLocation(Struct):
    # Other types, such as a waypoint, have coordinates too, but not the phone's.
    kind: Literal["location"] = field(name="_type")
    lat: float
    lon: float
    tst: float | str
    acc: float | None = None
    vel: float | None = None
    t: str | None = None
    motionactivities: list[str] | None = None

    def fix(self) -> Fix:
        accuracy_m = max(self.acc or 0, PING_ACCURACY_M) if self.t == "p" else self.acc
        speed_mps = self.vel and self.vel * KPH_MPS
        return Fix(self.lat, self.lon, _epoch_s(self.tst), accuracy_m, speed_mps, _activity(self.motionactivities))


def owntracks(body: bytes) -> list[Fix]:
    return list(_fixes(_json(body), _OwnTracksLocation, _OwnTracksLocation.fix))


class _Geometry(Struct):
    type: Literal["Point"]
    coordinates: list[float]


class _OverlandProperties(Struct):
    timestamp: float | str
    horizontal_accuracy: float | None = None
    speed: float | None = None
    motion: list[str] | None = None
    # App events and visits have an action, trip summaries a type; they may carry an old position under a new time.
    action: None = None
    type: None = None


class _OverlandPoint(Struct):
    geometry: _Geometry
    properties: _OverlandProperties

    def fix(self) -> Fix:
        (lon, lat, *_), about = self.geometry.coordinates, self.properties
        accuracy_m = _known(about.horizontal_accuracy)
        return Fix(lat, lon, _epoch_s(about.timestamp), accuracy_m, about.speed, _activity(about.motion))


def overland(body: bytes) -> list[Fix]:
    match _json(body):
        case {"locations": points, **rest}:
            return [
                fix
                for part in (points, rest.get("current"))
                for fix in _fixes(part, _OverlandPoint, _OverlandPoint.fix)
            ]
        case message:  # one of its logging modes speaks OwnTracks
            return list(_fixes(message, _OwnTracksLocation, _OwnTracksLocation.fix))


class _OsmAndFields(Struct):
    lat: float
    lon: float
    timestamp: str | None = None
    accuracy: float | None = None
    speed: float | None = None
    # Ours, for GPSLogger, which cannot give knots.
    speed_mps: float | None = None
    valid: bool = True
    mock: bool = False

    def fix(self) -> Fix | None:
        time = None if self.timestamp is None else _epoch_s(self.timestamp)
        speed_mps = self.speed_mps if self.speed is None else self.speed * KNOT_MPS
        return Fix(self.lat, self.lon, time, _known(self.accuracy), speed_mps) if self.valid and not self.mock else None


class _TraccarCoords(Struct):
    latitude: float
    longitude: float
    accuracy: float | None = None
    speed: float | None = None


class _TraccarActivity(Struct):
    type: str | None = None


class _TraccarLocation(Struct):
    coords: _TraccarCoords
    timestamp: float | str | None = None
    activity: _TraccarActivity | None = None
    mock: bool | None = None

    def fix(self) -> Fix | None:
        at, time = self.coords, None if self.timestamp is None else _epoch_s(self.timestamp)
        activity = _activity([self.activity.type]) if self.activity else None
        return None if self.mock else Fix(at.latitude, at.longitude, time, _known(at.accuracy), at.speed, activity)


def osmand(query: Mapping[str, str], body: bytes) -> tuple[str, list[Fix]]:
    """The token and the fixes, from a query string, a form or Traccar Client's JSON."""
    message = _json(body)
    if not isinstance(message, dict):
        message = dict(parse_qsl(body.decode(errors="replace")))
    # A placeholder that GPSLogger cannot fill expands to nothing.
    given = {key: value for key, value in (*query.items(), *message.items()) if value != ""}
    token = given.get("id") or given.get("deviceid") or given.get("device_id")
    if isinstance(location := given.get("location"), str):
        given["lat"], _, given["lon"] = location.partition(",")
    fixes = [
        *_fixes(given, _OsmAndFields, _OsmAndFields.fix),
        *_fixes(location, _TraccarLocation, _TraccarLocation.fix),
    ]
    return token.strip() if isinstance(token, str) and token.isascii() else "", fixes


def _json(body: bytes) -> Any:
    # Stricter parsers would lose a whole batch to one NaN, or to a Wi-Fi name that is not Unicode.
    try:
        return json.loads(body.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return None


def _fixes(messages: object, kind: type[S], to_fix: Callable[[S], Fix | None]) -> Iterator[Fix]:
    for message in messages[-MAX_POINTS:] if isinstance(messages, list) else [messages]:
        try:
            if fix := to_fix(msgspec.convert(message, kind, strict=False)):
                yield fix
        except (msgspec.ValidationError, ValueError):
            continue


def _epoch_s(written: float | str) -> float:
    try:
        number = float(written)
    except ValueError:
        moment = datetime.fromisoformat(str(written))
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    return number / 1000 if number > MAX_EPOCH_S else number


def _known(accuracy_m: float | None) -> float | None:
    return None if accuracy_m == -1 else accuracy_m


def _activity(words: Iterable[str | None] | None) -> Activity | None:
    said = set(words or ())
    return next((activity for activity, names in ACTIVITIES.items() if names & said), None)
