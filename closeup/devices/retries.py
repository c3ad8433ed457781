"""Idempotency-Key: a request that is sent again gets its first reply again."""

import hashlib
import hmac
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from closeup.domain import Conflict, Invalid, Unavailable
from closeup.store import replies
from closeup.store.database import Database

LONGEST_KEY = 255
PATIENCE_S = 30  # an attempt with no reply by then has died with its server
NONCE_BYTES = 12


class Attempt(NamedTuple):
    device: str
    key: str
    request: bytes

    def derive(self, purpose: bytes) -> bytes:
        return hmac.digest(self.key.encode(), self.device.encode() + b" " + purpose, hashlib.sha256)


class Retries:
    """A reply may hold a token, so it is stored sealed with the caller's key, which is not stored."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def once(self, attempt: Attempt, run: Callable[[], Awaitable[tuple[int, bytes]]]) -> tuple[int, bytes]:
        """The status and body from `run`, or from the time it ran before. A refusal is not kept."""
        if len(attempt.key) > LONGEST_KEY:
            raise Invalid(f"Idempotency-Key is over {LONGEST_KEY} characters; a UUID will do.")
        device, id, request = attempt.device, attempt.derive(b"id").hex(), attempt.derive(attempt.request).hex()
        seal = AESGCM(attempt.derive(b"seal"))
        if earlier := await self._database.write(replies.claim, device, id, request, time.time(), PATIENCE_S):
            if earlier.request != request:
                raise Invalid("This Idempotency-Key was used for a different request; use a new one for each.")
            if earlier.status is None:
                raise Conflict("The first request with this Idempotency-Key is still running; try again in a moment.")
            return earlier.status, seal.decrypt(earlier.body[:NONCE_BYTES], earlier.body[NONCE_BYTES:], None)
        try:
            status, body = await run()
        except Exception:
            await self._database.write(replies.release, device, id)
            raise
        nonce = os.urandom(NONCE_BYTES)
        with suppress(Unavailable):  # the work is done, and the caller must hear so
            await self._database.write(replies.keep, device, id, status, nonce + seal.encrypt(nonce, body, None))
        return status, body
