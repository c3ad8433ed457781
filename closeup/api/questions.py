"""Asking, browsing, following and answering."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from closeup.api import limits
from closeup.api.endpoints import Operations, Saved
from closeup.api.search import Bounds, Near, Radius
from closeup.domain import Box, Invalid, Kind, Point, one_line
from closeup.questions.answering import Reason, Reply
from closeup.questions.asking import Ask, QuestionText
from closeup.questions.board import Posting
from closeup.questions.public import PublicQuestion
from closeup.questions.sites import known_place
from closeup.services import Services
from closeup.understanding import answer_form

operations = Operations()


class MapQuery(Struct, frozen=True):
    near: Near = ""
    radius: Radius = 1000
    bbox: Bounds = ""
    place_id: str = ""
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200


class FormQuery(Struct, frozen=True):
    text: QuestionText
    place_id: str = ""


class Form(Struct, frozen=True):
    kind: Kind
    choices: tuple[str, ...]
    ttl_minutes: int


class Following(Struct, frozen=True, forbid_unknown_fields=True):
    notify: Annotated[bool, Meta(description="Push its answers. Left out, that stays as it is.")] | None = None


class Pass(Struct, frozen=True, forbid_unknown_fields=True):
    reason: Reason


class QuestionList(Struct, frozen=True):
    questions: list[PublicQuestion]


class Inbox(QuestionList, frozen=True):
    usual: Annotated[list[str], Meta(description="Those sent because the person is usually there at this hour.")]


def shown(postings: Iterable[Posting]) -> list[PublicQuestion]:
    return [posting.public for posting in postings]


@operations.route("POST", "/v1/questions", rate=limits.ASKS)
async def ask(services: Services, device: str, body: Ask, now: float) -> Saved[PublicQuestion]:
    """Ask a question, or join an open one that asks the same there."""
    posting, is_new = await services.asking.ask(device, body, now)
    return Saved(posting.public, is_new)


@operations.route("POST", "/v1/questions/{id}/answers", access="device", rate=limits.ANSWERS, scope="answers")
async def answer(services: Services, device: str, id: str, body: Reply, now: float) -> Saved[PublicQuestion]:
    """Answer a question. A device's second answer replaces its first.

    A service key that names no user answers as the place's own system, and is marked `by_venue`.
    """
    posting, is_first = await services.answering.answer(device, id, body, now)
    return Saved(posting.public, is_first)


@operations.route("GET", "/v1/questions")
async def open_questions(services: Services, query: MapQuery, now: float) -> QuestionList:
    """List the open questions near a point (nearest first), or in an area or at a place (newest first)."""
    board = services.board
    if query.near:
        return QuestionList(shown(board.near(Point.parse(query.near), query.radius, query.limit, now)))
    if query.bbox:
        return QuestionList(shown(board.within(Box.parse(query.bbox), query.limit, now)))
    if query.place_id:
        return QuestionList(shown(board.at(known_place(services.places, query.place_id), now)[: query.limit]))
    raise Invalid("Say where to look: give near, bbox or place_id.")


@operations.route("GET", "/v1/questions/form")
async def form(services: Services, query: FormQuery) -> Form:
    """Suggest the choices and time to live for a question that a person wrote."""
    name = known_place(services.places, query.place_id).name if query.place_id else None
    found = answer_form(one_line(query.text), name)
    return Form(found.kind, found.choices, found.ttl_minutes)


@operations.route("GET", "/v1/questions/{id}")
async def get_question(services: Services, id: str) -> PublicQuestion:
    """Get a question, open or closed."""
    return (await services.board.fetch(id)).public


@operations.route("PUT", "/v1/questions/{id}/following")
async def follow(services: Services, device: str, id: str, body: Following) -> PublicQuestion:
    """Get an open question's changes on the stream. A follower who did not ask may still answer."""
    return (await services.asking.follow(device, id, notify=body.notify)).public


@operations.route("DELETE", "/v1/questions/{id}/following")
async def unfollow(services: Services, device: str, id: str) -> None:
    """Stop hearing of a question."""
    await services.asking.unfollow(device, id)


@operations.route("POST", "/v1/questions/{id}/pass")
async def decline(services: Services, device: str, id: str, body: Pass, now: float) -> None:
    """Say "can't tell" or "not here". It costs nothing, and the next person is asked."""
    await services.answering.decline(device, id, body.reason, now)


@operations.route("GET", "/v1/inbox")
async def inbox(services: Services, device: str, now: float) -> Inbox:
    """List the questions that this device is invited to answer."""
    postings = services.board.inbox(device, now)
    return Inbox(shown(postings), [p.question.id for p in postings if p.invitations[device].basis == "usual"])
