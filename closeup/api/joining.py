"""Join links, for an installation that is closed to everyone else."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from closeup.api.endpoints import Operations
from closeup.devices.joining import new_code
from closeup.domain import DAY, one_line
from closeup.questions.public import Time, moment
from closeup.services import Services
from closeup.store import join_links
from closeup.store.database import AnyRow

operations = Operations()


class Joining(Struct, frozen=True):
    needs_link: bool


class LinkDraft(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(min_length=1, max_length=100)]
    days: Annotated[int, Meta(ge=1, le=3650)] | None = None
    most_uses: Annotated[int, Meta(ge=1, le=10_000_000)] | None = None


class JoinLink(Struct, frozen=True):
    id: str
    name: str
    uses: int
    most_uses: int | None
    expires_at: Time | None


class NewJoinLink(JoinLink, frozen=True):
    code: str
    url: str


class JoinLinkList(Struct, frozen=True):
    links: list[JoinLink]


@operations.route("GET", "/v1/joining")
async def joining(services: Services) -> Joining:
    """Tell whether a new device needs a join link."""
    return Joining(services.settings.joining == "link")


@operations.route("POST", "/v1/admin/join-links", status=201, access="admin")
async def create_link(services: Services, body: LinkDraft, now: float) -> NewJoinLink:
    """Make a join link. Its code cannot be shown again."""
    code, digest = new_code()
    expires_at = now + body.days * DAY if body.days else None
    row = await services.database.write(join_links.add, one_line(body.name), digest, body.most_uses, expires_at)
    # In the fragment, which browsers send to no server and so to no proxy's log.
    url = f"{services.settings.public_url.rstrip('/')}/app#join={code}"
    return NewJoinLink(**asdict(_link(row)), code=code, url=url)


@operations.route("GET", "/v1/admin/join-links", access="admin")
async def list_links(services: Services) -> JoinLinkList:
    """List the join links."""
    return JoinLinkList([_link(row) for row in await services.database.read(join_links.every)])


@operations.route("DELETE", "/v1/admin/join-links/{id}", access="admin")
async def revoke_link(services: Services, id: str) -> None:
    """Stop a join link from working. Those who have joined stay."""
    await services.database.write(join_links.remove, id)


def _link(row: AnyRow) -> JoinLink:
    return JoinLink(row.id, row.name, row.uses, row.most_uses, moment(row.expires_at) if row.expires_at else None)
