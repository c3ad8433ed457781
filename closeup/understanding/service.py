"""Reading queries off the event loop, in batches."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from closeup.batches import Batches
from closeup.settings import model_folder
from closeup.understanding.reading import Reading

FOLDER = "understanding"
# Past 32 a batch is no cheaper for each query, and only makes its first query wait.
BATCH = 32
# About a second of work. Whoever comes later is better served by a quick refusal.
MOST_WAITING = 2048


class Understanding:
    """One worker thread takes whatever queries wait as one batch."""

    def __init__(self, models: Path) -> None:
        # Imported here so that `answer_form` and `gist` do not cost their users NumPy and CTranslate2.
        from closeup.understanding.reader import Reader

        self._reader = Reader(model_folder(models, FOLDER))
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="understanding")
        self._batches = Batches[str, Reading](
            [self._read_all],
            # Of a crowd, half is left for the next round, which is read while the event loop answers this one.
            size=lambda waiting: min(BATCH, max(BATCH, waiting) // 2),
            most_waiting=MOST_WAITING,
            refusal="Too many searches are waiting; try again in a moment.",
        )

    async def read(self, query: str) -> Reading:
        return await self._batches.submit(query)

    def close(self) -> None:
        self._worker.shutdown()

    async def _read_all(self, queries: list[str]) -> list[Reading]:
        return await asyncio.wrap_future(self._worker.submit(self._reader.read, queries))
