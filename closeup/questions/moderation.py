"""Reports and blocks from users, and hiding, restoring and banning by the operator. Nobody learns who wrote what."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from closeup.bus import Bus, Event, NotesChanged, QuestionRemoved, QuestionSaved
from closeup.domain import Conflict, one_line
from closeup.questions import authors, inviting
from closeup.questions.answering import counted
from closeup.questions.board import Board
from closeup.questions.people import uninvite
from closeup.store import answers, cases, devices, notes, questions, standing
from closeup.store.cases import PostKind
from closeup.store.database import AnyRow, Database
from closeup.store.retention import LINKS_KEPT_S

Action = Literal["hide", "restore", "ban"]
Complaint = Literal["abuse", "spam", "privacy", "false", "other"]

# Reports from this many sources hide a post until the operator looks. One person with a phone and Wi-Fi has two.
HIDING_SOURCES = 3


class Subject(Struct, frozen=True, forbid_unknown_fields=True):
    kind: PostKind
    id: Annotated[str, Meta(pattern=r"^\w{1,64}$")]


class Report(Subject, frozen=True, forbid_unknown_fields=True):
    reason: Complaint = "other"


class Moderation:
    def __init__(self, database: Database, bus: Bus, board: Board) -> None:
        self._database, self._bus, self._board = database, bus, board

    async def report(self, device: str, report: Report, now: float) -> None:
        await self._bus.commit(self._database, _report, device, report, now)

    async def block(self, device: str, subject: Subject, now: float) -> None:
        """It looks the same whether or not the author is still known, or was blocked before."""
        # Only the question that was named leaves the inbox: any other that left would show who wrote it.
        named = {subject.id} & {posting.question.id for posting in self._board.inbox(device, now)}

        def block(connection: Connection) -> list[Event]:
            devices.require(connection, device)
            author = cases.post(connection, subject.kind, subject.id).device
            cases.block(connection, device, None if author == device else author, subject.kind)
            return uninvite(connection, device, named, now)

        await self._bus.commit(self._database, block)

    async def open_case(self, subject: Subject, now: float) -> AnyRow:
        return await self._database.write(_case, subject.kind, subject.id, now)

    async def decide(self, id: str, action: Action, reason: str, now: float) -> AnyRow:
        await self._bus.commit(self._database, _decide, id, action, one_line(reason), now)
        case = await self._database.write(cases.get, id)
        if action == "ban":
            invited_to = [posting.question.id for posting in self._board.inbox(case.device, now)]
            await self._bus.commit(self._database, uninvite, case.device, invited_to, now)
        return case

    async def lift_ban(self, id: str, now: float) -> None:
        def lift(connection: Connection) -> None:
            cases.lift_ban(connection, id)
            cases.log(connection, None, "unban", "", now)

        await self._database.write(lift)


def _case(connection: Connection, kind: PostKind, id: str, now: float) -> AnyRow:
    post = cases.post(connection, kind, id)
    return cases.open_case(connection, post, post.expires_at + LINKS_KEPT_S, now)


def _report(connection: Connection, device: str, report: Report, now: float) -> list[Event]:
    authors.author(connection, device)
    case = _case(connection, report.kind, report.id, now)
    if not cases.add_report(connection, case.id, device, report.reason, now):
        return []
    cases.change(connection, case.id, reports=case.reports + 1, reasons=sorted({*case.reasons, report.reason}))
    if case.reviewed or case.hidden or cases.reporting_sources(connection, case.id) < HIDING_SOURCES:
        return []
    cases.log(connection, case.id, "hide", f"Reported from {HIDING_SOURCES} sources", now, automatic=True)
    return _set_hidden(connection, case, True, now)


def _decide(connection: Connection, id: str, action: Action, reason: str, now: float) -> list[Event]:
    case = cases.get(connection, id)
    # A ban's reason is kept with the device, where the same words in the log would tie it to this post.
    cases.log(connection, id, action, "" if action == "ban" else reason, now)
    events = _set_hidden(connection, case, action != "restore", now)
    cases.change(connection, id, reviewed=True)
    return events + _ban(connection, case.device, reason, now) if action == "ban" else events


def _ban(connection: Connection, device: str | None, reason: str, now: float) -> list[Event]:
    """Bar a device, and hide all that can still be traced to it."""
    if device is None:
        raise Conflict("The link from this post to its author has been erased, so it can only be hidden.")
    cases.ban(connection, device, reason, now)
    theirs: dict[PostKind, list[str]] = {
        "question": questions.written_by(connection, device),
        "answer": answers.written_by(connection, device),
        "note": notes.written_by(connection, device),
    }
    events = []
    for kind, ids in theirs.items():
        for id in ids:
            if not (case := _case(connection, kind, id, now)).hidden:
                cases.log(connection, id, "hide", "Its author was banned", now, automatic=True)
                events += _set_hidden(connection, case, True, now)
            cases.change(connection, id, reviewed=True)
    return events


def _set_hidden(connection: Connection, case: AnyRow, hidden: bool, now: float) -> list[Event]:
    if case.hidden == hidden:
        return []
    cases.change(connection, case.id, hidden=hidden)
    if case.kind == "note":
        notes.set_hidden(connection, case.id, hidden)
        return [NotesChanged()]
    question = questions.get(connection, case.question, lock=True, even_hidden=True)
    if case.kind == "question":
        question = inviting.end(connection, question, [sent.device for sent in question.invitations], "withdrawn", now)
        question = replace(question, hidden=hidden, closed=hidden or now >= question.expires_at)
    elif answer := answers.change(connection, case.id, hidden=hidden):  # or else its author has replaced it
        tally = counted(question.tally, answer.choice, -1 if hidden else +1)
        question = replace(question, answers=answers.newest(connection, question.id), tally=tally)
        question = inviting.end_if_settled(connection, question, now)
    question = questions.save(connection, question, shows=True)
    standing.mark_ungraded(connection, question.id)
    return [QuestionRemoved(question.id) if question.hidden else QuestionSaved(question)]
