"""The past: related questions, and what is usual."""

from typing import Annotated

from msgspec import Meta, Struct

from closeup.api.endpoints import Call, Operations, parse_json
from closeup.api.limits import Rate
from closeup.archive.patterns import Usual
from closeup.archive.shown import Related
from closeup.archive.texts import LONGEST_QUERY
from closeup.domain import MINUTE, one_line
from closeup.questions.asking import QuestionText
from closeup.questions.sites import known_place
from closeup.services import Services

operations = Operations()

LOOK_UPS = Rate("look-ups in the archive from one address", 6_000, MINUTE)
PAGE_BYTES = 12 * LONGEST_QUERY + 1024  # JSON may spend twelve bytes on a character


class RelatedQuery(Struct, frozen=True):
    q: Annotated[str, Meta(max_length=LONGEST_QUERY, description="From two words to a whole page.")]
    place_id: Annotated[str, Meta(description="Put this place's questions first.")] = ""
    limit: Annotated[int, Meta(ge=1, le=100)] = 10


class UsualQuery(Struct, frozen=True):
    place_id: str
    question: Annotated[QuestionText, Meta(description="Put the pattern for this question first.")] = ""


class RelatedList(Struct, frozen=True):
    related: list[Related]


class UsualReply(Struct, frozen=True):
    usual: Annotated[Usual | None, Meta(description="Null until enough different people have reported.")]


@operations.route("GET", "/v1/related", rate=LOOK_UPS)
async def related(services: Services, query: RelatedQuery) -> RelatedList:
    """Find past questions that are related to a text, the best first."""
    place = known_place(services.places, query.place_id) if query.place_id else None
    return RelatedList(await services.archive.related(query.q, place, query.limit))


@operations.route("POST", "/v1/related", rate=LOOK_UPS, takes=RelatedQuery)
async def related_to_page(services: Services, call: Call) -> RelatedList:
    """The same, for a text too long for a URL."""
    return await related(services, parse_json(await call.body(PAGE_BYTES), RelatedQuery))


@operations.route("GET", "/v1/usual", rate=LOOK_UPS)
async def usual(services: Services, query: UsualQuery, now: float) -> UsualReply:
    """Tell what is usual at a place, by weekday and hour in its own time zone."""
    place = known_place(services.places, query.place_id)
    return UsualReply(await services.archive.usual(place, one_line(query.question), now))
