"""Whether a device may post this, here, now: its ban, its words, its allowance and its proof of being on site."""

import math
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection

from closeup import geo
from closeup.devices.identities import belongs_to_key
from closeup.devices.joining import is_shared
from closeup.domain import DAY, HOUR, MINUTE, Basis, Forbidden, Point, Refused, Site, TooMany, Unauthorized
from closeup.places import Places
from closeup.questions.leads import lead_for, proof
from closeup.store import floods, standing, whereabouts
from closeup.store.database import AnyRow
from closeup.trust import rewards, travel
from closeup.trust.record import Record
from closeup.trust.screen import REFUSALS, screen

DISTRICT_M = 2000
# New questions and notes an hour, from all the newcomers of one source in one district. A busy household stays
# under the first; the second is one for every ten people on a campus of 5,000.
FLOOD, SHARED_FLOOD = 15, 500
# A text may name another place than its own, but hardly one in another town.
NAMES_TRIED, NAMES_WITHIN_M = 5, 20_000


class Author(NamedTuple):
    device: str
    source: str | None
    record: Record
    asked: bool  # the question at hand
    answered: bool
    cohort: str | None  # that others from this source have there
    blocked: bool  # by whoever wrote it


def author(connection: Connection, device: str, question: str = "") -> Author:
    """Read from the database each time, so that a ban bites at once on every node."""
    row = standing.author(connection, device, question)
    if row is None:
        raise Unauthorized("This device has been erased; make a new one with POST /v1/devices.")
    if row.banned_at is not None:
        raise Forbidden("The operator has barred this device from posting; ask them if you think that is a mistake.")
    return Author(device, row.source, record_of(row), row.asked, row.answered, row.cohort, row.blocked)


def record_of(row: AnyRow) -> Record:
    return msgspec.convert(row.record or {}, Record)


def check_words(text: str, site: Site, places: Places, *, asking: bool) -> None:
    def names(words: str) -> list[str]:
        found = places.find(words, Point(site.lat, site.lon), NAMES_TRIED)
        return [place.name for place in found if (place.distance or 0) <= NAMES_WITHIN_M]

    if fault := screen(text, asking=asking, place_name=site.place_name, names=names):
        raise Refused(REFUSALS[fault])


def basis(connection: Connection, device: str, site: Site, presence: geo.Presence, now: float) -> Basis | None:
    """What shows that a device is on site. Nothing does if it could not have got there."""
    stay = whereabouts.check_in_of(connection, device, now) if site.place_id else None
    found = proof(lead_for(device, site, presence, stay, now))
    if found is None or travel.has_jumped(presence.position(device, now), now):
        return None
    last = standing.last_on_site(connection, device)
    return found if last is None or travel.is_reachable(site, last[0], now - last[1]) else None


def allowance(connection: Connection, device: str, record: Record, now: float) -> tuple[int, list[float]]:
    """How many new questions a device may put in a day, and when it put those of the past day."""
    per_day = rewards.allowance(record, standing.answered_since(connection, device, now - DAY))
    return per_day, standing.written_since(connection, device, now - DAY)


def spend_allowance(connection: Connection, asker: Author, now: float) -> None:
    if belongs_to_key(asker.device):
        return
    per_day, written = allowance(connection, asker.device, asker.record, now)
    if len(written) >= per_day:
        raise TooMany(
            f"You have put your {per_day} new questions for the day; each answer that you give on site earns "
            f"{rewards.MORE_FOR_AN_ANSWER} more.",
            written[-per_day] + DAY - now,
        )


def spend_in_district(connection: Connection, writer: Author, site: Site, now: float) -> None:
    if writer.source is None or writer.record.proven:
        return
    most = SHARED_FLOOD if is_shared(writer.source) else FLOOD
    lat, lon = geo.snap(site.lat, site.lon, DISTRICT_M)
    wait_s = floods.spend(connection, f"{writer.source}@{lat:.3f},{lon:.3f}", HOUR / most, now) - HOUR
    if wait_s > 1e-3:
        raise TooMany(
            f"New devices on your network have posted {most} times around here within the hour; "
            f"try again in {math.ceil(wait_s / MINUTE)} min.",
            wait_s,
        )
