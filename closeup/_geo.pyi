"""Positions are in degrees, lengths in metres, times in epoch seconds. A point off the globe raises ValueError."""

from typing import Literal, Self, TypeAlias, final

__all__ = ["Points", "Position", "Presence", "Sighting", "Sightings", "distance_m", "moved", "snap"]

_Activity: TypeAlias = Literal["still", "walking", "running", "cycling", "vehicle"]

def distance_m(lat1: float, lon1: float, lat2: float, lon2: float) -> float: ...
def moved(lat: float, lon: float, distance_m: float, bearing_rad: float) -> tuple[float, float]:
    """The end of a straight journey; the bearing is clockwise from north."""

def snap(lat: float, lon: float, cell_m: float) -> tuple[float, float]:
    """The centre of the fixed, roughly square cell that holds the point."""

@final
class Points:
    """Points that stay where they are, from two arrays of doubles. A row that is not there raises IndexError."""

    def __new__(cls, lats: memoryview, lons: memoryview) -> Self: ...
    def nearest(self, rows: list[int], lat: float, lon: float, limit: int) -> list[int]:
        """Of these rows, the nearest first, and each once."""
    def distance_m(self, row: int, lat: float, lon: float) -> float: ...

@final
class Position:
    @property
    def lat(self) -> float: ...
    @property
    def lon(self) -> float: ...
    @property
    def accuracy(self) -> float: ...
    @property
    def time(self) -> float:
        """The time of the newest fix that went into it."""
    @property
    def activity(self) -> _Activity: ...
    @property
    def sure(self) -> bool:
        """Whether it is accurate enough to ask anyone by."""
    @property
    def available(self) -> bool:
        """Sure, and not riding."""
    @property
    def dwell_s(self) -> float:
        """For how long the person had been there by `time`."""
    @property
    def jumped_at(self) -> float | None:
        """When the position last moved over a kilometre, faster than any train."""

@final
class Sighting:
    """An available device, as seen from a place."""

    @property
    def device(self) -> str: ...
    @property
    def lat(self) -> float: ...
    @property
    def lon(self) -> float: ...
    @property
    def distance_m(self) -> float: ...
    @property
    def chance(self) -> float:
        """From 0 to 1: that the person is now within the place's extent, or close enough to see it."""
    @property
    def dwell_s(self) -> float: ...

@final
class Sightings:
    """An iterator, whose length is the number that are left."""

    def __len__(self) -> int: ...
    def devices(self) -> list[str]: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> Sighting: ...

@final
class Presence:
    """Every located device, in memory only. Safe to share between threads. Its length is the number of devices."""

    def __new__(cls) -> Self: ...
    def __len__(self) -> int: ...
    def report(self, device: str, body: bytes, now: float) -> tuple[int, int]:
        """Take a fix or an array of fixes as JSON, and count those accepted and those dropped.

        Broken JSON or over 10,000 fixes raises ValueError, with a sentence for the sender, and changes nothing.
        """
    def report_fleet(self, prefix: str, body: bytes, now: float) -> tuple[int, int]:
        """As `report`, but each fix belongs to `prefix` + its own "device"."""
    def add(
        self,
        device: str,
        lat: float,
        lon: float,
        now: float,
        *,
        time: float | None = None,
        accuracy: float | None = None,
        speed: float | None = None,
        activity: _Activity | None = None,
    ) -> bool:
        """Take one fix, and tell whether it was accepted."""
    def journal(self) -> None:
        """From now on, keep the fixes that are accepted here for `drain`. Past 29 MB, the oldest are lost."""
    def drain(self) -> list[bytes]:
        """The fixes accepted since the last call, in batches of at most 900,000 bytes."""
    def absorb(self, batch: bytes, now: float) -> tuple[int, int]:
        """Take another node's batch, late or doubled as it may be. A damaged one raises ValueError."""
    def position(self, device: str, now: float) -> Position | None: ...
    def near(self, lat: float, lon: float, extent_m: float, radius_m: float, now: float, limit: int) -> Sightings:
        """Available devices within `radius_m` of a place that is `extent_m` in radius, the likeliest first."""
    def sighting(self, device: str, lat: float, lon: float, extent_m: float, now: float) -> Sighting | None:
        """The same for one device at any distance; None when it is unknown or unavailable."""
    def frequented(self, lat: float, lon: float, now: float) -> bool:
        """Whether anyone has reported from this point's 500 m cell in the past 7 days, forgotten or not."""
    def rest(self, device: str, until: float) -> None:
        """Leave a known device out of `near`, and of nothing else, before the time `until`."""
    def forget(self, device: str, at: float) -> None:
        """Drop the position. Fixes that other nodes received up to the time `at` cannot bring it back."""
    def sweep(self, now: float) -> None:
        """Free some of what has aged out. Call it every few seconds."""
