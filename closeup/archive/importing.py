"""Storing an import. Each batch goes in with its vectors, so a running server has only to index it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict, replace
from sqlalchemy import Connection

from closeup.archive import vectors
from closeup.archive.evaluation import Progress
from closeup.archive.stored import Stored, encoder_name
from closeup.domain import NotFound
from closeup.sentences import Sentences
from closeup.store import archive
from closeup.store.database import Database

BATCH = 256  # some 10 ms of a transaction, and all that an interrupted import has to do again


async def store(
    database: Database,
    models: Path,
    source: str,
    questions: Sequence[Stored],
    *,
    only: bool,
    progress: Progress = iter,
) -> Counter[str]:
    """Count what is added, updated and unchanged. With `only`, the source's other questions are removed."""
    encoder, outcomes, kept = Sentences(models), Counter[str](), set()
    for start in progress(range(0, len(questions), BATCH)):
        compared = await database.read(_compare, source, questions[start : start + BATCH])
        outcomes.update(outcome for _, outcome in compared)
        kept |= {question.id for question, _ in compared}
        changed = [question for question, outcome in compared if outcome != "unchanged"]
        packed = vectors.packed(encoder, [question.entry() for question in changed])
        rows = [
            asdict(question) | {"source": source, "vector": vector, "encoder": encoder_name(models)}
            for question, vector in zip(changed, packed, strict=True)
        ]
        await database.write(archive.save_entries, rows)
    if only:
        others = [id for id in await database.read(archive.ids_from, source) if id not in kept]
        outcomes["removed"] = await _remove(database, others)
    return +outcomes


async def remove_source(database: Database, source: str) -> int:
    if not (ids := await database.read(archive.ids_from, source)):
        raise NotFound(f"Nothing was imported as {source!r}; `closeup archive list` shows the sources.")
    return await _remove(database, ids)


async def _remove(database: Database, ids: Sequence[str]) -> int:
    for start in range(0, len(ids), BATCH):
        await database.write(archive.remove_entries, ids[start : start + BATCH])
    return len(ids)


def _compare(connection: Connection, source: str, questions: Sequence[Stored]) -> list[tuple[Stored, str]]:
    """A question keeps its file's id, unless another source had that first: then it gets SOURCE:ID."""
    stored = archive.by_id(connection, [id for one in questions for id in (one.id, f"{source}:{one.id}")])
    compared = []
    for question in questions:
        id = question.id
        if f"{source}:{id}" in stored or (id in stored and stored[id].source != source):
            id = f"{source}:{id}"
        named = replace(question, id=id)
        is_same = id in stored and asdict(named).items() <= stored[id]._asdict().items()
        compared.append((named, "unchanged" if is_same else "updated" if id in stored else "added"))
    return compared
