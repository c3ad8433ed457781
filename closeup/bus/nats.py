"""The bus of many nodes.

Events go out on a plain NATS subject, which may lose them; the lasting ones are also rows, which every node polls.
Fixes go out in batches on a JetStream stream in memory, from which a node that joins learns who is where.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from functools import partial, reduce
from operator import or_

import msgspec
from cachetools import TTLCache
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error as NatsError
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy, StorageType, StreamConfig
from sqlalchemy import Connection

from closeup import geo
from closeup.bus.events import Event, Lasting
from closeup.bus.local import REMEMBERED_S, Bus, L
from closeup.domain import MINUTE, Chore, Unavailable, new_id
from closeup.store import events
from closeup.store.database import Database

log = logging.getLogger(__name__)

EVENTS = "closeup.events"
FIXES = StreamConfig(
    name="CLOSEUP_FIXES",
    subjects=["closeup.fixes.*"],
    storage=StorageType.MEMORY,
    max_age=15 * MINUTE,
    max_bytes=256 * 2**20,  # several million fixes; past that the oldest go first
)
FIXES_EVERY_S = 0.05
BATCHES_AT_ONCE = 32
MOST_UNSENT = 10_000  # events; the oldest are dropped, and the other nodes find them in the database
MOST_SEEN = 200_000
CONNECT_WAIT_S = 10


class NatsBus(Bus):
    def __init__(self, url: str, database: Database, presence: geo.Presence) -> None:
        super().__init__()
        self._url, self._database, self._presence = url, database, presence
        self._client, self._own_fixes = Client(), f"closeup.fixes.{new_id()}"
        self._decoder = msgspec.msgpack.Decoder(reduce(or_, _kinds(Event)))
        self._unsent: deque[Event] = deque(maxlen=MOST_UNSENT)
        self._batches: deque[bytes] = deque()
        self._news = asyncio.Event()
        self._seen: TTLCache[str, bool] = TTLCache(MOST_SEEN, 2 * events.OVERLAP_S)
        self._polled_at = 0.0
        self.caught_up = asyncio.Event()
        presence.journal()

    @asynccontextmanager
    async def joined(self) -> AsyncIterator[None]:
        await _connect(self._client, self._url)
        await self._client.subscribe(EVENTS, cb=self._hear)
        await self._poll()  # before any fix, so that none brings back someone who has switched location off
        try:
            yield
        finally:
            await self._flush_events()
            await self._send_fixes()
            with suppress(NatsError, OSError):
                await self._client.close()

    def chores(self) -> list[Chore]:
        forget_old = partial(self._database.write, events.remove_older_than, REMEMBERED_S)
        return [
            (self._send_events, 1),
            (self._send_fixes, FIXES_EVERY_S),
            (self._receive_fixes, 1),
            (self._poll, 2),
            (forget_old, MINUTE),
        ]

    def publish(self, event: Event) -> None:
        self._deliver(event)
        self._unsent.append(event)
        self._news.set()

    def remember(self, connection: Connection, event: L) -> L:
        events.add(connection, event.event_id, msgspec.msgpack.encode(event))
        return event

    async def _poll(self) -> None:
        """Deliver the lasting events that NATS has not brought."""
        self._polled_at, bodies = await self._database.read(events.since, self._polled_at)
        for body in bodies:
            self._deliver(self._decoder.decode(body))

    async def _send_events(self) -> None:
        """While NATS is away they wait."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await self._news.wait()
            self._news.clear()
            await self._flush_events()

    async def _flush_events(self) -> None:
        with suppress(NatsError):
            while self._unsent and self._client.is_connected:
                await self._client.publish(EVENTS, msgspec.msgpack.encode(self._unsent.popleft()))

    async def _send_fixes(self) -> None:
        """A batch waits until the stream has it: a still phone may not report again for a long time."""
        self._batches = self._batches or deque(self._presence.drain())
        with suppress(NatsError, TimeoutError):
            while self._batches and self._client.is_connected:
                await self._client.jetstream().publish(self._own_fixes, self._batches[0], timeout=1)
                self._batches.popleft()

    async def _receive_fixes(self) -> None:
        """Read the stream from its start. This returns if NATS restarts, since the stream went with it."""
        stream, reconnects = self._client.jetstream(), self._client.stats["reconnects"]
        reading = ConsumerConfig(
            deliver_policy=DeliverPolicy.ALL, ack_policy=AckPolicy.NONE, inactive_threshold=MINUTE, mem_storage=True
        )
        with suppress(NatsError, TimeoutError):
            await stream.add_stream(FIXES)
            batches = await stream.pull_subscribe("closeup.fixes.*", stream=FIXES.name, config=reading)
            try:
                while self._client.stats["reconnects"] == reconnects:
                    try:
                        await self._absorb(await batches.fetch(BATCHES_AT_ONCE, timeout=1))
                    except TimeoutError:
                        await batches.consumer_info()  # raises if the consumer is gone, rather than idle
                        self.caught_up.set()
            finally:
                await batches.unsubscribe()

    async def _absorb(self, messages: list[Msg]) -> None:
        def absorb() -> None:
            for message in messages:
                if message.subject != self._own_fixes:
                    with suppress(ValueError):  # from another release; its phones report again soon
                        self._presence.absorb(message.data, time.time())

        await asyncio.to_thread(absorb)
        if messages and not messages[-1].metadata.num_pending:
            self.caught_up.set()

    async def _hear(self, message: Msg) -> None:
        self._deliver(self._decoder.decode(message.data))

    def _deliver(self, event: Event) -> None:
        if isinstance(event, Lasting):
            if event.event_id in self._seen:
                return
            self._seen[event.event_id] = True
        super().publish(event)


async def check(url: str) -> None:
    client = Client()
    await _connect(client, url)
    await client.close()


async def _connect(client: Client, url: str) -> None:
    connecting = client.connect(
        url.split(","), no_echo=True, max_reconnect_attempts=-1, reconnect_time_wait=1, error_cb=_log_error
    )
    try:
        await asyncio.wait_for(connecting, CONNECT_WAIT_S)
        await client.jetstream().account_info()
    except (NatsError, OSError):
        raise Unavailable("NATS with JetStream (-js) cannot be reached; check it and CLOSEUP_NATS_URL.") from None


def _kinds(base: type[Event]) -> Iterator[type[Event]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _kinds(kind)


async def _log_error(error: Exception) -> None:
    log.warning("NATS: %s", type(error).__name__)  # its text may hold the URL's password
