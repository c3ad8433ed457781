"""How often, when and where a person is willing to be asked."""

from datetime import datetime
from functools import cache
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Meta, Struct
from msgspec.structs import replace

from closeup import geo
from closeup.domain import Invalid, one_line

ZONE_CELL_M = 250  # a private zone is stored as the centre of such a cell, never as the point given
ZONE_RADIUS_M = 330  # so the zone reaches at least 150 m past any point of its cell

Clock = Annotated[str, Meta(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$", max_length=5, description="HH:MM, local time.")]
Name = Annotated[str, Meta(max_length=300)]
PlaceId = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]+$", max_length=300)]
Latitude = Annotated[float, Meta(ge=-90, le=90)]
Longitude = Annotated[float, Meta(ge=-180, le=180)]
Weekday = Annotated[int, Meta(ge=0, le=6, description="0 is Monday.")]


class Hours(Struct, frozen=True, forbid_unknown_fields=True):
    """Part of a day. It runs past midnight if it ends before it starts, and all day if the two are equal."""

    start: Clock
    end: Clock

    def began_on(self, local: datetime) -> int | None:
        """The weekday on which the stretch that holds this moment began, if one does."""
        clock = f"{local:%H:%M}"
        if self.start < self.end:
            return local.weekday() if self.start <= clock < self.end else None
        if clock >= self.start:
            return local.weekday()
        return (local.weekday() - 1) % 7 if clock < self.end else None


class UsualPlace(Hours, frozen=True):
    id: PlaceId
    days: Annotated[tuple[Weekday, ...], Meta(min_length=1, max_length=7)]
    name: Name = ""


class MutedPlace(Struct, frozen=True, forbid_unknown_fields=True):
    id: PlaceId
    name: Name = ""


class PrivateZone(Struct, frozen=True, forbid_unknown_fields=True):
    lat: Latitude
    lon: Longitude
    name: Name = ""


class Preferences(Struct, frozen=True, forbid_unknown_fields=True):
    per_hour: Annotated[int, Meta(ge=0, le=60)] = 3
    per_day: Annotated[int, Meta(ge=0, le=500)] = 10
    time_zone: Annotated[str, Meta(max_length=64)] = "UTC"
    quiet_hours: Hours | None = None
    paused_until: Annotated[datetime, Meta(tz=True)] | None = None
    muted_places: Annotated[tuple[MutedPlace, ...], Meta(max_length=100)] = ()
    private_zones: Annotated[tuple[PrivateZone, ...], Meta(max_length=20)] = ()
    usual_places: Annotated[tuple[UsualPlace, ...], Meta(max_length=20)] = ()

    def fit_to_store(self) -> "Preferences":
        """Checked, and with the private zones blurred."""
        if self.time_zone not in _time_zones():
            raise Invalid("time_zone must be a name from the IANA database, such as Asia/Singapore.")
        zones = [PrivateZone(*geo.snap(z.lat, z.lon, ZONE_CELL_M), one_line(z.name)) for z in self.private_zones]
        return replace(
            self,
            private_zones=tuple(zones),
            muted_places=tuple(replace(place, name=one_line(place.name)) for place in self.muted_places),
            usual_places=tuple(replace(place, name=one_line(place.name)) for place in self.usual_places),
        )

    def is_paused(self, now: float) -> bool:
        return self.paused_until is not None and now < self.paused_until.timestamp()

    def is_quiet(self, now: float) -> bool:
        return self.quiet_hours is not None and self.quiet_hours.began_on(self._local(now)) is not None

    def mutes(self, place_id: str | None) -> bool:
        return any(place.id == place_id for place in self.muted_places)

    def keeps_private(self, lat: float, lon: float) -> bool:
        return any(geo.distance_m(zone.lat, zone.lon, lat, lon) <= ZONE_RADIUS_M for zone in self.private_zones)

    def is_usually_at(self, place_id: str, now: float) -> bool:
        local = self._local(now)
        return any(place.id == place_id and place.began_on(local) in place.days for place in self.usual_places)

    def _local(self, now: float) -> datetime:
        return datetime.fromtimestamp(now, ZoneInfo(self.time_zone))


_time_zones = cache(available_timezones)
