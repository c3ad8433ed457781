"""Tracker apps, each by its own protocol. Once its token is good, an app gets its usual reply whatever it sent."""

from base64 import b64decode
from typing import Literal

from msgspec import Struct
from starlette.datastructures import URL
from starlette.responses import PlainTextResponse, Response

from closeup.api import limits
from closeup.api.endpoints import Call, Operations
from closeup.domain import Forbidden, TooMany, Unauthorized, Unavailable
from closeup.presence import tracker_links, trackers
from closeup.presence.tracker_links import TrackerApp
from closeup.services import Services

operations = Operations()


class Tracker(Struct, frozen=True):
    token: str
    apps: list[TrackerApp]


class Received(Struct, frozen=True):
    result: Literal["ok"] = "ok"


@operations.route("POST", "/v1/me/tracker", status=201)
async def create_tracker(services: Services, call: Call, device: str) -> Tracker:
    """Make a token that can only report this device's fixes, with a set-up link for each app. It replaces the last."""
    token = await services.identities.issue_tracker_token(device)
    return Tracker(token, tracker_links.apps(_server_url(services, call), token))


@operations.route("DELETE", "/v1/me/tracker")
async def revoke_tracker(services: Services, device: str) -> None:
    """Stop taking fixes from this device's tracker app."""
    await services.identities.revoke_tracker_token(device)


@operations.route("POST", "/v1/trackers/owntracks", access="caller")
async def owntracks(services: Services, call: Call, now: float) -> list[str]:
    """Take a message from OwnTracks in HTTP mode, with the tracker token as the Basic password."""
    device = await _tracked(call, _password(call))
    trackers.record(services.presence, device, trackers.owntracks(await call.body(limits.BATCH_BYTES)), now)
    return []


@operations.route("POST", "/v1/trackers/overland", access="caller")
async def overland(services: Services, call: Call, now: float) -> Received:
    """Take a batch from Overland, with the tracker token as Bearer."""
    device = await _tracked(call, call.bearer)
    trackers.record(services.presence, device, trackers.overland(await call.body(limits.BATCH_BYTES)), now)
    return Received()


@operations.route("POST", "/v1/trackers/osmand", access="caller")
async def osmand(services: Services, call: Call, now: float) -> Received:
    """Take a fix from Traccar Client or GPSLogger, with the tracker token as `id` (`device_id` in JSON)."""
    token, fixes = trackers.osmand(call.query, await call.body())
    trackers.record(services.presence, await _tracked(call, token or _password(call) or call.bearer), fixes, now)
    return Received()


@operations.route("GET", "/v1/trackers/osmand", access="caller")
async def osmand_by_query(services: Services, call: Call, now: float) -> Received:
    """Take a fix in the OsmAnd protocol's query string, with the tracker token as `id`."""
    return await osmand(services, call, now)


@operations.route("GET", "/v1/trackers/gpslogger/{token}/CloseUp.properties", access="caller")
async def gpslogger_profile(services: Services, call: Call, token: str) -> Response:
    """Get the profile that GPSLogger's set-up link points to."""
    await _tracked(call, token)
    profile = tracker_links.gpslogger_profile(_server_url(services, call), token)
    return PlainTextResponse(profile, headers={"cache-control": "no-store", "x-content-type-options": "nosniff"})


async def _tracked(call: Call, token: str) -> str:
    """The device for which this tracker token reports."""
    if not token:
        raise Unauthorized("This needs a tracker token; POST /v1/me/tracker gives one, with a link for each app.")
    try:
        caller = await call.door.caller(token, call.address)
        call.door.limiter.spend(limits.FIXES, caller.id)
    except TooMany as limit:
        # On any 4xx, OwnTracks on an iPhone shows an error and deletes the fix; on a 503 every app tries again.
        raise Unavailable(str(limit), limit.retry_after_s) from None
    if caller.role != "tracker":
        raise Forbidden("A tracker app must not hold this token; give it the one from POST /v1/me/tracker.")
    return caller.id


def _password(call: Call) -> str:
    scheme, _, credentials = call.header(b"authorization").partition(" ")
    try:
        return b64decode(credentials).partition(b":")[2].decode().strip() if scheme.lower() == "basic" else ""
    except ValueError:
        return ""


def _server_url(services: Services, call: Call) -> str:
    reached_at = URL(scope=call.scope)
    return services.settings.public_url.rstrip("/") or f"{reached_at.scheme}://{reached_at.netloc}"
