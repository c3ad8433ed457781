"""A service key's webhook."""

from typing import Annotated

from msgspec import Meta, Struct

from closeup.api.endpoints import Operations
from closeup.delivery.webhooks import Webhook
from closeup.devices.identities import Caller
from closeup.services import Services

operations = Operations()


class WebhookAddress(Struct, frozen=True, forbid_unknown_fields=True):
    url: Annotated[str, Meta(max_length=2000)]


@operations.route("PUT", "/v1/webhook", scope="webhook")
async def put_webhook(services: Services, key: Caller, body: WebhookAddress) -> Webhook:
    """Have this service key's users' invitations and answers posted to an address. Moving it keeps the secret."""
    return await services.courier.webhooks.save(key.id, body.url)


@operations.route("GET", "/v1/webhook", scope="webhook")
async def get_webhook(services: Services, key: Caller) -> Webhook:
    """Get this service key's webhook."""
    return await services.courier.webhooks.get(key.id)


@operations.route("DELETE", "/v1/webhook", scope="webhook")
async def delete_webhook(services: Services, key: Caller) -> None:
    """Remove this service key's webhook, and its secret."""
    await services.courier.webhooks.remove(key.id)
