"""A service key's webhook, signed as Standard Webhooks specifies."""

import hmac
import secrets
import time
from base64 import b64decode, b64encode
from typing import Annotated, Any

import httpx
import msgspec
from msgspec import Meta, Struct
from sqlalchemy import Row

from closeup.delivery.post import Guard, Letter, Post, Reply, parse_url
from closeup.domain import Invalid, NotFound
from closeup.settings import Settings, networks
from closeup.store import recipients
from closeup.store.database import Database

SECRET_PREFIX = "whsec_"


class Webhook(Struct, frozen=True):
    url: str
    secret: Annotated[str, Meta(description="For a Standard Webhooks library to verify each request with.")]


class Webhooks:
    def __init__(self, database: Database, settings: Settings) -> None:
        allowed = networks(settings.webhook_networks, "CLOSEUP_WEBHOOK_NETWORKS")
        self._database = database
        # A webhook tells who is where, so it travels unencrypted only within the operator's own networks.
        self._guards = {"https": Guard(allowed, public=True), "http": Guard(allowed, public=False)}
        self._posts = {scheme: Post(guard) for scheme, guard in self._guards.items()}

    async def get(self, key: str) -> Webhook:
        if row := await self._database.read(recipients.webhook, key):
            return Webhook(row.url, row.secret)
        raise NotFound("This key has no webhook; set one with PUT /v1/webhook.")

    async def save(self, key: str, address: str) -> Webhook:
        url = parse_url(address, "url")
        try:
            await self._guards[url.scheme].resolve(url.raw_host.decode())
        except OSError:
            # One message for both, or it would tell which internal names exist.
            raise Invalid(
                "url's host is unknown, internal or reached without https; "
                "use a public https:// address, or ask the operator to list it in CLOSEUP_WEBHOOK_NETWORKS."
            ) from None
        spare = SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()
        row = await self._database.write(recipients.set_webhook, key, str(url), spare)
        return Webhook(row.url, row.secret)

    async def remove(self, key: str) -> None:
        await self._database.write(recipients.remove_webhook, key)

    async def send(self, to: Row[Any], id: str, event: object) -> Reply:
        url, body, timestamp = httpx.URL(to.url), msgspec.json.encode(event), str(int(time.time()))
        secret = b64decode(to.secret.removeprefix(SECRET_PREFIX))
        signature = hmac.digest(secret, f"{id}.{timestamp}.".encode() + body, "sha256")
        headers = {
            "content-type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
        }
        return await self._posts[url.scheme].send(Letter(url, headers, body))

    async def close(self) -> None:
        for post in self._posts.values():
            await post.close()
