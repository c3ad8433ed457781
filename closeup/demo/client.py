"""The public API, as an integrator's program calls it: one service key, acting for users that it names itself."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx
import msgspec
from websockets.asyncio.client import ClientConnection, connect

from closeup.questions.public import PublicQuestion

# Each is two of the process's files, one at either end, and macOS gives a process 256.
MOST_REQUESTS, MOST_STREAMS = 8, 32


class _Map(msgspec.Struct):
    questions: list[PublicQuestion]


class Client:
    def __init__(self, url: str, key: str) -> None:
        self._stream_url, self._key = f"ws{url.removeprefix('http')}/v1/stream", key
        self._http = httpx.AsyncClient(
            base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=30, trust_env=False
        )
        self._requests, self._streams = asyncio.Semaphore(MOST_REQUESTS), asyncio.Semaphore(MOST_STREAMS)

    async def call(self, method: str, path: str, body: Any = None, *, user: str = "") -> httpx.Response:
        """A refusal is returned, not raised: a question may close at any moment."""
        async with self._requests:
            return await self._http.request(method, path, json=body, headers={"CloseUp-Device": user} if user else {})

    async def open_questions(self) -> list[PublicQuestion]:
        reply = await self.call("GET", "/v1/questions?bbox=-180,-90,180,90&limit=1000")
        return msgspec.json.decode(reply.raise_for_status().content, type=_Map).questions

    @asynccontextmanager
    async def stream(self, user: str) -> AsyncIterator[ClientConnection]:
        async with self._streams, connect(self._stream_url, proxy=None, close_timeout=1) as socket:
            await socket.send(msgspec.json.encode({"type": "hello", "token": self._key, "device": user}), text=True)
            yield socket

    async def aclose(self) -> None:
        await self._http.aclose()
