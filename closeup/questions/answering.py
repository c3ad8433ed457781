"""Answering a question, or passing on it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from closeup import geo
from closeup.bus import Bus, QuestionSaved
from closeup.delivery import notices
from closeup.domain import Answer, Conflict, Forbidden, Invalid, Question, new_id, one_line
from closeup.questions import inviting
from closeup.questions.board import Board, Posting
from closeup.questions.leads import lead_for, proof
from closeup.questions.progress import is_settled
from closeup.store import answers, devices, invitations, questions, whereabouts
from closeup.store.database import Database

Reason = Literal["cant_tell", "not_here"]


class Reply(Struct, frozen=True, forbid_unknown_fields=True):
    """The index of a choice, some text, or both."""

    choice: Annotated[int, Meta(ge=0, le=4)] | None = None
    text: Annotated[str, Meta(max_length=1000)] | None = None


class Answering:
    def __init__(self, database: Database, bus: Bus, board: Board, presence: geo.Presence) -> None:
        self._database, self._bus, self._board, self._presence = database, bus, board, presence

    async def answer(self, device: str, id: str, reply: Reply, now: float) -> tuple[Posting, bool]:
        """The question with the answer in it, and whether that is the device's first."""
        text = one_line(reply.text or "") or None
        if reply.choice is None and text is None:
            raise Invalid("An answer needs choice, text or both.")
        question, first = await self._database.write(self._answer, device, id, Reply(reply.choice, text), now)
        self._bus.publish(QuestionSaved(question))
        return self._board.latest(question), first

    async def decline(self, device: str, id: str, reason: Reason, now: float) -> None:
        """Nothing is held against the person, and the router brings in the next one."""
        self._bus.publish(QuestionSaved(await self._database.write(_decline, device, id, reason, now)))

    def _answer(self, connection: Connection, device: str, id: str, reply: Reply, now: float) -> tuple[Question, bool]:
        devices.require(connection, device)
        question = questions.get(connection, id, lock=True)
        if not question.is_open(now):
            raise Conflict("This question has closed and takes no more answers.")
        if questions.has_asked(connection, id, device):
            raise Forbidden("You asked this question, so its answers have to come from others.")
        if reply.choice is not None and reply.choice >= len(question.choices):
            offered = f"choice from 0 to {len(question.choices) - 1}" if question.choices else "text instead"
            raise Invalid(f"This question does not offer choice {reply.choice}; send {offered}.")

        stay = whereabouts.check_in_of(connection, device, now) if question.site.place_id else None
        basis = proof(lead_for(device, question.site, self._presence, stay, now))
        # Never older than the answer before it, so that their order outlasts a clock that steps back.
        created_at = max(now, question.answers[0].created_at + 1e-6) if question.answers else now
        answer = Answer(new_id(), reply.choice, reply.text, created_at, basis)
        without = take_back(connection, question, device)
        answers.add(connection, id, device, answer)
        after = replace(
            without,
            answers=(answer, *without.answers)[: answers.SHOWN],
            tally=_counted(without.tally, answer.choice, +1),
        )
        after = inviting.end(connection, after, [device], "answered", now)
        if after.invitations and is_settled(after):
            after = inviting.end_all(connection, after, now)
        notices.answered(connection, after, now)
        return questions.save(connection, after, shows=True), without is question


def take_back(connection: Connection, question: Question, device: str) -> Question:
    """A locked question without a device's answer; the very same object if it had given none."""
    earlier = answers.take_back(connection, question.id, device)
    if earlier is None:
        return question
    remaining = answers.newest(connection, question.id)
    return replace(question, answers=remaining, tally=_counted(question.tally, earlier.choice, -1))


def _counted(tally: tuple[int, ...], choice: int | None, change: int) -> tuple[int, ...]:
    return tuple(count + change * (index == choice) for index, count in enumerate(tally))


def _decline(connection: Connection, device: str, id: str, reason: Reason, now: float) -> Question:
    devices.require(connection, device)
    question = questions.get(connection, id, lock=True)
    if question.closed:
        return question
    stay = whereabouts.check_in_of(connection, device, now)
    if reason == "not_here" and stay and stay.site.place_id == question.site.place_id:
        whereabouts.check_out(connection, device)
    invitations.forestall(connection, id, device, reason, now)
    return questions.save(connection, inviting.end(connection, question, [device], reason, now), shows=False)
