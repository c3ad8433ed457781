"""Processes that take over the look-ups of a busy server, so that they use every core and delay no fix or stream.

They share the index's files, and each has a vocabulary of its own. A quiet server starts none, and the event loop
does the work whenever they cannot.
"""

import asyncio
import gc
import logging
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from closeup.batches import Batches
from closeup.child import Child
from closeup.domain import MINUTE, Point, Unavailable
from closeup.places.finder import find
from closeup.places.index import Index
from closeup.places.layer import Layer
from closeup.places.place import Place

log = logging.getLogger(__name__)

MOST_PROCESSES = 4  # one event loop can feed no more
BUSY_S = 0.1  # of look-ups on the event loop within a second, which is some 200 of them
RETRY_S = MINUTE  # after a process could not open the index
BATCH = 10  # measured: fewer spend more on the trip, and more leave a process without work
MOST_WAITING = 4096  # about a second of work

LookUp = tuple[str, Point | None, int]


class _Desk:
    """What one process holds."""

    def __init__(self) -> None:
        self._layers: list[Layer] = []

    def lay(self, layers: list[tuple[Path, frozenset[int]]]) -> None:
        held = {layer.index.folder: layer.index for layer in self._layers}
        self._layers = [Layer(held.get(folder) or Index(folder), hidden) for folder, hidden in layers]
        gc.collect()
        gc.freeze()  # or each full collection would walk the vocabulary

    def find(self, look_ups: list[LookUp]) -> list[list[Place]]:
        return [find(self._layers, *look_up) for look_up in look_ups]


class Crew:
    def __init__(self) -> None:
        # One more than there are cores, so that none idles while the event loop hands out the next batch.
        count = min((os.cpu_count() or 1) + 1, MOST_PROCESSES)
        self._children = [Child("The finder of places", _Desk, self._stand_down) for _ in range(count)]
        self._batches = Batches[LookUp, list[Place]](
            [partial(self._find_with, child) for child in self._children],
            size=lambda _: BATCH,
            most_waiting=MOST_WAITING,
            refusal="Too many look-ups of places are waiting; try again in a moment.",
        )
        self._held: Sequence[Layer] | None = None  # what every process has open
        self._ready = self._closed = False  # the first: whether those that wait can still be served
        self._briefing: asyncio.Task[None] | None = None
        self._second, self._spent_s = 0, 0.0

    async def find(self, layers: Sequence[Layer], *look_up: *LookUp) -> list[Place]:
        if layers is self._held:
            with suppress(_StoodDown):
                return await self._batches.submit(look_up)
        began = time.monotonic()
        found = find(layers, *look_up)
        self._spent_s = self._spent_s * (int(began) == self._second) + time.monotonic() - began
        self._second = int(began)
        is_wanted = not self._closed and (self._held or self._spent_s > BUSY_S)
        if is_wanted and (self._briefing is None or self._briefing.done()):
            self._briefing = asyncio.create_task(self._brief(layers))
        return found

    async def aclose(self) -> None:
        self._closed = True
        self._stand_down()
        if self._briefing:
            self._briefing.cancel()
        await self._batches.drained()
        await asyncio.gather(*(child.close() for child in self._children))

    async def _find_with(self, child: Child[_Desk], look_ups: list[LookUp]) -> list[list[Place]]:
        if self._ready:
            with suppress(Unavailable, RuntimeError):  # done singly, only a look-up that is at fault fails
                return await child.call(_Desk.find, look_ups)
        await asyncio.sleep(0)  # a long queue goes back to the event loop a few at a time
        raise _StoodDown

    async def _brief(self, layers: Sequence[Layer]) -> None:
        self._held = None
        await self._batches.drained()
        self._ready = True
        folders = [(layer.index.folder, layer.hidden) for layer in layers]
        try:
            await asyncio.gather(*(child.call(_Desk.lay, folders) for child in self._children))
        except (Unavailable, RuntimeError) as error:
            log.warning("Places are looked up on one core for now: %s", error)
            await asyncio.sleep(RETRY_S)
        else:
            self._held = layers

    def _stand_down(self) -> None:
        self._held, self._ready = None, False


class _StoodDown(Exception):
    """A waiting look-up has no process to go to."""
