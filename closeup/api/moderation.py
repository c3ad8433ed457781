"""The operator's queue, log and bans, and test questions."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from closeup.api.endpoints import Operations
from closeup.questions.asking import Ask
from closeup.questions.moderation import Action, Complaint, Subject
from closeup.questions.public import PublicQuestion, Time, moment
from closeup.services import Services
from closeup.store import cases
from closeup.store.cases import CaseState, PostKind
from closeup.store.database import AnyRow

operations = Operations()


class LogQuery(Struct, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200


class CaseQuery(LogQuery, frozen=True):
    state: CaseState = "open"


class Case(Struct, frozen=True):
    id: str
    kind: PostKind
    text: str
    context: Annotated[str, Meta(description="The question that an answer is to, or else the place.")]
    reports: int
    reasons: list[Complaint]
    hidden: bool
    reviewed: bool
    can_ban: Annotated[bool, Meta(description="False once the link to the author has been erased.")]
    created_at: Time


class CaseList(Struct, frozen=True):
    cases: list[Case]


class Decision(Struct, frozen=True, forbid_unknown_fields=True):
    action: Action
    reason: Annotated[str, Meta(max_length=300)] = ""


class Ban(Struct, frozen=True):
    id: str
    since: Time
    reason: str


class BanList(Struct, frozen=True):
    bans: list[Ban]


class LogEntry(Struct, frozen=True):
    at: Time
    action: Literal["hide", "restore", "ban", "unban"]
    automatic: bool
    reason: str
    kind: PostKind | None
    text: str | None


class Log(Struct, frozen=True):
    entries: list[LogEntry]


class KnownQuestion(Struct, frozen=True, forbid_unknown_fields=True):
    question: Ask
    truth: Annotated[int, Meta(ge=0, le=4, description="The index of the right choice.")]


@operations.route("GET", "/v1/admin/cases", access="admin")
async def list_cases(services: Services, query: CaseQuery) -> CaseList:
    """List reported posts: by default those that await a decision, the most reported first."""
    return CaseList([_case(row) for row in await services.database.read(cases.listed, query.state, query.limit)])


@operations.route("POST", "/v1/admin/cases", access="admin")
async def open_case(services: Services, body: Subject, now: float) -> Case:
    """Put any post in the queue, reported or not."""
    return _case(await services.moderation.open_case(body, now))


@operations.route("POST", "/v1/admin/cases/{id}/actions", access="admin")
async def decide(services: Services, id: str, body: Decision, now: float) -> Case:
    """Hide a post, restore or keep it, or ban its author and hide all their recent posts."""
    return _case(await services.moderation.decide(id, body.action, body.reason, now))


@operations.route("GET", "/v1/admin/bans", access="admin")
async def list_bans(services: Services) -> BanList:
    """List the bans in force."""
    return BanList([Ban(id, moment(since), why) for id, since, why in await services.database.read(cases.bans)])


@operations.route("DELETE", "/v1/admin/bans/{id}", access="admin")
async def lift_ban(services: Services, id: str, now: float) -> None:
    """Lift a ban. The posts that it hid stay hidden until each is restored."""
    await services.moderation.lift_ban(id, now)


@operations.route("GET", "/v1/admin/log", access="admin")
async def read_log(services: Services, query: LogQuery) -> Log:
    """List what has been hidden, restored and banned, the latest first."""
    rows = await services.database.read(cases.logged, query.limit)
    return Log([LogEntry(moment(r.created_at), r.action, r.automatic, r.reason, r.kind, r.text) for r in rows])


@operations.route("POST", "/v1/admin/test-questions", status=201, access="admin")
async def plant(services: Services, body: KnownQuestion, now: float) -> PublicQuestion:
    """Ask a question whose answer you know. It looks like any other, and its answers count towards records."""
    return (await services.asking.plant(body.question, body.truth, now)).public


def _case(row: AnyRow) -> Case:
    shown = (row.id, row.kind, row.text, row.context, row.reports, row.reasons, row.hidden, row.reviewed)
    return Case(*shown, can_ban=row.device is not None, created_at=moment(row.created_at))
