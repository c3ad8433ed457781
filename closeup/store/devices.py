"""Devices, their tokens, and service keys."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from closeup.domain import Conflict, NotFound, Unauthorized, new_id
from closeup.store.database import AnyRow, upsert
from closeup.store.tables import devices, service_keys, tokens, usual_places

_EXISTS = select(devices.c.id).where(devices.c.id == bindparam("id"))
_HOLDER = select(tokens.c.device, tokens.c.role).where(
    tokens.c.digest == bindparam("digest"), tokens.c.expires_at.is_(None)
)


def ensure(connection: Connection, ids: Collection[str]) -> None:
    if ids:
        connection.execute(upsert(connection, devices).on_conflict_do_nothing(), [{"id": id} for id in ids])


def add(connection: Connection, device: str, source: str | None) -> None:
    connection.execute(insert(devices), {"id": device, "source": source})


def require(connection: Connection, device: str) -> None:
    """A request can pass the door just before its device is erased."""
    if connection.scalar(_EXISTS, {"id": device}) is None:
        raise Unauthorized("This device has been erased; make a new one with POST /v1/devices.")


def rows(connection: Connection, ids: Collection[str]) -> list[AnyRow]:
    return list(connection.execute(select(devices).where(devices.c.id.in_(ids))))


def erase(connection: Connection, device: str, *, keep_ban: bool = False) -> None:
    """Every row that names the device goes with it. A ban that is kept stands on a new, blank row."""
    ban = devices.c["id", "ban_id", "banned_at", "ban_reason"]
    erased = connection.execute(delete(devices).where(devices.c.id == device).returning(*ban)).first()
    if keep_ban and erased and erased.ban_id:
        connection.execute(insert(devices), erased._asdict())


def switch_location_off(connection: Connection, device: str, now: float) -> None:
    connection.execute(update(devices).where(devices.c.id == device).values(location_off_at=now))


def save_preferences(connection: Connection, device: str, preferences: object, usual: Collection[str]) -> None:
    require(connection, device)
    connection.execute(update(devices).where(devices.c.id == device).values(preferences=preferences))
    connection.execute(delete(usual_places).where(usual_places.c.device == device))
    if usual:
        connection.execute(insert(usual_places), [{"device": device, "place_id": place} for place in usual])


def add_token(connection: Connection, device: str, digest: str, role: str, expires_at: float | None = None) -> None:
    connection.execute(insert(tokens), {"digest": digest, "device": device, "role": role, "expires_at": expires_at})


def remove_tokens(connection: Connection, device: str, role: str | None = None) -> list[str]:
    """Returns the digests of those removed."""
    theirs = delete(tokens).where(tokens.c.device == device).returning(tokens.c.digest)
    return list(connection.scalars(theirs.where(tokens.c.role == role) if role else theirs))


def holder(connection: Connection, digest: str) -> AnyRow | None:
    """The device and role of a lasting token."""
    return connection.execute(_HOLDER, {"digest": digest}).first()


def redeem(connection: Connection, digest: str, now: float) -> str | None:
    """Use up a one-time code, and return its device."""
    unexpired = delete(tokens).where(tokens.c.digest == digest, tokens.c.expires_at > now)
    device: str | None = connection.scalar(unexpired.returning(tokens.c.device))
    return device


def remove_expired_codes(connection: Connection, now: float) -> None:
    connection.execute(delete(tokens).where(tokens.c.expires_at <= now))


def add_key(connection: Connection, name: str, digest: str, scopes: Collection[str]) -> None:
    """A revoked key's name gets its old id back, and with it the same users."""
    grant = {"digest": digest, "scopes": sorted(scopes)}
    adding = upsert(connection, service_keys).values(id=new_id(), name=name, **grant)
    reviving = adding.on_conflict_do_update(index_elements=["name"], set_=grant, where=service_keys.c.digest.is_(None))
    if connection.scalar(reviving.returning(service_keys.c.id)) is None:
        raise Conflict(f"There is already a key named {name!r}; revoke it first, or choose another name.")


def revoke_key(connection: Connection, name: str) -> None:
    """The tokens that it made for its users go with it."""
    revoking = update(service_keys).where(service_keys.c.name == name).values(digest=None)
    if (id := connection.scalar(revoking.returning(service_keys.c.id))) is None:
        raise NotFound(f"There is no key named {name!r}; `closeup keys list` shows them.")
    connection.execute(delete(tokens).where(tokens.c.device.startswith(f"{id}:")))


def keys(connection: Connection) -> list[AnyRow]:
    return list(connection.execute(select(service_keys).where(service_keys.c.digest.is_not(None)).order_by("name")))


def key(connection: Connection, digest: str) -> AnyRow | None:
    return connection.execute(select(service_keys).where(service_keys.c.digest == digest)).first()
