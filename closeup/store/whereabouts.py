"""What people say of where they are: check-ins, and the places where they usually are."""

from collections.abc import Collection
from typing import Any, NamedTuple

from msgspec.structs import asdict
from sqlalchemy import Connection, Row, bindparam, delete, select

from closeup.domain import Site
from closeup.store.database import upsert
from closeup.store.prepared import Prepared
from closeup.store.tables import check_ins, usual_places
from closeup.store.tables import devices as device_table

_CURRENT = select(check_ins).where(check_ins.c.expires_at > bindparam("now"))
_OF_DEVICE = Prepared(_CURRENT.where(check_ins.c.device == bindparam("device")))
_AT_VENUES = Prepared(_CURRENT.where(check_ins.c.venue.in_(bindparam("venues", expanding=True))))
_REGULARS = Prepared(
    select(usual_places.c.place_id, usual_places.c.device, device_table.c.preferences)
    .join(device_table)
    .where(usual_places.c.place_id.in_(bindparam("places", expanding=True)))
)


class CheckIn(NamedTuple):
    device: str
    site: Site
    created_at: float
    expires_at: float


def check_in(connection: Connection, stays: Collection[CheckIn]) -> None:
    """Each replaces its device's earlier one."""
    rows = [stay._asdict() | {"site": asdict(stay.site), "venue": stay.site.venue} for stay in stays]
    adding = upsert(connection, check_ins)
    if rows:
        connection.execute(
            adding.on_conflict_do_update(index_elements=["device"], set_=dict(adding.excluded.items())), rows
        )


def check_out_all(connection: Connection, site: Site, prefix: str) -> None:
    """End the check-ins at a place of all the devices whose ids begin so."""
    there = (check_ins.c.venue == site.venue, check_ins.c.site["place_id"].as_string() == site.place_id)
    connection.execute(delete(check_ins).where(*there, check_ins.c.device.startswith(prefix, autoescape=True)))


def check_out(connection: Connection, device: str) -> None:
    connection.execute(delete(check_ins).where(check_ins.c.device == device))


def check_in_of(connection: Connection, device: str, now: float) -> CheckIn | None:
    row = _OF_DEVICE.first(connection, {"device": device, "now": now})
    return _check_in(row) if row else None


def check_ins_at(connection: Connection, venues: Collection[str], now: float) -> list[CheckIn]:
    return [_check_in(row) for row in _AT_VENUES.all(connection, {"venues": list(venues), "now": now})]


def regulars_of(connection: Connection, place_ids: Collection[str]) -> list[Row[Any]]:
    """The place, device and preferences of everyone who is usually at one of these places at some hour."""
    return _REGULARS.all(connection, {"places": list(place_ids)})


def remove_expired(connection: Connection, now: float) -> int:
    return connection.execute(delete(check_ins).where(check_ins.c.expires_at <= now)).rowcount


def _check_in(row: Row[Any]) -> CheckIn:
    return CheckIn(row.device, Site(**row.site), row.created_at, row.expires_at)
