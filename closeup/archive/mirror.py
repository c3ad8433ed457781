"""Keeping the engine's index equal to the database, whoever wrote to it: this node, another, or an import."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Concatenate

from sqlalchemy import Connection

from closeup.archive import vectors
from closeup.archive.engine import Engine
from closeup.archive.stored import Stored, encoder_name, with_answers
from closeup.archive.weights import Weights, stages_named
from closeup.child import Child
from closeup.domain import Unavailable
from closeup.sentences import Sentences
from closeup.settings import Settings
from closeup.store import archive
from closeup.store.database import Database, P, T

READ_AT_ONCE = 100  # entries: under a millisecond of the server's own time
EMBEDDED_AT_ONCE = 4  # a look-up waits behind these
LOADING_WAIT_S = 10  # how long a look-up waits for the first load, which takes about as long at 100,000 entries


class Mirror:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._models = database, settings.models
        self._worker = Child("The archive", partial(_engine, settings.models, settings.archive_stages), self._forget)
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
        encoder = await asyncio.to_thread(encoder_name, self._models) if changed else ""
        for shelf in changed:
            held, stored = keys.setdefault(shelf, set()), await self._database.read(archive.keys_on, shelf)
            if gone := held - stored:
                await self._worker.call(_remove, gone)
                held -= gone
            new = sorted(stored - held)
            for start in range(0, len(new), READ_AT_ONCE):
                held |= await self._load(new[start : start + READ_AT_ONCE], encoder)
            digests[shelf] = archive.digest_of(held)
        if changed:
            await self._worker.call(Engine.commit)
        if keys is not self._keys:  # the engine was lost meanwhile, and the next one has only a part
            await self._worker.close()
            raise Unavailable("The archive is starting again; try again in a few seconds.")
        self._digests = {shelf: digest for shelf, digest in digests.items() if digest}

    async def _load(self, keys: Sequence[int], encoder: str) -> set[int]:
        stored, packed = await self._database.read(_read, keys, encoder)
        lacking = [key for key in stored if key not in packed]
        for start in range(0, len(lacking), EMBEDDED_AT_ONCE):
            packed |= await self._worker.call(
                _embed, {key: stored[key] for key in lacking[start : start + EMBEDDED_AT_ONCE]}
            )
        if lacking:
            await self._database.write(archive.save_vectors, {key: packed[key] for key in lacking}, encoder)
        await self._worker.call(_add, stored, packed)
        return set(stored)


def _read(connection: Connection, keys: Sequence[int], encoder: str) -> tuple[dict[int, Stored], dict[int, bytes]]:
    rows = archive.by_key(connection, keys)
    sound = (row for row in rows if row.encoder == encoder and vectors.is_packed(row.vector))
    return with_answers(connection, rows), {row.key: row.vector for row in sound}


def _embed(engine: Engine, stored: dict[int, Stored]) -> dict[int, bytes]:
    return dict(zip(stored, vectors.packed(engine.encoder, [one.entry() for one in stored.values()]), strict=True))


def _add(engine: Engine, stored: dict[int, Stored], packed: dict[int, bytes]) -> None:
    engine.index.add([one.entry(key) for key, one in stored.items()], [packed[key] for key in stored])


def _engine(models: Path, stages: str) -> Engine:
    return Engine(Sentences(models), Weights.read(models), stages_named(stages))


def _remove(engine: Engine, keys: set[int]) -> None:
    engine.index.remove(keys)
