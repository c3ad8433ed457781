"""A service key's webhook."""

from typing import Annotated

from msgspec import Meta, Struct

from closeup.api.endpoints import Call, Operations
from closeup.delivery.webhooks import Webhook
from closeup.services import Services

operations = Operations()


class WebhookAddress(Struct, frozen=True, forbid_unknown_fields=True):
    url: Annotated[str, Meta(max_length=2000)]


@operations.route("PUT", "/v1/webhook", access="caller")
async def put_webhook(services: Services, call: Call, body: WebhookAddress) -> Webhook:
    """Have this service key's users' invitations and answers posted to an address. Moving it keeps the secret."""
    return await services.courier.webhooks.save(await _key(call), body.url)


@operations.route("GET", "/v1/webhook", access="caller")
async def get_webhook(services: Services, call: Call) -> Webhook:
    """Get this service key's webhook."""
    return await services.courier.webhooks.get(await _key(call))


@operations.route("DELETE", "/v1/webhook", access="caller")
async def delete_webhook(services: Services, call: Call) -> None:
    """Remove this service key's webhook, and its secret."""
    await services.courier.webhooks.remove(await _key(call))


async def _key(call: Call) -> str:
    return (await call.door.key(call.bearer, call.address, "webhook")).id
