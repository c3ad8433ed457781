"""Posting to an address that a stranger chose, without letting them reach into the server's own network."""

import asyncio
import socket
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.utils import parsedate_to_datetime
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple

import httpcore
import httpx

from closeup.domain import Invalid

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

REPLY_WAIT_S = 15  # for the whole exchange; the least that Standard Webhooks advises
CONNECT_WAIT_S = 4  # for each of a name's addresses, so that a dead IPv6 route leaves time for IPv4
REPLY_BYTES = 16 * 1024  # a reply is read only to keep its connection, and a longer one is not worth that
IDLE_CONNECTIONS, IDLE_S = 32, 30  # two busy servers' worth, and sooner than most servers hang up
# Look-ups block a thread each. The event loop has only a few, which one stalled name server would take from everyone.
_LOOK_UPS = ThreadPoolExecutor(256, "look-up")

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Internal, though some releases of Python call them global: protocol assignments, Azure's host, Teredo and 6to4.
_NOT_QUITE_GLOBAL = [ip_network(each) for each in ("192.0.0.0/24", "168.63.129.16/32", "2001::/23", "2002::/16")]
_FAILURES = (OSError, httpcore.NetworkError, httpcore.ProtocolError, httpcore.TimeoutException)


class Letter(NamedTuple):
    url: httpx.URL
    headers: dict[str, str]
    body: bytes


class Reply(NamedTuple):
    status: int | None  # None where there was no reply
    retry_after_s: float = 0


def parse_url(text: str, name: str) -> httpx.URL:
    """The one reading of a URL, for checking it and for connecting alike."""
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host and not url.userinfo and 0 <= (url.port or 0) < 2**16:
            return url
    raise Invalid(f"{name} must be a full https:// address, with no user name or password in it.")


def is_public(address: Address) -> bool:
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    routed = address.version == 4 or address in _GLOBAL_UNICAST
    return routed and address.is_global and not (address.is_multicast or _within(address, _NOT_QUITE_GLOBAL))


def _within(address: Address, networks: Iterable[Network]) -> bool:
    return any(address in network for network in networks)


class Guard(httpcore.AsyncNetworkBackend):
    """Connects to the very addresses that it has checked, so a name cannot change its meaning in between."""

    def __init__(self, allowed: Sequence[Network], *, public: bool) -> None:
        self._allowed, self._public = allowed, public
        self._network = httpcore.AnyIOBackend()

    def admits(self, address: Address) -> bool:
        return _within(address, self._allowed) or (self._public and is_public(address))

    async def resolve(self, host: str) -> list[str]:
        """A host's addresses, or PermissionError if any of them is barred."""
        looking = _LOOK_UPS.submit(socket.getaddrinfo, host.encode(), None, type=socket.SOCK_STREAM)
        found = await asyncio.wait_for(asyncio.wrap_future(looking), REPLY_WAIT_S)
        addresses = list(dict.fromkeys(str(address[0]) for *_, address in found))
        if not all(self.admits(ip_address(address)) for address in addresses):
            raise PermissionError(host)
        return addresses

    async def connect_tcp(self, host: str, port: int, *_: object, **__: object) -> httpcore.AsyncNetworkStream:
        *others, last = await self.resolve(host)
        for address in others:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._network.connect_tcp(address, port, CONNECT_WAIT_S)
        return await self._network.connect_tcp(last, port)


class Post:
    """Follows no redirect, keeps no cookie and uses no proxy."""

    def __init__(self, guard: Guard | None = None) -> None:
        self.guard = guard
        self._pool: httpcore.AsyncConnectionPool | None = None

    async def send(self, letter: Letter) -> Reply:
        # Made on first use, since reading the trusted certificates would slow every start.
        self._pool = self._pool or httpcore.AsyncConnectionPool(
            httpx.create_ssl_context(),
            max_connections=None,
            max_keepalive_connections=IDLE_CONNECTIONS,
            keepalive_expiry=IDLE_S,
            network_backend=self.guard,
        )
        url, reply = letter.url, Reply(None)
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        headers = [("host", url.netloc.decode()), ("user-agent", "CloseUp"), *letter.headers.items()]
        with suppress(*_FAILURES):
            async with (
                asyncio.timeout(REPLY_WAIT_S),
                self._pool.stream("POST", target, headers=headers, content=letter.body) as response,
            ):
                asked = httpx.Headers(response.headers).get("retry-after", "")
                reply, size = Reply(response.status, retry_after_s(asked, time.time())), 0
                async for chunk in response.aiter_stream():
                    if (size := size + len(chunk)) > REPLY_BYTES:
                        break
        return reply

    async def close(self) -> None:
        if self._pool:
            await self._pool.aclose()


def retry_after_s(header: str, now: float) -> float:
    """The header is a number of seconds or a date."""
    with suppress(ValueError, OverflowError):
        return max(0.0, float(header) if header.isdigit() else parsedate_to_datetime(header).timestamp() - now)
    return 0
