"""Who may be at a site, and how likely that is. Rules only: the caller brings the facts and the time."""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from closeup import geo
from closeup.domain import Basis, Point, Site
from closeup.store.whereabouts import CheckIn

WALK_M = 200  # past a site's edge: what can be seen, or reached in under three minutes
GONE_M = 400  # and five minutes' walk, until when someone who was there still knows how things stand
LEAST_CHANCE = 0.1  # simulated: asking below it brings interruptions and no more answers
SIGHTINGS = 40  # enough to choose among; in a crowd these are the nearest, so the radius shrinks by itself
ON_SITE = 0.3  # the chance of being there from which an answer counts as given on site
# A check-in is a person's word, and says less as the stay that they named runs out.
CHECKED_IN_AT_FIRST, CHECKED_IN_AT_LAST = 0.8, 0.4
SAME_FLOOR = 0.6  # of the chance for someone checked in at the very place
SAME_BUILDING_M = 500  # buildings further apart than this only share a name
USUALLY_THERE = 0.3  # a guess: on most such days, for half of the hours named


class Lead(NamedTuple):
    device: str
    basis: Basis
    chance: float
    position: Point | None = None  # by the person's phone, if it has said lately


def radius_m(site: Site) -> float:
    return site.extent_m + WALK_M


def is_away(site: Site, position: geo.Position | None, beyond_m: float = GONE_M) -> bool:
    """Whether a phone shows that its owner is riding, or that far past the site's edge. A silent one shows nothing."""
    if position is None:
        return False
    distance_m = geo.distance_m(site.lat, site.lon, position.lat, position.lon)
    return position.activity == "vehicle" or distance_m - position.accuracy > site.extent_m + beyond_m


def find_leads(
    site: Site,
    presence: geo.Presence,
    check_ins: Iterable[CheckIn],
    regulars: Iterable[str],
    now: float,
    *,
    passing_over: frozenset[str] | set[str] = frozenset(),
) -> list[Lead]:
    """The best lead for each person, from their fixes, their check-in at this venue, or their habit.

    Of those who are not sighted, only the first few are taken.
    """
    near = presence.near(site.lat, site.lon, site.extent_m, radius_m(site), now, SIGHTINGS + len(passing_over))
    leads = {seen.device: _sighted(seen) for seen in takewhile(lambda seen: seen.chance >= LEAST_CHANCE, near)}
    enough = len(leads) + SIGHTINGS
    for stay in check_ins:
        was_sighted = leads.pop(stay.device, None)
        if not was_sighted and (len(leads) >= enough or stay.device in passing_over):
            continue
        if (lead := lead_for(stay.device, site, presence, stay, now)) and lead.chance >= LEAST_CHANCE:
            leads[stay.device] = lead
    for device in regulars:
        if len(leads) >= enough or device in passing_over:
            continue
        position = presence.position(device, now)
        if device not in leads and not is_away(site, position, WALK_M):
            leads[device] = Lead(device, "usual", USUALLY_THERE, position and Point(position.lat, position.lon))
    return [lead for lead in leads.values() if lead.device not in passing_over]


def lead_for(device: str, site: Site, presence: geo.Presence, stay: CheckIn | None, now: float) -> Lead | None:
    """What one person's phone and check-in say of their being at a site. A check-in settles the floor."""
    seen = presence.sighting(device, site.lat, site.lon, site.extent_m, now)
    by_fix = _sighted(seen) if seen and seen.distance_m <= radius_m(site) else None
    if stay is None or not _under_one_roof(stay.site, site) or is_away(site, presence.position(device, now), WALK_M):
        return by_fix
    if stay.site.floor and site.floor and stay.site.floor != site.floor:
        return None
    gone = (now - stay.created_at) / (stay.expires_at - stay.created_at)
    chance = CHECKED_IN_AT_FIRST + (CHECKED_IN_AT_LAST - CHECKED_IN_AT_FIRST) * gone
    if stay.site.place_id != site.place_id:
        chance *= SAME_FLOOR
    if by_fix and by_fix.chance >= ON_SITE:
        return Lead(device, "fix", 1 - (1 - chance) * (1 - by_fix.chance))
    return Lead(device, "check_in", chance)


def proof(lead: Lead | None) -> Basis | None:
    """What shows that an answer was given on site, if anything does."""
    return lead.basis if lead and lead.chance >= ON_SITE else None


def _sighted(seen: geo.Sighting) -> Lead:
    return Lead(seen.device, "fix", seen.chance, Point(seen.lat, seen.lon))


def _under_one_roof(a: Site, b: Site) -> bool:
    near = geo.distance_m(a.lat, a.lon, b.lat, b.lon) <= SAME_BUILDING_M
    return a.venue == b.venue and (near or a.place_id == b.place_id)
