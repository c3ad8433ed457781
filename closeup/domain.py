"""The types and errors that every part shares.

Inside the program a time is seconds since the epoch and a distance is metres.
"""

from typing import ClassVar, Literal, NamedTuple

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR

Kind = Literal["yes_no", "choice", "open"]
Activity = Literal["still", "walking", "running", "cycling", "vehicle"]


class Problem(Exception):
    """Something that a person can put right. The message names the cause and the way out, in one sentence."""

    status: ClassVar[int]
    code: ClassVar[str]


class Invalid(Problem):
    status, code = 422, "invalid"


class Unauthorized(Problem):
    status, code = 401, "unauthorized"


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

    def holds(self, lat: float, lon: float) -> bool:
        across = self.west <= lon <= self.east if self.west <= self.east else not self.east < lon < self.west
        return across and self.south <= lat <= self.north
