"""A browser's push subscription."""

from typing import Annotated

from msgspec import Meta, Struct

from closeup.api.endpoints import Operations
from closeup.delivery.push import Subscription
from closeup.services import Services

operations = Operations()


class WhichSubscription(Struct, frozen=True):
    endpoint: Annotated[str, Meta(description="Only this one, not all of the device's.")] = ""


@operations.route("PUT", "/v1/me/push")
async def subscribe(services: Services, device: str, body: Subscription, now: float) -> None:
    """Send this device's invitations and answers to a browser, subscribed with the `push_key` of /v1/status."""
    await services.courier.push.subscribe(device, body, now)


@operations.route("DELETE", "/v1/me/push")
async def unsubscribe(services: Services, device: str, query: WhichSubscription) -> None:
    """Stop this device's notifications."""
    await services.courier.push.unsubscribe(device, query.endpoint)
