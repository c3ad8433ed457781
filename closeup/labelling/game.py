"""The games that an operator has going: each move is stored, and answered with the whole round."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from sqlalchemy import Connection

from closeup.archive.engine import Hit
from closeup.archive.mirror import Mirror
from closeup.archive.shown import Related, shown
from closeup.archive.terms import terms
from closeup.domain import Conflict, Invalid, NotFound, new_id, one_line
from closeup.labelling import rules
from closeup.labelling.aspects import LONGEST, Aspect
from closeup.labelling.rules import Label, Line, Round, Use
from closeup.store import labels
from closeup.store.database import AnyRow, Database

NeedText = Annotated[str, Meta(max_length=LONGEST)]
ItemId = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]+$", max_length=500)]
Budget = Annotated[int, Meta(ge=1, le=200, description="How many labels may be given, of both uses together.")]


class NewNeed(Struct, frozen=True, forbid_unknown_fields=True):
    text: NeedText
    budget: Budget = 20


class NeedChanges(Struct, frozen=True, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    line: Line | None = None
    aspects: Annotated[list[NeedText], Meta(min_length=1, max_length=16)] | None = None
    budget: Budget | None = None


class Judgment(Struct, frozen=True, forbid_unknown_fields=True):
    item: ItemId
    relevant: bool
    use: Use = "training"


class NeedSummary(Struct, frozen=True):
    id: str
    text: str
    labels: int
    relevant: int


class Need(Struct, frozen=True):
    id: str
    text: str
    budget: int
    spent: int
    line: Line
    round: Round


class Game:
    def __init__(self, database: Database, mirror: Mirror) -> None:
        self._database, self._mirror = database, mirror

    async def needs(self) -> list[NeedSummary]:
        return [NeedSummary(*row) for row in await self._database.read(labels.all_needs)]

    async def start(self, new: NewNeed, now: float) -> Need:
        text, id = _worded(new.text), new_id()
        await self._mirror.catch_up()
        if await self._mirror.is_empty():
            raise Conflict("The archive is empty, so there is nothing to label; fill it with `closeup archive import`.")
        proposed, line = await self._mirror.call(rules.open_game, text)
        need = {
            "id": id,
            "text": text,
            "aspects": msgspec.to_builtins(proposed),
            "budget": new.budget,
            "created_at": now,
        }
        await self._database.write(labels.save_need, need | msgspec.structs.asdict(line))
        return await self.get(id)

    async def get(self, id: str) -> Need:
        need, given = await self._database.read(_state, id)
        line, by_key = Line(need.slope, need.intercept), {row.key: Label(row.relevant, row.use) for row in given}
        dealt = await self._mirror.call(
            rules.deal, need.text, msgspec.convert(need.aspects, list[Aspect]), by_key, line
        )
        return Need(id, need.text, need.budget, len(given), line, dealt)

    async def change(self, id: str, changes: NeedChanges) -> Need:
        await self._database.write(_change, id, changes)
        return await self.get(id)

    async def judge(self, id: str, judgment: Judgment) -> Need:
        await self._database.write(_judge, id, judgment)
        return await self.get(id)

    async def take_back(self, id: str, item: str) -> Need:
        await self._database.write(labels.take_back, id, item)
        return await self.get(id)

    async def remove(self, id: str) -> None:
        await self._database.write(labels.remove_need, id)

    async def item(self, id: str) -> Related:
        return await self._database.read(_item, id)


def _worded(text: str) -> str:
    if not terms(line := one_line(text)):
        raise Invalid("A need or an aspect has to have a word to search for; write what someone would look for.")
    return line


def _state(connection: Connection, id: str) -> tuple[AnyRow, Sequence[AnyRow]]:
    return labels.need(connection, id), labels.given(connection, id)


def _item(connection: Connection, id: str) -> Related:
    if not (found := shown(connection, [Hit(id, 0, 0)])):
        raise NotFound("This question is no longer in the archive; go on to another.")
    return found[0]


def _change(connection: Connection, id: str, changes: NeedChanges) -> None:
    need = labels.need(connection, id, lock=True)._asdict()
    if changes.line:
        need |= msgspec.structs.asdict(changes.line)
    if changes.aspects:
        kinds = {aspect["text"]: aspect["kind"] for aspect in need["aspects"]}
        texts = dict.fromkeys(map(_worded, changes.aspects))
        need["aspects"] = [{"text": text, "kind": kinds.get(text, "yours")} for text in texts]
    if changes.budget:
        need["budget"] = max(changes.budget, len(labels.given(connection, id)))
    labels.save_need(connection, need)


def _judge(connection: Connection, id: str, judgment: Judgment) -> None:
    need = labels.need(connection, id, lock=True)
    _item(connection, judgment.item)
    if len({row.entry for row in labels.given(connection, id)} | {judgment.item}) > need.budget:
        raise Conflict(f"The budget of {need.budget} labels is spent; raise it, or take a label back.")
    labels.give(connection, id, judgment.item, relevant=judgment.relevant, use=judgment.use)
