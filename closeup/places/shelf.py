"""The indexes in the data folder. Each is named for the sources in it, so a stale one is never taken for current."""

import asyncio
import logging
import shutil
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from closeup.domain import DAY, Conflict, Unavailable
from closeup.places import build
from closeup.places.index import LAYOUT, Index
from closeup.store import places as store
from closeup.store.database import Database
from closeup.store.places import Record, Source

log = logging.getLogger(__name__)

BATCH = 2000  # records to a transaction: some 20 ms, which is all that a question waits behind an import
BUILT_IN_PLACE = 2000  # records that a thread indexes sooner than another process could start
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
            index = await asyncio.to_thread(Index, folder)
        except (OSError, ValueError) as error:
            if folder.exists():
                log.warning("Rebuilding the index of places: %s", error)
                await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
            await self.prepare(sources)
            index = await asyncio.to_thread(Index, folder)
        await asyncio.to_thread(self.tidy, sources)
        return index

    async def prepare(self, sources: Sequence[Source]) -> None:
        """Build the index of these sources, which need not be in use yet."""
        with self._workshop() as workshop:
            for source in sorted(sources, key=lambda source: (source.created_at, source.name)):
                async for batch in stored_records(self._database, source):
                    for record in batch:
                        record.origin = f"{source.name}/{record.origin}"
                    await asyncio.to_thread(build.spool, batch, Path(workshop))
            await _build(Path(workshop), sum(source.count for source in sources))
            folder = self._folder_of(sources)
            try:
                await asyncio.to_thread(Path(workshop).rename, folder)
            except OSError:
                if not folder.is_dir():  # otherwise another process was quicker
                    raise

    async def passing_index(self, records: list[Record]) -> Index:
        """An index that leaves nothing behind: its files stay mapped after they are deleted."""
        with self._workshop() as workshop:
            await asyncio.to_thread(build.spool, records, Path(workshop))
            await _build(Path(workshop), len(records))
            return await asyncio.to_thread(Index, Path(workshop))

    def tidy(self, sources: Sequence[Source]) -> None:
        """Delete the indexes older than that of these sources. A newer one is an import's, about to be used."""
        with suppress(FileNotFoundError):  # another process is tidying too
            current = self._folder_of(sources).stat().st_mtime
            for folder in self._folder.iterdir():
                if folder.stat().st_mtime < (time.time() - DAY if folder.name.startswith(UNFINISHED) else current):
                    shutil.rmtree(folder, ignore_errors=True)

    def _folder_of(self, sources: Sequence[Source]) -> Path:
        contents = repr((LAYOUT, sorted(source.id for source in sources)))
        return self._folder / blake2b(contents.encode(), digest_size=8).hexdigest()

    def _workshop(self) -> tempfile.TemporaryDirectory[str]:
        self._folder.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=self._folder, ignore_cleanup_errors=True)


async def _build(folder: Path, records: int) -> None:
    if records <= BUILT_IN_PLACE:
        await asyncio.to_thread(build.build, folder)
        return
    # -P keeps the working folder off the path, where a stray `closeup` or `numpy` would be run instead.
    command = sys.executable, "-P", "-c", "from closeup.places.build import main; main()", folder
    process = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.PIPE)
    try:
        _, complaint = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2] or "it was killed"
        raise Unavailable(f"The index of places could not be built ({cause}); check free disk and memory.")
