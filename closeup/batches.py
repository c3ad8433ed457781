"""Work that is cheaper by the batch. No timer gathers it: there is no delay when idle, and full batches under load."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from closeup.domain import Unavailable

Item = TypeVar("Item")
Result = TypeVar("Result")
# Works through one batch at a time, and gives each item's result or error.
Lane = Callable[[list[Item]], Awaitable[Sequence[Result | Exception]]]


class Batches(Generic[Item, Result]):
    def __init__(
        self, lanes: Sequence[Lane[Item, Result]], *, size: Callable[[int], int], most_waiting: int, refusal: str
    ) -> None:
        """`size` says how many of so many waiting items a free lane takes."""
        self._free, self._size, self._most_waiting, self._refusal = list(lanes), size, most_waiting, refusal
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._draining: set[asyncio.Task[None]] = set()

    async def submit(self, item: Item) -> Result:
        if len(self._waiting) >= self._most_waiting:
            raise Unavailable(self._refusal, retry_after_s=1)
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if self._free:
            self._draining.add(task := asyncio.create_task(self._drain(self._free.pop())))
            task.add_done_callback(self._draining.discard)
        return await result

    async def drained(self) -> None:
        if self._draining:
            await asyncio.wait(self._draining)  # which, cancelled, leaves them be

    async def _drain(self, lane: Lane[Item, Result]) -> None:
        while batch := self._waiting[: self._size(len(self._waiting))]:
            del self._waiting[: len(batch)]
            try:
                outcomes = await lane([item for item, _ in batch])
            except Exception as error:
                outcomes = [error] * len(batch)
            for (_, result), outcome in zip(batch, outcomes, strict=True):
                if result.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    result.set_exception(outcome)
                else:
                    result.set_result(outcome)
        self._free.append(lane)
