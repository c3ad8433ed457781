"""A question as everyone may see it: nothing here identifies, locates or counts the people around it."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from closeup.domain import Kind, Question, Reach, Site
from closeup.questions.progress import fresh_until, settles
from closeup.store.answers import SHOWN
from closeup.trust.ordering import best_first, folded
from closeup.trust.verdict import Support, verdict

Time = Annotated[datetime, Meta(tz=True)]


class PlaceName(Struct, frozen=True):
    id: str
    name: str


class PublicAnswer(Struct, frozen=True):
    id: str
    choice: int | None
    text: str | None
    created_at: Time
    on_site: bool
    by_venue: Annotated[bool, Meta(description="From a sensor or the place's own system.")]
    thanks: int
    folded: Annotated[bool, Meta(description="Far worse than the best written answer; show it only when asked to.")]


class PublicVerdict(Struct, frozen=True):
    choice: int
    confidence: float
    as_of: Time
    support: Support


class PublicQuestion(Struct, frozen=True):
    id: str
    version: int
    state: Literal["open", "closed"]
    reach: Reach
    settled: bool
    text: str
    kind: Kind
    choices: tuple[str, ...]
    place: PlaceName | None
    lat: float
    lon: float
    created_at: Time
    expires_at: Time
    fresh_until: Time | None
    answers: Annotated[list[PublicAnswer], Meta(description="Newest first; without choices, best first.")]
    tally: tuple[int, ...]
    verdict: PublicVerdict | None


@lru_cache(maxsize=1 << 14)  # each change to a question shows all its times again
def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)


def place_name(site: Site) -> PlaceName | None:
    return PlaceName(site.place_id, site.place_name) if site.place_id and site.place_name else None


def public(question: Question) -> PublicQuestion:
    found = verdict(question.answers, len(question.choices), question.fresh_s)
    stale_at = fresh_until(question)
    return PublicQuestion(
        id=question.id,
        version=question.version,
        state="closed" if question.closed else "open",
        reach=question.reach,
        settled=settles(question, found),
        text=question.text,
        kind=question.kind,
        choices=question.choices,
        place=place_name(question.site),
        lat=question.site.lat,
        lon=question.site.lon,
        created_at=moment(question.created_at),
        expires_at=moment(question.expires_at),
        fresh_until=moment(stale_at) if stale_at else None,
        answers=_answers(question),
        tally=question.tally,
        verdict=PublicVerdict(found.choice, found.confidence, moment(found.as_of), found.support) if found else None,
    )


def _answers(question: Question) -> list[PublicAnswer]:
    newest = question.answers[:SHOWN]
    away = folded(newest, question.fresh_s)
    return [
        PublicAnswer(a.id, a.choice, a.text, moment(a.created_at), bool(a.basis), a.by_venue, a.thanks, a.id in away)
        for a in (newest if question.choices else best_first(newest, question.fresh_s))
    ]
