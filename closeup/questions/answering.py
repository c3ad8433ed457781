"""Answering a question, or passing on it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from closeup import geo
from closeup.bus import Bus, QuestionSaved
from closeup.delivery import notices
from closeup.devices.identities import is_venue
from closeup.domain import Answer, Conflict, Forbidden, Invalid, Question, new_id, one_line
from closeup.places import Places
from closeup.questions import authors, inviting
from closeup.questions.authors import Author
from closeup.questions.board import Board, Posting
from closeup.questions.scoring import Scoring
from closeup.store import answers, devices, invitations, questions, whereabouts
from closeup.store.database import AnyRow, Database
from closeup.trust.evidence import NEWCOMER_ACCURACY
from closeup.trust.record import venue_halvings

Reason = Literal["cant_tell", "not_here"]


class Reply(Struct, frozen=True, forbid_unknown_fields=True):
    """The index of a choice, some text, or both."""

    choice: Annotated[int, Meta(ge=0, le=4)] | None = None
    text: Annotated[str, Meta(max_length=1000)] | None = None


class Answering:
    def __init__(
        self, database: Database, bus: Bus, board: Board, places: Places, presence: geo.Presence, scoring: Scoring
    ) -> None:
        self._database, self._bus, self._board, self._places, self._presence = database, bus, board, places, presence
        self._scoring = scoring

    async def answer(self, device: str, id: str, reply: Reply, now: float) -> tuple[Posting, bool]:
        """The question with the answer in it, and whether that is the device's first."""
        text, score = one_line(reply.text or "") or None, None
        if reply.choice is None and text is None:
            raise Invalid("An answer needs choice, text or both.")
        if text:
            asked = (await self._board.fetch(id)).question
            authors.check_words(text, asked.site, self._places, asking=False)
            score = None if reply.choice is not None else await self._scoring.score(asked, text)
        draft = Answer(new_id(), reply.choice, text, now, None, score=score)
        question, first = await self._database.write(self._answer, device, id, draft)
        self._bus.publish(QuestionSaved(question))
        return self._board.latest(question), first

    async def decline(self, device: str, id: str, reason: Reason, now: float) -> None:
        """Nothing is held against the person, and the router brings in the next one."""
        self._bus.publish(QuestionSaved(await self._database.write(_decline, device, id, reason, now)))

    def _answer(self, connection: Connection, device: str, id: str, draft: Answer) -> tuple[Question, bool]:
        posting, now = self._board.get(id), draft.created_at
        question = questions.lock(connection, id, posting.question if posting else None)
        author = authors.author(connection, device, id)
        _check(question, author, draft)
        answer = self._weighed(connection, question, author, draft)
        earlier = answers.take_back(connection, id, device) if author.answered else None
        if earlier and earlier.hidden:
            raise Forbidden("Your earlier answer to this question was hidden, so it takes no other from you.")
        if earlier and earlier.choice == answer.choice and (answer.choice is not None or earlier.text == answer.text):
            # Saying the same again must not shed the feedback and the reports on it.
            answer = replace(answer, id=earlier.id, thanks=earlier.thanks)
        without = _without(connection, question, earlier)
        answers.add(connection, id, device, answer)
        after = replace(
            without,
            answers=answers.counting((answer, *without.answers)),
            tally=counted(without.tally, answer.choice, +1),
        )
        after = inviting.end(connection, after, [device], "answered", now)
        after = inviting.end_if_settled(connection, after, now)
        notices.answered(connection, after, now)
        return questions.save(connection, after, shows=True, only_answers=True), earlier is None

    def _weighed(self, connection: Connection, question: Question, author: Author, draft: Answer) -> Answer:
        now, choices, record = draft.created_at, len(question.choices), author.record
        # Never older than the answer before it, so that their order outlasts a clock that steps back.
        answer = (
            replace(draft, created_at=max(now, question.answers[0].created_at + 1e-6)) if question.answers else draft
        )
        if is_venue(author.device):
            halvings = None if draft.choice is None else venue_halvings(choices, draft.choice)
            return replace(answer, basis="fix", halvings=halvings, proven=True, by_venue=True)
        score = draft.score and self._scoring.quality.nudged(
            draft.score, "reputation", record.accuracy - NEWCOMER_ACCURACY
        )
        return replace(
            answer,
            text=None if author.blocked else draft.text,
            basis=authors.basis(connection, author.device, question.site, self._presence, now),
            halvings=None if draft.choice is None else record.halvings(question.kind, choices, draft.choice),
            proven=record.proven,
            cohort=author.cohort or draft.id,
            score=score,
        )


def take_back(connection: Connection, question: Question, device: str) -> Question:
    """A locked question without a device's answer."""
    return _without(connection, question, answers.take_back(connection, question.id, device))


def counted(tally: tuple[int, ...], choice: int | None, change: int) -> tuple[int, ...]:
    return tuple(count + change * (index == choice) for index, count in enumerate(tally))


def _without(connection: Connection, question: Question, deleted: AnyRow | None) -> Question:
    if deleted is None or deleted.hidden:
        return question
    remaining = answers.newest(connection, question.id)
    return replace(question, answers=remaining, tally=counted(question.tally, deleted.choice, -1))


def _check(question: Question, author: Author, draft: Answer) -> None:
    if not question.is_open(draft.created_at):
        raise Conflict("This question has closed and takes no more answers.")
    if author.asked:
        raise Forbidden("You asked this question, so its answers have to come from others.")
    if draft.choice is not None and draft.choice >= len(question.choices):
        offered = f"choice from 0 to {len(question.choices) - 1}" if question.choices else "text instead"
        raise Invalid(f"This question does not offer choice {draft.choice}; send {offered}.")
    if author.blocked and draft.choice is None:
        raise Forbidden("This question takes no written answer from you; leave it to others.")
    if is_venue(author.device) and question.site.place_id is None:
        raise Invalid("A service key can answer as a venue only at an indexed place; name a user in CloseUp-Device.")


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
