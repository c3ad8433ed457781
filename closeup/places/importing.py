"""Bringing sources in and taking them away: all or nothing, and never holding the database for long."""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from closeup.domain import DAY, Invalid, NotFound, Point, Unavailable, one_line
from closeup.places.readers.files import read_file
from closeup.places.readers.findings import CLOSED, Finding, Layout
from closeup.places.revision import Report, Revision
from closeup.places.shelf import BATCH, Shelf, stored_records
from closeup.store import places as store
from closeup.store.database import Database
from closeup.store.places import Source

PACKED = (".gz", ".bz2", ".xz", ".zip")
ABANDONED_S = DAY  # an unfinished source untouched for this long belongs to an import that was killed
KNOWN_PER_SOURCE = 100  # places that show where a source is, against which a new file's are checked

Progress = Callable[[int], object]


async def import_files(
    database: Database,
    data_folder: Path,
    files: Sequence[Path],
    layout: Layout | None = None,
    *,
    source: str | None = None,
    attribution: str | None = None,
    replace: bool = False,
    progress: Progress = lambda _: None,
) -> list[Report]:
    """Add and update places. A file is a source under its own name, unless `source` names one for them all."""
    findings: dict[str, Iterable[Finding]] = {}
    layout = (layout or Layout())._replace(known=await _known_points(database))
    for file in files:
        name = one_line(source or "") or one_line(file.stem if file.suffix.lower() in PACKED else file.name)
        findings[name] = chain(findings.get(name, ()), read_file(file, layout))
    return await import_sources(
        database, data_folder, findings, attribution=attribution, replace=replace, progress=progress
    )


async def import_sources(
    database: Database,
    data_folder: Path,
    findings: Mapping[str, Iterable[Finding]],
    *,
    attribution: str | None = None,
    replace: bool = False,
    progress: Progress = lambda _: None,
) -> list[Report]:
    """With `replace`, what a source had before and has no longer is dropped. `progress` is told of each batch."""
    before = {source.name: source for source in await database.read(store.list_sources)}
    ids, after, reports = [secrets.randbits(63) for _ in findings], dict(before), []
    shelf = Shelf(database, data_folder)
    try:
        async with shelf.builder() as builder:
            for source_id, (name, found) in zip(ids, findings.items(), strict=True):
                revision, count, old = Revision(name), 0, before.get(name)
                if old:
                    async for batch in stored_records(database, old):
                        revision.recall(batch)
                records, created_at = revision.apply(found, replace=replace), old.created_at if old else time.time()
                await database.write(store.begin_source, source_id, time.time())
                while batch := await asyncio.to_thread(list, islice(records, BATCH)):
                    await builder.add(batch, name, created_at)
                    await database.write(store.add_records, source_id, count, batch, time.time())
                    count += len(batch)
                    progress(len(batch))
                reports.append(_checked(revision.report))
                credit = " · ".join(revision.report.credits) or (old.attribution if old else "")
                credit = credit if attribution is None else one_line(attribution)
                after[name] = Source(source_id, name, credit, count, created_at, time.time())
            await shelf.complete(builder, list(after.values()), given=ids)
        await _switch(database, shelf, list(before.values()), list(after.values()))
    finally:
        with suppress(Unavailable):  # what is left over is invisible, and a later import clears it away
            await database.write(store.abandon_sources, ids)
            await _sweep(database)
    return reports


async def remove_source(database: Database, data_folder: Path, name: str) -> Source:
    before = await database.read(store.list_sources)
    if not (found := next((source for source in before if source.name == name), None)):
        raise NotFound(f"There is no source called {name!r}; `closeup places list` shows their names.")
    shelf, after = Shelf(database, data_folder), [source for source in before if source is not found]
    async with shelf.builder() as builder:
        await shelf.complete(builder, after)
    await _switch(database, shelf, before, after)
    await _sweep(database)
    return found


async def _known_points(database: Database) -> tuple[Point, ...]:
    sources = await database.read(store.list_sources)
    batches = [await database.read(store.read_records, source.id, 0, KNOWN_PER_SOURCE) for source in sources]
    return tuple(Point(record.lat, record.lon) for batch in batches for record in batch)


def _checked(report: Report) -> Report:
    if not (report.added or report.updated or report.unchanged or report.skipped[CLOSED]):
        why = f" (skipped: {'; '.join(report.reasons())})" if report.skipped else ""
        raise Invalid(f"{report.source} has no usable places{why}; each needs a name and a position.")
    return report


async def _switch(database: Database, shelf: Shelf, before: list[Source], after: list[Source]) -> None:
    """Comes after the index is built, so that a server which sees the change has only to open it."""
    retired, published = [each for each in before if each not in after], [each for each in after if each not in before]
    await database.write(store.switch_sources, retired, published)
    await asyncio.to_thread(shelf.tidy, after)


async def _sweep(database: Database) -> None:
    began = time.monotonic()
    while await database.write(store.sweep, time.time() - ABANDONED_S, BATCH):
        # SQLite keeps no queue for its lock, so a server gets its turn only if the lock is often free.
        await asyncio.sleep(time.monotonic() - began)
        began = time.monotonic()
