"""Anonymous devices and the secrets that stand for them. Only a secret's digest is ever stored."""

import secrets
import time
from collections.abc import Collection
from typing import Literal, NamedTuple

from cachetools import TTLCache
from sqlalchemy import Connection

from closeup.bus import REMEMBERED_S, Bus, DeviceErased, TokensRevoked
from closeup.devices.joining import admit
from closeup.domain import HOUR, Forbidden, Invalid, Scope, Unauthorized, Unavailable, digest_of, new_id, one_line
from closeup.store import devices
from closeup.store.database import Database

Role = Literal["device", "tracker", "key"]

KEY_PREFIX = "cuk_"
TOKENS_REMEMBERED = 200_000  # about 80 MB when full; one that has dropped out costs a single read
TOKEN_TRUSTED_S = REMEMBERED_S  # a node that was away for longer may have missed a revocation
KEY_TRUSTED_S = 5  # another process revokes keys, so this is how long that takes to bite
HANDOVER_LASTS_S = HOUR
LONGEST_NAME = 128


class Caller(NamedTuple):
    role: Role
    id: str  # of the device, or of the service key
    scopes: frozenset[Scope] = frozenset()

    def require(self, scope: Scope) -> None:
        if self.role != "key":
            raise Forbidden("This needs a service key; `closeup keys create` makes one.")
        if scope not in self.scopes:
            raise Forbidden(f"This key lacks the scope {scope!r}; make one with `closeup keys create --scope {scope}`.")

    @property
    def prefix(self) -> str:
        """What the ids of a service key's users begin with."""
        return f"{self.id}:"

    def device(self, name: str) -> str:
        """The id of the service key's user of this name."""
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise Invalid(f"A service key names its user, as in CloseUp-Device, in 1 to {LONGEST_NAME} characters.")
        return self.prefix + name


def belongs_to_key(device: str) -> bool:
    """A service key's users need no registration, so their rows are made when first needed."""
    return ":" in device


def is_venue(device: str) -> bool:
    return belongs_to_key(device) and not device.partition(":")[2]


class Identities:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database, self._bus = database, bus
        self._tokens: TTLCache[str, Caller] = TTLCache(TOKENS_REMEMBERED, TOKEN_TRUSTED_S)
        self._of_keys: TTLCache[str, Caller] = TTLCache(TOKENS_REMEMBERED, KEY_TRUSTED_S)  # and their users' tokens
        self._keys_seen: dict[str, Caller] = {}
        self._users: TTLCache[str, bool] = TTLCache(TOKENS_REMEMBERED, TOKEN_TRUSTED_S)
        self._revocations = 0
        bus.subscribe(TokensRevoked, self._forget_tokens)
        bus.subscribe(DeviceErased, self._forget_user)

    def remembered(self, secret: str) -> Caller | None:
        """Whose secret this is, if that is known without the database."""
        digest = digest_of(secret)
        return (None if secret.startswith(KEY_PREFIX) else self._tokens.get(digest)) or self._of_keys.get(digest)

    async def look_up(self, secret: str) -> Caller:
        digest, revocations = digest_of(secret), self._revocations
        try:
            caller = await self._database.read(_key if secret.startswith(KEY_PREFIX) else _holder, digest)
        except Unavailable:
            # Without the database nobody can have revoked a key, and its fixes need not stop.
            if (caller := self._keys_seen.get(digest)) is None:
                raise
        if caller is None:
            self._keys_seen.pop(digest, None)
            raise Unauthorized("This token is unknown or has been revoked; get a new one from POST /v1/devices.")
        if caller.role == "key":
            self._keys_seen[digest] = caller
        if revocations == self._revocations:  # or else it may have been revoked during the read
            (self._of_keys if caller.role == "key" or belongs_to_key(caller.id) else self._tokens)[digest] = caller
        return caller

    async def user_of(self, key: Caller, name: str) -> str:
        """The device that stands for one of a service key's own users."""
        return await self._ensure(key.device(name))

    async def venue_of(self, key: Caller) -> str:
        """The device that stands for a service key itself, when it speaks for a place."""
        return await self._ensure(key.prefix)

    async def create(self, source: str | None = None, join_code: str | None = None) -> tuple[str, str]:
        """A new device's id and token. With `join_code`, only if that is a valid link's."""
        device, token = new_id(), _new_secret()

        def register(connection: Connection) -> None:
            if join_code is not None:
                admit(connection, join_code, time.time())
            devices.add(connection, device, source)
            devices.add_token(connection, device, digest_of(token), "device")

        await self._database.write(register)
        self._tokens[digest_of(token)] = Caller("device", device)
        return device, token

    async def issue_tracker_token(self, device: str) -> str:
        """A token that can only report fixes. It replaces the device's earlier one."""
        return await self._replace(device, "tracker")

    async def revoke_tracker_token(self, device: str) -> None:
        await self._bus.commit(self._database, _revoke, device, "tracker")

    async def issue_handover_code(self, device: str) -> str:
        """A code with which one more browser or app can become this device."""
        return await self._replace(device, "handover", time.time() + HANDOVER_LASTS_S)

    async def claim(self, code: str) -> tuple[str, str]:
        token = _new_secret()

        def redeem(connection: Connection) -> str:
            if not (device := devices.redeem(connection, digest_of(code), time.time())):
                raise Unauthorized("This code is unknown, used or expired; get another from POST /v1/me/handover.")
            devices.add_token(connection, device, digest_of(token), "device")
            return device

        return await self._database.write(redeem), token

    async def _ensure(self, device: str) -> str:
        if device not in self._users:
            await self._database.write(devices.ensure, [device])
            self._users[device] = True
        return device

    async def _replace(self, device: str, role: str, expires_at: float | None = None) -> str:
        secret = _new_secret()

        def swap(connection: Connection) -> list[TokensRevoked]:
            devices.require(connection, device)
            revoked = _revoke(connection, device, role)
            devices.add_token(connection, device, digest_of(secret), role, expires_at)
            return revoked

        await self._bus.commit(self._database, swap)
        return secret

    def _forget_tokens(self, event: TokensRevoked) -> None:
        self._revocations += 1
        for digest in event.digests:
            self._tokens.pop(digest, None)
            self._of_keys.pop(digest, None)

    def _forget_user(self, event: DeviceErased) -> None:
        self._users.pop(event.device, None)


async def create_key(database: Database, name: str, scopes: Collection[Scope]) -> str:
    if not 0 < len(name := one_line(name)) <= LONGEST_NAME:
        raise Invalid(f"A key's name needs 1 to {LONGEST_NAME} characters.")
    key = KEY_PREFIX + _new_secret()
    await database.write(devices.add_key, name, digest_of(key), scopes)
    return key


def _revoke(connection: Connection, device: str, role: str) -> list[TokensRevoked]:
    return [TokensRevoked(devices.remove_tokens(connection, device, role))]


def _key(connection: Connection, digest: str) -> Caller | None:
    row = devices.key(connection, digest)
    return Caller("key", row.id, frozenset(row.scopes)) if row else None


def _holder(connection: Connection, digest: str) -> Caller | None:
    row = devices.holder(connection, digest)
    return Caller(row.role, row.device) if row else None


def _new_secret() -> str:
    # Hexadecimal survives every tracker app's settings screen, and never begins like a key.
    return secrets.token_hex(20)
