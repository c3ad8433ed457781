"""The WebSocket at /v1/stream."""

import asyncio
import time
from contextlib import suppress
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from closeup.api import limits
from closeup.api.door import Door
from closeup.api.endpoints import parse_json
from closeup.devices.identities import KEY_TRUSTED_S, belongs_to_key
from closeup.domain import Invalid, Problem, TryLater, Unauthorized
from closeup.questions.feeds import Feed, QuestionMessage
from closeup.services import Services

HELLO_WAIT_S = 10
SETTLE_S = 0.1  # after sending, so that a burst of answers reaches each follower as a few messages
PRIVATE_CLOSE_CODES = 4000  # plus the HTTP status of the problem
LONGEST_REASON_BYTES = 123  # RFC 6455


class Hello(Struct, frozen=True, tag_field="type", tag="hello"):
    token: str
    device: Annotated[str, Meta(description="With a service key, your own id for the user.")] = ""


class Location(Struct, frozen=True, tag_field="type", tag="location"):
    """The other fields are those of a fix."""


class Stream:
    def __init__(self, services: Services, door: Door) -> None:
        self._services, self._door = services, door

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        socket = WebSocket(scope, receive, send)
        with suppress(WebSocketDisconnect):
            await socket.accept()
            try:
                await self._converse(socket)
            except Problem as problem:
                if socket.client_state == socket.application_state == WebSocketState.CONNECTED:
                    reason = str(problem).encode()[:LONGEST_REASON_BYTES].decode(errors="ignore")
                    await socket.close(PRIVATE_CLOSE_CODES + problem.status, reason)

    async def _converse(self, socket: WebSocket) -> None:
        services, address = self._services, limits.network_of(socket.scope["client"])
        self._door.limiter.spend(limits.READS, address)
        try:
            hello = parse_json(await asyncio.wait_for(_hear(socket), HELLO_WAIT_S), Hello)
        except TimeoutError:
            raise Invalid(f'Send {{"type":"hello","token":…}} within {HELLO_WAIT_S} s of connecting.') from None
        device = await self._door.device(hello.token, hello.device, address, limits.CALLS)
        with services.feeds.open(device) as feed:
            services.feeds.begin(feed, await services.people.followed(device), time.time())
            tasks = [asyncio.create_task(half(socket, feed)) for half in (_speak, self._listen)]
            if belongs_to_key(device):
                tasks.append(asyncio.create_task(self._watch_key(hello.token, address)))
            try:
                await next(asyncio.as_completed(tasks))
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    async def _watch_key(self, secret: str, address: str) -> None:
        """Another process may revoke a service key, and no event says so."""
        while True:
            await asyncio.sleep(KEY_TRUSTED_S)
            with suppress(TryLater):
                await self._door.caller(secret, address)

    async def _listen(self, socket: WebSocket, feed: Feed) -> None:
        while True:
            message = await _hear(socket)
            parse_json(message, Location)
            self._door.limiter.spend(limits.FIXES, feed.device)
            if not feed.erased:
                with suppress(ValueError):  # a bad fix is dropped, here as in a batch
                    self._services.presence.report(feed.device, message, time.time())


async def _speak(socket: WebSocket, feed: Feed) -> None:
    while True:
        messages = await feed.take()
        if feed.erased:
            raise Unauthorized("This device has been erased.")
        for message in messages:
            await socket.send_text(msgspec.json.encode(message).decode())
        if any(isinstance(message, QuestionMessage) and message.question.answers for message in messages):
            await asyncio.sleep(SETTLE_S)


async def _hear(socket: WebSocket) -> bytes:
    event = await socket.receive()
    if event["type"] == "websocket.disconnect":
        raise WebSocketDisconnect(event["code"])
    message: bytes = event.get("bytes") or (event.get("text") or "").encode()
    return message
