"""From the archive's rows to the entries and vectors of the index."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection

from closeup.archive import vectors
from closeup.archive.texts import Entry, Text
from closeup.settings import model_folder
from closeup.store import archive
from closeup.store.database import AnyRow
from closeup.understanding.templates import without_place

INDEXED_ANSWERS, INDEXED_CHARACTERS = 10, 5000  # the rest of a long thread has wandered off its subject


class Stored(Struct, gc=False):
    """A question as the archive's table has it."""

    id: str
    title: str
    body: str
    answers: list[str]
    url: str | None
    place_id: str | None
    place_name: str | None
    at: float | None = None

    def entry(self, key: int = 0) -> Entry:
        text = about(self.title, self.place_name) if self.place_name else Text(self.title)
        return Entry(
            text.title,
            "\n".join(filter(None, [text.body, self.body[:INDEXED_CHARACTERS]])),
            id=self.id,
            key=key,
            answers=tuple(answer[:INDEXED_CHARACTERS] for answer in self.answers[:INDEXED_ANSWERS]),
            place=self.place_id or (self.place_name or "").lower(),
            at=self.at or 0,
        )


def about(question: str, place_name: str) -> Text:
    """What is asked, apart from where: all the questions at a place share its name, so it tells none from another."""
    what = " ".join(without_place(question, place_name).replace(" @ ", " ").split())
    return Text(what, place_name) if what else Text(question)


def with_answers(connection: Connection, rows: Sequence[AnyRow]) -> dict[int, Stored]:
    """The rows of `archive.by_key`, by key. Answers given here are read from their own table, and copied nowhere."""
    written = archive.written_answers(connection, [row.question for row in rows if row.question])
    return {
        key: Stored(id, title, body, written.get(question, answers), url, place_id, place_name, at)
        for id, key, _, question, title, body, answers, url, place_id, place_name, at, *_ in rows
    }


@cache
def encoder_name(models: Path) -> str:
    """Vectors that another encoder made, or another blend, cannot be compared with this one's."""
    weights = (model_folder(models, "sentences") / "model.bin").read_bytes()
    return f"{zlib.crc32(weights):08x}-{vectors.TITLE_SHARE}-{vectors.ANSWERS_SHARE}"
