"""Thanks, feedback, standing, notes, reports and blocks."""

from msgspec import Struct

from closeup.api import limits
from closeup.api.endpoints import Operations
from closeup.devices.preferences import PlaceId
from closeup.questions.moderation import Report, Subject
from closeup.questions.notes import NoteDraft, PublicNote
from closeup.questions.public import PublicQuestion
from closeup.questions.reputation import Standing
from closeup.services import Services
from closeup.store import cases

operations = Operations()


class Feedback(Struct, frozen=True, forbid_unknown_fields=True):
    right: bool


class NotesQuery(Struct, frozen=True):
    place_id: PlaceId


class NoteList(Struct, frozen=True):
    notes: list[PublicNote]


@operations.route("POST", "/v1/questions/{id}/answers/{answer_id}/thanks")
async def thank(services: Services, device: str, id: str, answer_id: str) -> PublicQuestion:
    """Thank whoever gave an answer to a question that this device asked."""
    return (await services.reputation.thank(device, id, answer_id)).public


@operations.route("PUT", "/v1/questions/{id}/feedback")
async def give_feedback(services: Services, device: str, id: str, body: Feedback) -> None:
    """As an asker, say whether the verdict, or the first written answer, turned out right."""
    await services.reputation.give_feedback(device, id, body.right)


@operations.route("POST", "/v1/questions/{id}/helped")
async def helped(services: Services, device: str, id: str, now: float) -> None:
    """Say that the answers to someone else's question helped."""
    await services.reputation.note_helped(device, id, now)


@operations.route("GET", "/v1/me/standing")
async def standing(services: Services, device: str, now: float) -> Standing:
    """Get this person's points, badges and asking allowance, and what came of their latest answers."""
    return await services.reputation.standing(device, now)


@operations.route("POST", "/v1/notes", status=201, rate=limits.NOTES)
async def post_note(services: Services, device: str, body: NoteDraft, now: float) -> PublicNote:
    """Post a note about the place where this person is. It expires as an answer on its subject would."""
    return await services.notes.post(device, body, now)


@operations.route("GET", "/v1/notes")
async def list_notes(services: Services, query: NotesQuery, now: float) -> NoteList:
    """List the newest notes about a place."""
    return NoteList(services.notes.at(query.place_id, now))


@operations.route("DELETE", "/v1/notes/{id}")
async def withdraw_note(services: Services, device: str, id: str, now: float) -> None:
    """Take back one of this device's notes."""
    await services.notes.withdraw(device, id, now)


@operations.route("POST", "/v1/reports", rate=limits.REPORTS)
async def report_post(services: Services, device: str, body: Report, now: float) -> None:
    """Put a question, an answer or a note before the operator."""
    await services.moderation.report(device, body, now)


@operations.route("POST", "/v1/me/blocks", rate=limits.REPORTS)
async def block(services: Services, device: str, body: Subject, now: float) -> None:
    """Get no more questions from a post's author, and none of their words on this device's own questions."""
    await services.moderation.block(device, body, now)


@operations.route("DELETE", "/v1/me/blocks")
async def unblock_all(services: Services, device: str) -> None:
    """Lift all of this device's blocks."""
    await services.database.write(cases.unblock_all, device)
