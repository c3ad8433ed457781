"""The types and errors that every part shares.

Inside the program a time is seconds since the epoch and a distance is metres.
"""

import hashlib
import math
import re
import secrets
import unicodedata
from collections.abc import Awaitable, Callable
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR
METRES_PER_DEGREE = 111_195
# New objects between garbage collections. At the usual 700, a burst of requests or rows is walked again and again.
COLLECT_AFTER = 20_000

Kind = Literal["yes_no", "choice", "open"]
Activity = Literal["still", "walking", "running", "cycling", "vehicle"]
Reach = Literal["asking", "nobody_nearby"]
# What a service key may be used for.
Scope = Literal["users", "locations", "places", "answers", "webhook", "metrics"]
# Why someone is taken to be at a place, the strongest reason first.
Basis = Literal["fix", "check_in", "usual"]
# Something that a server does by itself, and the seconds to wait before doing it again.
Chore = tuple[Callable[[], Awaitable[object]], float]

# Control characters, those that reverse the direction of the text around them, and those that UTF-8 cannot hold.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u200b\ufeff\ud800-\udfff]")


class Problem(Exception):
    """Something that a person can put right. The message names the cause and the way out, in one sentence."""

    status: ClassVar[int]
    code: ClassVar[str]


class Invalid(Problem):
    status, code = 422, "invalid"


class Refused(Invalid):
    """Words that may not reach other people."""

    code = "refused"


class Unauthorized(Problem):
    status, code = 401, "unauthorized"


class MembersOnly(Unauthorized):
    code = "members_only"


class Forbidden(Problem):
    status, code = 403, "forbidden"


class NotFound(Problem):
    status, code = 404, "not_found"


class Conflict(Problem):
    status, code = 409, "conflict"


class TooLarge(Problem):
    status, code = 413, "too_large"


class TryLater(Problem):
    def __init__(self, message: str, retry_after_s: float = 5) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


class TooMany(TryLater):
    status, code = 429, "too_many"


class Unavailable(TryLater):
    status, code = 503, "unavailable"


class Point(NamedTuple):
    lat: float
    lon: float

    @classmethod
    def parse(cls, text: str, name: str = "near") -> "Point":
        try:
            lat, lon = map(float, text.split(","))
        except ValueError:
            raise Invalid(f"{name} must be LAT,LON in degrees, such as 1.2803,103.8447.") from None
        if not (abs(lat) <= 90 and abs(lon) <= 180):
            raise Invalid(f"{name} needs a latitude from -90 to 90, then a longitude from -180 to 180.")
        return cls(lat, lon)


class Box(NamedTuple):
    """An area of the map. West lies east of east where it spans the 180th meridian."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def parse(cls, text: str, name: str = "bbox") -> "Box":
        try:
            west, south, east, north = map(float, text.split(","))
        except ValueError:
            raise Invalid(f"{name} must be WEST,SOUTH,EAST,NORTH in degrees, such as 103.8,1.2,103.9,1.3.") from None
        if not (-90 <= south <= north <= 90 and abs(west) <= 180 and abs(east) <= 180):
            raise Invalid(f"{name} needs longitudes from -180 to 180 and latitudes from -90 to 90, south first.")
        return cls(west, south, east, north)

    @classmethod
    def around(cls, centre: Point, radius_m: float) -> "Box":
        """The smallest that holds a circle."""
        rise = radius_m / METRES_PER_DEGREE
        south, north = max(centre.lat - rise, -90), min(centre.lat + rise, 90)
        if abs(centre.lat) + rise >= 90:
            return cls(-180, south, 180, north)
        run = math.degrees(math.asin(min(1, math.sin(math.radians(rise)) / math.cos(math.radians(centre.lat)))))
        return cls((centre.lon - run + 180) % 360 - 180, south, (centre.lon + run + 180) % 360 - 180, north)

    def parts(self) -> list["Box"]:
        """Itself, or its two sides of the 180th meridian."""
        return [self] if self.west <= self.east else [self._replace(east=180), self._replace(west=-180)]

    def holds(self, lat: float, lon: float) -> bool:
        across = self.west <= lon <= self.east if self.west <= self.east else not self.east < lon < self.west
        return across and self.south <= lat <= self.north


class Site(Struct, frozen=True):
    """Where a question is about: an indexed place as it was when asked, or else a cell of the map."""

    lat: float
    lon: float
    extent_m: float
    place_id: str | None = None
    place_name: str | None = None
    building: str | None = None
    floor: str | None = None

    @property
    def venue(self) -> str | None:
        """What all the places under one roof share."""
        return self.building or self.place_id


class Answer(Struct, frozen=True):
    id: str
    choice: int | None
    text: str | None
    created_at: float
    basis: Basis | None  # None for an answer from elsewhere
    # What it weighs, fixed when it is given, so that a verdict outlasts the links to devices.
    halvings: list[int] | None = None  # of the odds of each choice; None for a newcomer's usual weight
    proven: bool = False
    cohort: str | None = None  # shared by a question's answers from one source, and meaningless beyond it
    by_venue: bool = False
    score: float | None = None  # the chance that its text is a good answer
    thanks: int = 0


class Note(Struct, frozen=True):
    id: str
    place_id: str
    place_name: str
    text: str
    created_at: float
    expires_at: float


class Invitation(Struct, frozen=True):
    device: str
    basis: Basis
    created_at: float
    promise: float  # the chance, when it was sent, that it would bring an answer


class Question(Struct, frozen=True, kw_only=True):
    """All that the server holds on a question. Users see only `questions.PublicQuestion`."""

    id: str
    spot: str  # questions can be merged only within one spot
    site: Site
    text: str
    kind: Kind
    choices: tuple[str, ...]
    fresh_s: float  # how long an answer to it stays true
    created_at: float
    wanted_at: float  # when someone last wanted newer answers than it had
    expires_at: float
    closed: bool = False
    hidden: bool = False  # by moderation
    reach: Reach = "asking"
    version: int = 1  # counts the changes that show
    revision: int = 1  # counts all changes
    tally: tuple[int, ...] = ()
    answers: tuple[Answer, ...] = ()  # those that count, newest first: see `store.answers.counting`
    invitations: tuple[Invitation, ...] = ()  # those that still stand

    def is_open(self, now: float) -> bool:
        return not self.closed and now < self.expires_at


def new_id() -> str:
    return secrets.token_hex(10)


def digest_of(secret: str) -> str:
    """What is stored in a secret's place. A fast hash is enough: in so many random bits there is nothing to guess."""
    return hashlib.sha256(secret.encode()).hexdigest()


def one_line(text: str) -> str:
    """What a person typed, made safe to store in either database and to show in a terminal or a notification."""
    return " ".join(_UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).split())
