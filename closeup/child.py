"""An object in a process of its own, at a lower priority, where a thread would share the interpreter's lock.

The process ends with its pipe, so it outlives no server.
"""

import asyncio
import gc
import logging
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from closeup.domain import COLLECT_AFTER, Problem, Unavailable

log = logging.getLogger(__name__)

Held = TypeVar("Held")
P = ParamSpec("P")
T = TypeVar("T")

MOST_WAITING = 200  # a second or two of look-ups: past that, a refusal is kinder than a wait
NICENESS = 5  # where cores are short, the event loop gets three parts in four
SIZE_BYTES = 4
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# Tantivy takes and frees its buffers for every search. Kept at hand, and on huge pages, they save a look-up 6%.
MALLOC = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=64:glibc.malloc.trim_threshold=100000000"}


def command(main: Callable[[], None]) -> list[str]:
    """What runs a module's function as a program."""
    # -P keeps the working folder off the path, where a stray `closeup` or `numpy` would be run instead.
    return [sys.executable, "-P", "-c", f"from {main.__module__} import {main.__name__} as main; main()"]


class Child(Generic[Held]):
    """Starts with the first call. If it dies, `on_loss` is told, and the next call makes a new object."""

    def __init__(self, name: str, make: Callable[[], Held], on_loss: Callable[[], None]) -> None:
        self._name, self._make, self._on_loss = name, make, on_loss
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._exchanges: set[asyncio.Task[Any]] = set()
        self._losses = 0

    async def call(self, work: Callable[Concatenate[Held, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a module's function, or a method of the object, on the object."""
        if len(self._exchanges) >= MOST_WAITING:
            raise Unavailable(f"{self._name} has too much to look up; try again in a few seconds.")
        exchange = asyncio.create_task(self._exchange(_frame((work, args, kwargs)), self._losses))
        self._exchanges.add(exchange)
        exchange.add_done_callback(self._exchanges.discard)
        # A caller that gave up half way would leave its reply in the pipe for the next one.
        outcome: T | Exception = await asyncio.shield(exchange)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def close(self) -> None:
        for exchange in self._exchanges:
            exchange.cancel()
        await asyncio.gather(*self._exchanges, return_exceptions=True)
        await self._end()

    async def _exchange(self, request: bytes, losses: int) -> Any:
        async with self._turn:
            if losses == self._losses:  # or else the call was meant for an object that is gone
                try:
                    if self._process is None:
                        self._process, request = await _start(), _frame(self._make) + request
                    requests, replies = self._process.stdin, self._process.stdout
                    assert requests
                    assert replies
                    requests.write(request)
                    return pickle.loads(
                        await replies.readexactly(int.from_bytes(await replies.readexactly(SIZE_BYTES)))
                    )
                except (OSError, EOFError, RuntimeError) as error:  # uvloop raises the last for a closed pipe
                    log.error("%s has lost its process, which will be started again: %s", self._name, error)
                    self._losses += 1
                    self._on_loss()
                    await self._end()
            return Unavailable(f"{self._name} is starting again; try again in a few seconds.")

    async def _end(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


async def _start() -> asyncio.subprocess.Process:
    pipe = asyncio.subprocess.PIPE
    return await asyncio.create_subprocess_exec(
        *command(serve), stdin=pipe, stdout=pipe, env=MALLOC | os.environ | ONE_THREAD
    )


def _frame(value: object) -> bytes:
    pickled = pickle.dumps(value)
    return len(pickled).to_bytes(SIZE_BYTES) + pickled


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the server decides when to end
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.nice(NICENESS)
    gc.set_threshold(COLLECT_AFTER)
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not pass for a reply
    messages = iter(lambda: requests.read(int.from_bytes(requests.read(SIZE_BYTES))), b"")
    held = cache(pickle.loads(next(messages)))
    for work, args, kwargs in map(pickle.loads, messages):
        try:
            outcome = work(held(), *args, **kwargs)
        except Problem as problem:
            outcome = problem
        except Exception as error:
            log.exception("A process of the server failed at %s", work.__qualname__)
            outcome = RuntimeError(repr(error))
        replies.write(_frame(outcome))
        replies.flush()
