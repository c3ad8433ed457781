"""A device's own identity, whereabouts, wishes and data."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from closeup.api import limits
from closeup.api.endpoints import Call, Operations
from closeup.api.questions import shown
from closeup.devices.joining import is_shared
from closeup.devices.preferences import PlaceId, Preferences
from closeup.domain import Activity
from closeup.questions.public import PlaceName, PublicQuestion, Time, moment, place_name
from closeup.services import Services
from closeup.store.whereabouts import CheckIn

operations = Operations()


class Identity(Struct, frozen=True):
    id: str
    token: str


class JoinQuery(Struct, frozen=True):
    join: Annotated[str, Meta(max_length=100, description="A join link's code, where one is needed.")] = ""


class Handover(Struct, frozen=True, forbid_unknown_fields=True):
    code: Annotated[str, Meta(max_length=100)]


class Position(Struct, frozen=True):
    lat: float
    lon: float
    accuracy: float
    time: Time


class Stay(Struct, frozen=True):
    place: PlaceName
    until: Time


class Me(Struct, frozen=True):
    id: str
    position: Position | None
    activity: Activity | None
    available: Annotated[bool, Meta(description="Whether the position is good enough to be asked by.")]
    check_in: Stay | None


class Arrival(Struct, frozen=True, forbid_unknown_fields=True):
    place_id: PlaceId
    minutes: Annotated[int, Meta(ge=1, le=720)] = 60


class MyQuestions(Struct, frozen=True):
    asked: list[PublicQuestion]
    answered: list[PublicQuestion]


class Offer(Struct, frozen=True):
    question: PublicQuestion | None


@operations.route("POST", "/v1/devices", status=201, rate=limits.NEW_DEVICES)
async def create_device(services: Services, call: Call, query: JoinQuery, now: float) -> Identity:
    """Make an anonymous identity, for asking and answering alike."""
    source = services.networks.source(call.address, now)
    if not is_shared(source):
        call.door.limiter.spend(limits.UNSHARED_DEVICES, call.address)
    code = query.join if services.settings.joining == "link" else None
    return Identity(*await services.identities.create(source, code))


@operations.route("POST", "/v1/devices/claim", rate=limits.NEW_DEVICES)
async def claim_device(services: Services, body: Handover) -> Identity:
    """Become the device that made a handover code."""
    return Identity(*await services.identities.claim(body.code))


@operations.route("POST", "/v1/me/handover", status=201)
async def hand_over(services: Services, device: str) -> Handover:
    """Make a code with which one more browser or app can become this device, once, within an hour."""
    return Handover(await services.identities.issue_handover_code(device))


@operations.route("GET", "/v1/me")
async def me(services: Services, device: str, now: float) -> Me:
    """Show where the server takes this device to be."""
    checked_in = await services.people.checked_in(device, now)
    stay = _stay(checked_in) if checked_in else None
    if (at := services.presence.position(device, now)) is None:
        return Me(device, None, None, False, stay)
    return Me(device, Position(at.lat, at.lon, at.accuracy, moment(at.time)), at.activity, at.available, stay)


@operations.route("DELETE", "/v1/me")
async def erase(services: Services, device: str, now: float) -> None:
    """Erase this device, its answers, and the questions that it alone asked."""
    await services.people.erase(device, now)


@operations.route("GET", "/v1/me/export")
async def export(services: Services, device: str) -> dict[str, list[dict[str, Any]]]:
    """Get everything stored about this device."""
    return await services.people.export(device)


@operations.route("GET", "/v1/me/preferences")
async def get_preferences(services: Services, device: str) -> Preferences:
    """Get how often, when and where this person may be asked."""
    return await services.people.preferences(device)


@operations.route("PUT", "/v1/me/preferences")
async def put_preferences(services: Services, device: str, body: Preferences, now: float) -> Preferences:
    """Replace the preferences. Private zones are blurred before they are stored."""
    return await services.people.save_preferences(device, body, now)


@operations.route("PUT", "/v1/me/check-in")
async def check_in(services: Services, device: str, body: Arrival, now: float) -> Stay:
    """Say that this person is at a place for a while."""
    return _stay(await services.people.check_in(device, body.place_id, body.minutes, now))


@operations.route("DELETE", "/v1/me/check-in")
async def check_out(services: Services, device: str, now: float) -> None:
    """End the check-in."""
    await services.people.check_out(device, now)


@operations.route("GET", "/v1/me/questions")
async def my_questions(services: Services, device: str) -> MyQuestions:
    """List the latest 50 that this device follows and that it answered, until a day after each closes."""
    return MyQuestions(shown(await services.people.followed(device)), shown(await services.people.answered(device)))


@operations.route("GET", "/v1/me/offer")
async def offer(services: Services, device: str, now: float) -> Offer:
    """Get one open question from where this person stands."""
    posting = await services.people.offer(device, now)
    return Offer(posting.public if posting else None)


def _stay(checked_in: CheckIn) -> Stay:
    place = place_name(checked_in.site)
    assert place, "a check-in is always at an indexed place"
    return Stay(place, moment(checked_in.expires_at))
