"""Fixes coming in. Rust parses them; the struct here only describes them."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from closeup.api import limits
from closeup.api.endpoints import Call, Operations
from closeup.domain import Activity, Invalid
from closeup.services import Services

operations = Operations()

ON_THE_LOOP_BYTES = 256 * 1024  # parsed in about a millisecond; a larger batch is worth the hop to a thread


class Fix(Struct, frozen=True):
    lat: float
    lon: float
    accuracy: Annotated[float, Meta(description="Metres.")] | None = None
    time: Annotated[float, Meta(description="Seconds since the epoch.")] | datetime | None = None
    speed: Annotated[float, Meta(description="Metres a second.")] | None = None
    activity: Activity | None = None
    device: Annotated[str | int, Meta(description="With a service key, your own id for the user.")] | None = None


class Counts(Struct, frozen=True):
    accepted: int
    dropped: int


@operations.route("POST", "/v1/locations", access="caller", takes=Fix | list[Fix])
async def report(services: Services, call: Call, now: float) -> Counts:
    """Report a fix, or up to 10,000. A bad one is dropped and the rest are kept."""
    caller = await call.door.caller(call.bearer, call.address)
    take: Callable[[str, bytes, float], tuple[int, int]] = services.presence.report
    whose, rate = caller.id, limits.FIXES
    if caller.role == "key":
        caller.require("locations")
        if user := call.header(b"closeup-device"):
            whose = await services.identities.user_of(caller, user)
        else:
            take, whose, rate = services.presence.report_fleet, caller.prefix, limits.KEY_CALLS
    call.door.limiter.spend(rate, whose)
    body = await call.body(limits.BATCH_BYTES)
    try:
        small = len(body) <= ON_THE_LOOP_BYTES
        return Counts(*(take(whose, body, now) if small else await asyncio.to_thread(take, whose, body, now)))
    except ValueError as error:
        raise Invalid(str(error)) from None


@operations.route("DELETE", "/v1/locations")
async def switch_off(services: Services, device: str, now: float) -> None:
    """Forget this device's position at once."""
    await services.people.switch_location_off(device, now)
