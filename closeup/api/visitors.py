"""For an app that knows who is at a place, and keeps their positions to itself."""

from typing import Annotated

from msgspec import Meta, Struct

from closeup.api.endpoints import Operations
from closeup.devices.identities import Caller
from closeup.devices.preferences import PlaceId
from closeup.services import Services

operations = Operations()


class Visitors(Struct, frozen=True, forbid_unknown_fields=True):
    place_id: PlaceId
    devices: Annotated[list[str], Meta(max_length=1000, description="Your own ids for your users.")]
    minutes: Annotated[int, Meta(ge=1, le=720)] = 60


@operations.route("PUT", "/v1/visitors", scope="users")
async def name_visitors(services: Services, key: Caller, body: Visitors, now: float) -> None:
    """Say which of your users are at a place. They are checked in, and your others there are checked out."""
    await services.people.name_visitors(key, body.place_id, body.devices, body.minutes, now)
