"""Keeping the engine's index equal to the database, whoever wrote to it: this node, another, or an import."""

import asyncio
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Concatenate

from sqlalchemy import Connection

from closeup.archive import vectors
from closeup.archive.engine import Engine
from closeup.archive.texts import Entry, Text
from closeup.archive.worker import Worker
from closeup.domain import Unavailable
from closeup.settings import Settings, model_folder
from closeup.store import archive
from closeup.store.database import AnyRow, Database, P, T
from closeup.understanding.templates import without_place

READ_AT_ONCE = 200  # entries: two milliseconds of the server's own time
EMBEDDED_AT_ONCE = 4  # a look-up waits behind these
LOADING_WAIT_S = 10  # how long a look-up waits for the first load, which takes about as long at 100,000 entries
INDEXED_ANSWERS, INDEXED_CHARACTERS = 10, 5000  # the rest of a long thread has wandered off its subject


@cache
def encoder_name(models: Path) -> str:
    """Vectors that another encoder made, or another blend, cannot be compared with this one's."""
    weights = (model_folder(models, "sentences") / "model.bin").read_bytes()
    return f"{zlib.crc32(weights):08x}-{vectors.TITLE_SHARE}-{vectors.ANSWERS_SHARE}"


def about(question: str, place_name: str | None) -> Text:
    """What is asked, apart from where: all the questions at a place share its name, so it tells none from another."""
    what = " ".join(without_place(question, place_name).replace(" @ ", " ").split())
    return Text(what, place_name or "") if what else Text(question)


def entry_of(row: Any, answers: Sequence[str]) -> Entry:
    """From a row of the archive's table, or from what is about to become one."""
    text = about(row.title, row.place_name) if row.place_name else Text(row.title)
    return Entry(
        text.title,
        "\n".join(filter(None, [text.body, row.body[:INDEXED_CHARACTERS]])),
        id=row.id,
        key=getattr(row, "key", 0),
        answers=tuple(answer[:INDEXED_CHARACTERS] for answer in answers[:INDEXED_ANSWERS]),
        place=row.place_id or (row.place_name or "").lower(),
        at=row.at or 0,
    )


class Mirror:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._models = database, settings.models
        self._worker = Worker(settings, self._forget)
        self._catching_up: asyncio.Task[None] | None = None
        self._forget()

    async def catch_up(self) -> None:
        if self._catching_up is None or self._catching_up.done():
            self._catching_up = asyncio.create_task(self._catch_up())
            self._catching_up.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.shield(self._catching_up)

    async def is_empty(self) -> bool:
        await self._loaded()
        return not self._digests

    async def call(self, work: Callable[Concatenate[Engine, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` on the engine, once that holds the whole archive."""
        await self._loaded()
        return await self._worker.call(work, *args, **kwargs)

    async def close(self) -> None:
        if self._catching_up:
            self._catching_up.cancel()
            await asyncio.wait([self._catching_up])
        await self._worker.close()

    def _forget(self) -> None:
        self._digests: dict[int, int] | None = None  # of the shelves as the engine has committed them
        self._keys: dict[int, set[int]] = {}

    async def _loaded(self) -> None:
        if self._digests is None:
            try:
                await asyncio.wait_for(self.catch_up(), LOADING_WAIT_S)
            except TimeoutError:
                raise Unavailable("The archive is still being loaded; try again in a few seconds.") from None

    async def _catch_up(self) -> None:
        known, keys = self._digests, self._keys
        if known is not None and await self._database.read(archive.digest) == sum(known.values()):
            return
        digests = await self._database.read(archive.digests)
        changed = {shelf for shelf, _ in digests.items() ^ (known or {}).items()}
        for shelf in changed:
            held, stored = keys.setdefault(shelf, set()), await self._database.read(archive.keys_on, shelf)
            if gone := held - stored:
                await self._worker.call(_remove, gone)
                held -= gone
            new = sorted(stored - held)
            for start in range(0, len(new), READ_AT_ONCE):
                held |= await self._load(new[start : start + READ_AT_ONCE])
            digests[shelf] = archive.digest_of(held)
        if changed:
            await self._worker.call(Engine.commit)
        if keys is not self._keys:  # the engine was lost meanwhile, and the next one has only a part
            await self._worker.close()
            raise Unavailable("The archive is starting again; try again in a few seconds.")
        self._digests = {shelf: digest for shelf, digest in digests.items() if digest}

    async def _load(self, keys: Sequence[int]) -> set[int]:
        encoder = await asyncio.to_thread(encoder_name, self._models)
        entries, packed = await self._database.read(_read, keys, encoder)
        lacking = [entry for entry in entries if entry.key not in packed]
        for start in range(0, len(lacking), EMBEDDED_AT_ONCE):
            packed |= await self._worker.call(_embed, lacking[start : start + EMBEDDED_AT_ONCE])
        if lacking:
            await self._database.write(archive.save_vectors, {e.key: packed[e.key] for e in lacking}, encoder)
        await self._worker.call(_add, entries, [packed[entry.key] for entry in entries])
        return set(packed)


def entries_of(connection: Connection, rows: Sequence[AnyRow]) -> list[Entry]:
    written = archive.written_answers(connection, [row.question for row in rows if row.question])
    return [entry_of(row, written.get(row.question) or row.answers) for row in rows]


def _read(connection: Connection, keys: Sequence[int], encoder: str) -> tuple[list[Entry], dict[int, bytes]]:
    rows = archive.by_key(connection, keys)
    sound = (row for row in rows if row.encoder == encoder and vectors.is_packed(row.vector))
    return entries_of(connection, rows), {row.key: row.vector for row in sound}


def _embed(engine: Engine, entries: Sequence[Entry]) -> dict[int, bytes]:
    return dict(zip([entry.key for entry in entries], vectors.packed(engine.encoder, entries), strict=True))


def _add(engine: Engine, entries: Sequence[Entry], packed: Sequence[bytes]) -> None:
    engine.index.add(entries, packed)


def _remove(engine: Engine, keys: set[int]) -> None:
    engine.index.remove(keys)
