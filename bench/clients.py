"""Clients for load that wrk cannot make, light enough to share a machine with the server."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Any

import orjson
import psutil
from websockets.asyncio.client import ClientConnection, connect

from bench.load import Timing


class Connection:
    """One kept-alive HTTP connection of a service key. httpx would take more of the machine than the server does."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, key: str) -> None:
        self._reader, self._writer, self._key = reader, writer, key

    async def call(self, method: str, path: str, body: object = None, user: str = "") -> bytes:
        content = b"" if body is None else body if isinstance(body, bytes) else orjson.dumps(body)
        head = f"{method} {path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {self._key}\r\n"
        self._writer.write(f"{head}CloseUp-Device: {user}\r\nContent-Length: {len(content)}\r\n\r\n".encode() + content)
        headers = await self._reader.readuntil(b"\r\n\r\n")
        length = headers.partition(b"content-length: ")[2].partition(b"\r")[0]
        reply = await self._reader.readexactly(int(length or 0))
        assert headers.startswith(b"HTTP/1.1 2"), reply
        return reply

    async def ask(self, user: str, text: str, at: tuple[float, float], **more: object) -> str:
        body = {"text": text, "lat": at[0], "lon": at[1]} | more
        return orjson.loads(await self.call("POST", "/v1/questions", body, user))["id"]


@asynccontextmanager
async def connection(server: Any) -> AsyncIterator[Connection]:
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    try:
        yield Connection(reader, writer, server.key)
    finally:
        writer.close()


async def drive(
    server: Any, items: Iterable[Any], step: Callable[[Connection, Any], Awaitable[object]], clients: int = 32
) -> Timing:
    """Take one step for each item, from several connections at once."""
    waiting, durations = iter(items), []

    async def client() -> None:
        async with connection(server) as http:
            for item in waiting:
                began = time.perf_counter()
                await step(http, item)
                durations.append(time.perf_counter() - began)

    started = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    return Timing.of(durations, time.perf_counter() - started)


async def stream(server: Any, user: str) -> ClientConnection:
    """A user's stream, read as far as `ready`."""
    url = f"ws://127.0.0.1:{server.port}/v1/stream"
    socket = await connect(url, proxy=None, compression=None, open_timeout=None, max_size=None)
    await socket.send(orjson.dumps({"type": "hello", "token": server.key, "device": user}))
    await until(socket, lambda message: message["type"] == "ready")
    return socket


async def until(socket: ClientConnection, holds: Callable[[Any], object]) -> None:
    async with asyncio.timeout(120):
        while not holds(orjson.loads(await socket.recv(decode=False))):
            pass


def resident_mb(server: Any) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6
