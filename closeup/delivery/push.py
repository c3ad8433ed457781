"""Web Push: subscriptions, and messages encrypted for one browser (RFC 8291) and signed by this server (RFC 8292)."""

import hmac
import math
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated, Any

import http_ece
import httpx
import msgspec
from cachetools import TTLCache
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from msgspec import Meta, Struct
from py_vapid import Vapid
from sqlalchemy import Row

from closeup.delivery.post import Letter, Post, Reply, parse_url
from closeup.delivery.wording import Notification
from closeup.domain import HOUR, Invalid, digest_of
from closeup.settings import Settings, entries
from closeup.store import recipients
from closeup.store.database import Database

# Chrome, Chromium, Firefox, Edge and Safari. Their parent domains also serve what their customers put there.
KNOWN_HOSTS = (
    ".fcm.googleapis.com",
    ".jmt17.google.com",
    ".push.services.mozilla.com",
    ".notify.windows.com",
    ".push.apple.com",
)
NO_CONTACT = "mailto:operator@example.org"  # Apple refuses a push that names none, or one at localhost
SIGNATURE_LASTS_S = 12 * HOUR  # half the most allowed, which leaves room for a wrong clock
SIGNATURE_REUSED_S = 6 * HOUR  # Apple asks for no more than one an hour
AUTH_BYTES = 16

Base64 = Annotated[str, Meta(max_length=100, pattern="^[A-Za-z0-9_+/-]+=*$")]


class PushKeys(Struct, frozen=True):
    p256dh: Base64
    auth: Base64


class Subscription(Struct, frozen=True):
    """What a browser's `PushSubscription.toJSON()` gives."""

    endpoint: Annotated[str, Meta(max_length=2048)]
    keys: PushKeys


class Push:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._post = database, Post()
        hosts = entries(settings.push_hosts)
        self._other_origins = {_origin(parse_url(host, "Each of CLOSEUP_PUSH_HOSTS")) for host in hosts}
        self._contact = settings.contact or NO_CONTACT
        self._vapid: Any = None
        self._signatures: TTLCache[str, str] = TTLCache(1000, SIGNATURE_REUSED_S)

    async def public_key(self) -> str:
        """The `applicationServerKey` with which browsers subscribe."""
        return _encode((await self._key()).public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))

    def knows(self, url: httpx.URL) -> bool:
        usual = url.scheme == "https" and url.port is None and f".{url.host}".endswith(KNOWN_HOSTS)
        return usual or _origin(url) in self._other_origins

    async def subscribe(self, device: str, subscription: Subscription, now: float) -> None:
        url, keys = parse_url(subscription.endpoint, "endpoint"), subscription.keys
        if not self.knows(url):
            raise Invalid(f"{_origin(url)} is not a known push service; the operator can add it to CLOSEUP_PUSH_HOSTS.")
        if not _are_usable(keys):
            raise Invalid("keys are not those of a push subscription; send the browser's subscription unchanged.")
        fields = {"origin": _origin(url), "endpoint": subscription.endpoint, "p256dh": keys.p256dh, "auth": keys.auth}
        await self._database.write(recipients.subscribe, digest_of(subscription.endpoint), device, now, **fields)

    async def unsubscribe(self, device: str, endpoint: str = "") -> None:
        await self._database.write(recipients.unsubscribe, device, digest_of(endpoint) if endpoint else None)

    async def send(self, to: Row[Any], notification: Notification, lasts_s: float) -> Reply:
        url, auth = httpx.URL(to.endpoint), _decode(to.auth)
        if not self.knows(url):
            return Reply(httpx.codes.GONE)  # the operator no longer trusts its host
        headers = {
            "authorization": await self._signature(to.origin),
            "content-encoding": "aes128gcm",
            "ttl": str(max(0, math.ceil(lasts_s))),
            "urgency": "high",  # or else a dozing phone hears of it when the question is over
            # The push service reads this, and a question's id would tell it where the person is.
            "topic": _encode(hmac.digest(auth, notification.question_id.encode(), "sha256")[:18]),
        }
        once = ec.generate_private_key(ec.SECP256R1())
        plain = msgspec.json.encode(notification)
        body = http_ece.encrypt(plain, private_key=once, dh=_decode(to.p256dh), auth_secret=auth)
        return await self._post.send(Letter(url, headers, body))

    async def close(self) -> None:
        await self._post.close()

    async def _key(self) -> Any:
        if self._vapid is None:
            spare = Vapid(ec.generate_private_key(ec.SECP256R1())).private_pem().decode()
            pem = await self._database.write(recipients.first_push_key, spare)
            self._vapid = Vapid.from_pem(pem.encode())
            self._vapid.conf["no-strict"] = True  # its own check refuses a contact page with a path
        return self._vapid

    async def _signature(self, origin: str) -> str:
        if (signature := self._signatures.get(origin)) is None:
            claims = {"aud": origin, "sub": self._contact, "exp": int(time.time() + SIGNATURE_LASTS_S)}
            signature = self._signatures[origin] = str((await self._key()).sign(claims)["Authorization"])
        return signature


def _are_usable(keys: PushKeys) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decode(keys.p256dh))
        return len(_decode(keys.auth)) == AUTH_BYTES
    except ValueError:
        return False


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _encode(raw: bytes) -> str:
    return urlsafe_b64encode(raw).decode().rstrip("=")


def _decode(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
