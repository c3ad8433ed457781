"""Thanks and feedback from askers, and the records and rewards that closed questions leave behind."""

import math
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from closeup.bus import Bus, QuestionSaved
from closeup.devices.identities import belongs_to_key
from closeup.domain import Conflict, Forbidden, NotFound, Question
from closeup.questions import authors
from closeup.questions.board import Board, Posting
from closeup.questions.progress import leading_answer
from closeup.store import answers, devices, questions, standing
from closeup.store.database import AnyRow, Database
from closeup.store.retention import LINKS_KEPT_S
from closeup.trust import rewards
from closeup.trust.grading import Feedback, Witness, grade
from closeup.trust.quality import Quality
from closeup.trust.record import Lesson, Record

GRADED_AT_ONCE = 20  # a millisecond or two each, so that answers never wait long behind them
LISTED = 50
MOST_THANKS = 10  # from one asker on one question


class Allowance(Struct, frozen=True):
    per_day: int
    left: int


class OwnAnswer(Struct, frozen=True):
    question_id: str
    answer_id: str
    helped: int
    thanks: int
    outcome: Literal["right", "wrong"] | None


class Standing(Struct, frozen=True):
    points: int
    proven: bool
    right: int
    wrong: int
    thanks: int
    helped: int
    badges: list[rewards.Badge]
    allowance: Allowance | None
    answers: list[OwnAnswer]


class Reputation:
    def __init__(self, database: Database, bus: Bus, board: Board, quality: Quality, *, limited: bool) -> None:
        self._database, self._bus, self._board, self._quality, self._limited = database, bus, board, quality, limited

    async def thank(self, device: str, id: str, answer_id: str) -> Posting:
        question = await self._database.write(self._thank, device, id, answer_id)
        self._bus.publish(QuestionSaved(question))
        return self._board.latest(question)

    async def give_feedback(self, device: str, id: str, right: bool) -> None:
        await self._database.write(_give_feedback, device, id, right)

    async def note_helped(self, device: str, id: str, now: float) -> None:
        def note(connection: Connection) -> None:
            authors.author(connection, device)
            if now < questions.get(connection, id, lock=True).expires_at + LINKS_KEPT_S:
                questions.link(connection, id, device)
                standing.mark_ungraded(connection, id)

        await self._database.write(note)

    async def grade_closed(self) -> None:
        while ids := await self._database.read(standing.ungraded, GRADED_AT_ONCE):
            await self._database.write(_grade_all, ids)

    async def standing(self, device: str, now: float) -> Standing:
        return await self._database.read(self._standing, device, now)

    def _thank(self, connection: Connection, device: str, id: str, answer_id: str) -> Question:
        question, asker = _as_asker(connection, device, id)
        if (answer := standing.answer_with_source(connection, id, answer_id)) is None:
            raise NotFound("This question has no answer with this id; it may have been replaced.")
        if answer.device == device:
            raise Forbidden("This answer is your own; thank someone else's.")
        if answer_id in asker.thanked:
            return question
        if len(asker.thanked) >= MOST_THANKS:
            raise Conflict(f"You have thanked {MOST_THANKS} answers to this question, which is the limit.")
        questions.link(connection, id, device, thanked=[*asker.thanked, answer_id])
        score, from_stranger = answer.score, answer.source != asker.source
        if score is not None and from_stranger:
            score = self._quality.nudged(score, "thanks", math.log1p(answer.thanks + 1) - math.log1p(answer.thanks))
        answers.change(connection, answer_id, thanks=answer.thanks + 1, score=score)
        if answer.device:
            earns = from_stranger and answer.basis is not None
            standing.credit(connection, answer.device, thanked=1, points=rewards.POINTS_FOR_THANKS * earns)
        return questions.save(connection, replace(question, answers=answers.newest(connection, id)), shows=True)

    def _standing(self, connection: Connection, device: str, now: float) -> Standing:
        devices.require(connection, device)
        (row,) = devices.rows(connection, [device])
        record, helped, own = authors.record_of(row), row.helped, []
        for answer in standing.own_answers(connection, device, LISTED):
            lesson = _lesson(answer.lesson)
            count = lesson.helped if lesson else answer.readers if answer.basis and answer.pending else 0
            helped += 0 if lesson else count  # the total takes it in when the question closes
            outcome = _OUTCOMES[lesson.right if lesson else None]
            own.append(OwnAnswer(answer.question, answer.id, count, answer.thanks, outcome))
        left = None
        if self._limited and not belongs_to_key(device):
            per_day, written = authors.allowance(connection, device, record, now)
            left = Allowance(per_day, max(0, per_day - len(written)))
        badges = rewards.badges(record, helped)
        return Standing(
            max(0, row.points), record.proven, record.right, record.wrong, row.thanked, helped, badges, left, own
        )


_OUTCOMES: dict[bool | None, Literal["right", "wrong"] | None] = {True: "right", False: "wrong", None: None}


def _as_asker(connection: Connection, device: str, id: str) -> tuple[Question, AnyRow]:
    authors.author(connection, device)
    question, asker = questions.get(connection, id, lock=True), standing.reader(connection, id, device)
    if asker is None or not asker.asked:
        raise Forbidden("Only someone who asked this question can do that, until a day after it closes.")
    return question, asker


def _give_feedback(connection: Connection, device: str, id: str, right: bool) -> None:
    question, _ = _as_asker(connection, device, id)
    if (answer := leading_answer(question)) is None:
        raise Conflict("This question has no answer yet; say whether it was right once it has.")
    questions.link(connection, id, device, was_right=right, judged=answer.id)
    answers.change(connection, answer.id, was_right=right)
    standing.mark_ungraded(connection, id)


def _grade_all(connection: Connection, ids: list[str]) -> None:
    for id in sorted(ids):
        _grade(connection, id)


def _grade(connection: Connection, id: str) -> None:
    """Feedback can come after closing, so this may run again: it takes back whatever lesson has changed."""
    if (question := standing.claim_ungraded(connection, id)) is None:
        return
    rows, readers = standing.first_on_site(connection, id, answers.SHOWN), standing.readers(connection, id)
    shown = {row.id: Witness(answers.from_row(row), row.source) for row in rows if not (row.hidden or question.hidden)}
    feedback = [Feedback(shown[r.judged].answer, r.was_right, r.source) for r in readers if r.judged in shown]
    lessons = grade(list(shown.values()), len(question.choices), question.fresh_s, feedback, question.truth)
    for row in sorted(rows, key=lambda row: row.device):  # in one order, so that two nodes cannot deadlock
        before, after = _lesson(row.lesson), lessons.get(row.id)
        if after and after.right is not False:
            after = replace(after, helped=sum(reader.device != row.device for reader in readers))
        if before == after:
            continue
        record = msgspec.convert(standing.locked_record(connection, row.device) or {}, Record)
        for lesson, times in (before, -1), (after, 1):
            record = record.taught(question.kind, lesson, times) if lesson else record
        helped = (after.helped if after else 0) - (before.helped if before else 0)
        points = rewards.points(after) - rewards.points(before)
        standing.credit(connection, row.device, msgspec.to_builtins(record), points=points, helped=helped)
        answers.change(connection, row.id, lesson=msgspec.to_builtins(after))


def _lesson(stored: object) -> Lesson | None:
    return None if stored is None else msgspec.convert(stored, Lesson)
