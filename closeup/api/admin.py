"""The operator's figures and places, and the places that a service key keeps."""

from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Meta, Struct
from msgspec.structs import asdict

from closeup.api.endpoints import Operations, Saved
from closeup.devices.identities import LONGEST_NAME, Caller
from closeup.devices.preferences import Latitude, Longitude
from closeup.domain import Invalid
from closeup.places import Place
from closeup.questions.sites import known_place
from closeup.services import Services
from closeup.store import stats
from closeup.store.stats import Stats

operations = Operations()


class StatsQuery(Struct, frozen=True):
    days: Annotated[int, Meta(ge=1, le=366)] = 30
    time_zone: Annotated[str, Meta(max_length=64, description="In which days begin, such as Asia/Singapore.")] = "UTC"


class PlaceDetails(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    lat: Latitude
    lon: Longitude
    category: str = ""
    address: str = ""
    # Left out, these stay as they were.
    building: str | None = None
    floor: str | None = None
    extent_m: Annotated[float, Meta(ge=0, description="The radius of its area; 0 for what suits its kind.")] | None = (
        None
    )


@operations.route("GET", "/v1/admin/stats", access="admin")
async def get_stats(services: Services, query: StatsQuery, now: float) -> Stats:
    """Get each day's totals, and the places with the most unanswered questions."""
    try:
        zone = ZoneInfo(query.time_zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Invalid("time_zone is unknown; use a name such as Asia/Singapore.") from None
    return await services.database.read(stats.recent, query.days, zone, now)


@operations.route("POST", "/v1/admin/places", status=201, access="admin")
async def add_place(services: Services, body: PlaceDetails) -> Place:
    """Add a place."""
    return await services.places.save(None, **asdict(body))


@operations.route("PUT", "/v1/admin/places/{id:path}", access="admin")
async def correct_place(services: Services, id: str, body: PlaceDetails) -> Place:
    """Correct a place. Later imports leave the correction alone."""
    return await services.places.save(known_place(services.places, id).id, **asdict(body))


@operations.route("DELETE", "/v1/admin/places/{id:path}", access="admin")
async def remove_place(services: Services, id: str) -> None:
    """Remove a place. Later imports do not bring it back."""
    await services.places.remove(id)


@operations.route("PUT", "/v1/my-places/{id:path}", scope="places")
async def put_my_place(services: Services, key: Caller, id: str, body: PlaceDetails) -> Saved[Place]:
    """Add or replace a service key's own place, under its own id. Other routes take the `id` in the reply."""
    place_id = _own(key, id)
    is_new = services.places.get(place_id) is None
    return Saved(await services.places.put(place_id, **asdict(body)), is_new)


@operations.route("DELETE", "/v1/my-places/{id:path}", scope="places")
async def remove_my_place(services: Services, key: Caller, id: str) -> None:
    """Remove one of a service key's own places."""
    await services.places.remove(_own(key, id))


def _own(key: Caller, id: str) -> str:
    if not (0 < len(id) <= LONGEST_NAME and id.isprintable()):
        raise Invalid(f"A place's id needs 1 to {LONGEST_NAME} printable characters.")
    return key.prefix + id
