"""Service keys, as the console manages them."""

from typing import Annotated

from msgspec import Meta, Struct

from closeup.api.endpoints import Operations
from closeup.devices import identities
from closeup.domain import Scope, one_line
from closeup.services import Services
from closeup.store import devices

operations = Operations()


class ServiceKey(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    scopes: Annotated[list[Scope], Meta(min_length=1)]


class NewServiceKey(ServiceKey, frozen=True):
    key: str


class ServiceKeyList(Struct, frozen=True):
    keys: list[ServiceKey]


@operations.route("GET", "/v1/admin/keys", access="admin")
async def list_keys(services: Services) -> ServiceKeyList:
    """List the service keys in use."""
    return ServiceKeyList([ServiceKey(row.name, row.scopes) for row in await services.database.read(devices.keys)])


@operations.route("POST", "/v1/admin/keys", status=201, access="admin")
async def create_key(services: Services, body: ServiceKey) -> NewServiceKey:
    """Make a service key. It cannot be shown again."""
    name, scopes = one_line(body.name), sorted(set(body.scopes))
    return NewServiceKey(name, scopes, await identities.create_key(services.database, name, scopes))


@operations.route("DELETE", "/v1/admin/keys/{name:path}", access="admin")
async def revoke_key(services: Services, name: str) -> None:
    """Stop a key from working, within five seconds. A new key of the same name gets its users back."""
    await services.database.write(devices.revoke_key, name)
