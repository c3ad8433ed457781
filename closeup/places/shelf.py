"""The indexes in the data folder. Each is named for the sources in it, so a stale one is never taken for current."""

import asyncio
import logging
import os
import shutil
import tempfile
import time
import weakref
from collections.abc import AsyncIterator, Container, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from hashlib import blake2b
from pathlib import Path

from closeup.domain import DAY, HOUR, Conflict
from closeup.places.builder import Builder
from closeup.places.index import LAYOUT, Index
from closeup.store import places as store
from closeup.store.database import Database
from closeup.store.places import Record, Source

log = logging.getLogger(__name__)

BATCH = 2000  # records to a transaction: some 20 ms, which is all that a question waits behind an import
UNFINISHED = "unfinished-"


async def stored_records(database: Database, source: Source) -> AsyncIterator[list[Record]]:
    for start in range(0, source.count, BATCH):
        batch = await database.read(store.read_records, source.id, start, BATCH)
        if len(batch) != min(BATCH, source.count - start):
            raise Conflict(f"The source {source.name} was replaced while it was being read; try again.")
        yield batch


class Shelf:
    def __init__(self, database: Database, data_folder: Path) -> None:
        self._database, self._folder = database, data_folder / "places"

    async def index_of(self, sources: Sequence[Source]) -> Index:
        """Open the index of these sources, building it first where it is missing or damaged."""
        folder = self._folder_of(sources)
        try:
            index = await asyncio.to_thread(Index.checked, folder)
        except (OSError, ValueError) as error:
            if folder.exists():
                log.warning("Rebuilding the index of places: %s", error)
                await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
            async with self.builder() as builder:
                await self.complete(builder, sources)
            index = await asyncio.to_thread(Index, folder)
        await asyncio.to_thread(self.tidy, sources)
        return index

    async def passing_index(self, records: list[Record]) -> Index:
        """An index whose files last only as long as it does."""
        async with self.builder() as builder:
            await builder.add(records)
            built = await builder.finish()
            folder = built.rename(f"{built}-edits")
        index = await asyncio.to_thread(Index, folder)
        weakref.finalize(index, shutil.rmtree, folder, ignore_errors=True)
        return index

    def keep(self, passing: Index) -> None:
        """Show that a passing index is in use, and not left over from a process that was killed."""
        with suppress(OSError):
            if passing.folder.stat().st_mtime < time.time() - HOUR:
                os.utime(passing.folder)

    @asynccontextmanager
    async def builder(self) -> AsyncIterator[Builder]:
        self._folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=self._folder, ignore_cleanup_errors=True) as folder:
            async with aclosing(Builder(Path(folder))) as builder:
                yield builder

    async def complete(self, builder: Builder, sources: Sequence[Source], given: Container[int] = ()) -> None:
        """Finish the index of these sources, which need not be in use yet. The builder has those of the `given` ids."""
        for source in sources:
            if source.id not in given:
                async for batch in stored_records(self._database, source):
                    await builder.add(batch, source.name, source.created_at)
        built, folder = await builder.finish(), self._folder_of(sources)
        try:
            await asyncio.to_thread(built.rename, folder)
        except OSError:
            if not folder.is_dir():  # otherwise another process was quicker
                raise

    def tidy(self, sources: Sequence[Source]) -> None:
        """Delete the indexes older than that of these sources. A newer one is an import's, about to be used."""
        current = self._folder_of(sources)
        for folder in self._folder.iterdir():
            with suppress(FileNotFoundError):  # another process is tidying too
                stale_before = time.time() - DAY if folder.name.startswith(UNFINISHED) else current.stat().st_mtime
                if folder.stat().st_mtime < stale_before:
                    shutil.rmtree(folder, ignore_errors=True)

    def _folder_of(self, sources: Sequence[Source]) -> Path:
        contents = repr((LAYOUT, sorted(source.id for source in sources)))
        return self._folder / blake2b(contents.encode(), digest_size=8).hexdigest()
