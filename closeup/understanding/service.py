"""Reading queries off the event loop, in batches."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from closeup.domain import Unavailable
from closeup.settings import model_folder
from closeup.understanding.reading import Reading

FOLDER = "understanding"
# Past 32 a batch is no cheaper for each query, and only makes its first query wait.
BATCH = 32
# About a second of work. Whoever comes later is better served by a quick refusal.
MOST_WAITING = 2048


class Understanding:
    """One worker thread takes whatever queries wait as one batch: no delay when idle, full batches under load."""

    def __init__(self, models: Path) -> None:
        # Imported here so that `answer_form` and `gist` do not cost their users NumPy and CTranslate2.
        from closeup.understanding.reader import Reader

        self._reader = Reader(model_folder(models, FOLDER))
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="understanding")
        self._waiting: deque[tuple[str, asyncio.Future[Reading]]] = deque()
        self._draining: asyncio.Task[None] | None = None

    async def read(self, query: str) -> Reading:
        if len(self._waiting) >= MOST_WAITING:
            raise Unavailable("Too many searches are waiting; try again in a moment.", retry_after_s=1)
        reading: asyncio.Future[Reading] = asyncio.get_running_loop().create_future()
        self._waiting.append((query, reading))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await reading

    def close(self) -> None:
        self._worker.shutdown()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            # Of a crowd, half is left for the next round, which is read while the event loop answers this one.
            size = min(len(self._waiting), BATCH, max(BATCH, len(self._waiting)) // 2)
            batch = [self._waiting.popleft() for _ in range(size)]
            try:
                readings = await loop.run_in_executor(self._worker, self._reader.read, [query for query, _ in batch])
            except Exception as error:
                for _, waiter in batch:
                    if not waiter.done():
                        waiter.set_exception(error)
            else:
                for (_, waiter), reading in zip(batch, readings, strict=True):
                    if not waiter.done():
                        waiter.set_result(reading)
