"""Handing records to whatever builds their index.

A large index is built by a process of its own. That leaves a server's interpreter free to answer, and lets an
import read on one core while what it has read is analysed on another.
"""

import asyncio
import gc
import os
import shutil
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from closeup.child import NICENESS, SIZE_BYTES, command
from closeup.domain import Unavailable
from closeup.places.drafts import Batch
from closeup.places.writing import write_index
from closeup.store.places import Record

BUILT_IN_PLACE = 2000  # records that a thread indexes sooner than another process could start

_decode = msgspec.msgpack.Decoder(Batch).decode


class Builder:
    def __init__(self, folder: Path) -> None:
        self._folder, self._records = folder, 0
        self._waiting: list[bytes] = []
        self._process: Process | None = None

    async def add(self, records: list[Record], source: str = "", created_at: float = 0) -> None:
        self._waiting.append(msgspec.msgpack.encode(Batch(source, created_at, records)))
        self._records += len(records)
        if self._records > BUILT_IN_PLACE:
            await self._send()

    async def finish(self) -> Path:
        if self._process is None:
            await asyncio.to_thread(write_index, self._folder, map(_decode, self._waiting))
            return self._folder
        _, complaint = await self._process.communicate(bytes(SIZE_BYTES))  # a size of 0 ends the batches
        if self._process.returncode:
            cause = complaint.decode(errors="replace").strip().rpartition("\n")[2] or "it was killed"
            raise Unavailable(f"The index of places could not be built ({cause}); check free disk and memory.")
        return self._folder

    async def aclose(self) -> None:
        if self._process and self._process.returncode is None:
            self._process.kill()
            await self._process.wait()

    async def _send(self) -> None:
        if self._process is None:
            self._process = await asyncio.create_subprocess_exec(*command(main), self._folder, stdin=PIPE, stderr=PIPE)
        assert self._process.stdin
        with suppress(ConnectionError):  # `finish` tells why it has gone
            while self._waiting and self._process.returncode is None:
                packed = self._waiting.pop(0)
                self._process.stdin.write(len(packed).to_bytes(SIZE_BYTES) + packed)
                await self._process.stdin.drain()


def main() -> None:
    folder = Path(sys.argv[1])
    gc.disable()  # nothing here makes cycles
    os.nice(NICENESS)

    def batches() -> Iterator[Batch]:
        while size := sys.stdin.buffer.read(SIZE_BYTES):
            if size == bytes(SIZE_BYTES):
                return
            yield _decode(sys.stdin.buffer.read(int.from_bytes(size)))
        raise EOFError("the import was stopped")

    try:
        write_index(folder, batches())
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)  # whoever asked may have been killed, and cannot tidy up
        raise
