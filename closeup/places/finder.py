"""From a query to the places shown: candidates from every layer, weighed against each other."""

import re
from collections.abc import Collection, Sequence
from itertools import chain
from operator import attrgetter

from rapidfuzz.distance.Indel import normalized_similarity as likeness

from closeup.domain import Point
from closeup.geo import distance_m
from closeup.places import ranking
from closeup.places.candidates import CLOSE, Candidate, Search
from closeup.places.index import Entry
from closeup.places.kinds import KIND_TERMS
from closeup.places.layer import Layer
from closeup.places.merging import NAMED_AFTER, differ, unlike
from closeup.places.place import Place
from closeup.places.reading import Reading, bits

FAR_BEHIND = 0.55  # a wording that costs this much more than the winner's is noise
SAME_CHAIN = 0.5  # of the difference in wording, which is forgiven between a chain's branches
LOOKALIKE = 0.3  # more than the way across town costs the one place that bears the very name
DISTRICT_M = 1500  # how far from a landmark a branch may be and still go by its name
BESIDE, AT_THE_EDGE = 0.15, 0.4  # the cost of finding it so, next door to the landmark and at that distance
DOUBLE_M = 50  # between two maps' records of one place

_WHERE = re.compile(r"\s(?:near|at|in|by|beside|around|opposite|next to)\s|@", re.IGNORECASE)
_cost, _wording = attrgetter("cost"), attrgetter("wording")


def find(layers: Sequence[Layer], query: str, near: Point | None, limit: int) -> list[Place]:
    reading, found = _candidates(layers, query, near, limit, loosely=True)
    leader = min(found, key=_wording, default=None)
    if leader is None or (leader.wording > CLOSE and (leader.covered != reading.everything or _WHERE.search(query))):
        found += _beside_a_landmark(layers, query, reading, found, near, limit)
    if near and leader and leader.entry.in_chain and not leader.located:
        _even_out_branches(reading, near, leader, found)
    if near and leader and leader.wording <= ranking.VERBATIM and not reading.kind:
        _hold_back_lookalikes(reading, found)
    found.sort(key=_cost)
    entries = [each.entry for each in found if each.wording <= found[0].wording + FAR_BEHIND]
    shown = [_as_typed(query, entries)] if entries else []
    for entry in entries[1:]:
        if len(shown) == limit:
            break
        if not _has_double(entry, shown):
            shown.append(entry)
    return [entry.shown(near) for entry in shown]


def _candidates(
    layers: Sequence[Layer], query: str, near: Point | None, limit: int, *, loosely: bool = False
) -> tuple[Reading, list[Candidate]]:
    by_layer: list[Collection[Candidate]] = []
    for layer in layers:
        others = (other.index.vocabulary for other in layers if other is not layer)
        if (reading := Reading(query, [layer.index.vocabulary, *others])).terms:
            by_layer.append(Search(layer, reading, near, limit).run(loosely=loosely))
    if near and sum(map(bool, by_layer)) > 1:
        _join_chains(reading, near, by_layer)
    return reading, list(chain.from_iterable(by_layer))


def _join_chains(reading: Reading, near: Point, by_layer: list[Collection[Candidate]]) -> None:
    """An edited branch is alone in its index, where it would pass for one of a kind and win from across town."""
    names = [{each.entry.terms for each in found if each.entry.family not in NAMED_AFTER} for found in by_layer]
    for each in chain.from_iterable(by_layer):
        entry = each.entry
        if not entry.in_chain and sum(entry.terms in some for some in names) > 1:
            entry.in_chain, away_m = True, distance_m(entry.lat, entry.lon, *near)
            each.cost = each.wording + ranking.remoteness(reading, entry, away_m, each.wording, each.located)


def _beside_a_landmark(
    layers: Sequence[Layer], query: str, reading: Reading, found: list[Candidate], near: Point | None, limit: int
) -> list[Candidate]:
    """For "cafe near the station" and "Costa Waverley": the branches there, even with no address to show it."""
    said = len(parts := _WHERE.split(query, maxsplit=1)) == 2
    if not said and not (parts := _brand_and_rest(layers, reading, found)):
        return []
    _, landmarks = _candidates(layers, parts[1], near, 1)
    landmark = min(landmarks, key=_cost, default=None)
    if landmark is None or landmark.wording > 2 * CLOSE:
        return []
    centre = Point(landmark.entry.lat, landmark.entry.lon)
    sought, branches = _candidates(layers, parts[0], centre, limit if said else 1)
    beside = []
    for each in branches:
        off = distance_m(each.entry.lat, each.entry.lon, *centre) / DISTRICT_M
        if off < 1 and each.wording <= CLOSE and (said if sought.kind else each.entry.in_chain):
            wording = each.wording + landmark.wording / 2 + BESIDE + (AT_THE_EDGE - BESIDE) * off
            # The landmark's distance rather than the branch's, or the branch on the searcher's side would win.
            away_m = distance_m(*centre, *near) if near else None
            cost = wording + ranking.remoteness(sought, each.entry, away_m, wording, located=True)
            beside.append(Candidate(each.entry, cost, wording, reading.everything, located=True))
    return beside


def _brand_and_rest(layers: Sequence[Layer], reading: Reading, found: list[Candidate]) -> list[str]:
    """A query cut where a chain's name ends or a landmark's begins."""
    count = len(reading.terms)
    brands, rests = {bits(0, at): at for at in range(1, count)}, {bits(at, count): at for at in range(1, count)}
    cutting = [each for each in found if each.covered in rests or (each.covered in brands and each.entry.in_chain)]
    if not cutting or not all(reading.choices):
        return []
    at = (brands | rests)[min(cutting, key=_wording).covered]
    brand, rest = reading.terms[:at], reading.terms[at:]
    is_chain = any(each.covered == bits(0, at) and each.entry.in_chain for each in cutting)
    if not (is_chain or any(layer.index.bears("".join(brand)) for layer in layers)):
        return []
    return [] if KIND_TERMS.issuperset(brand) or KIND_TERMS.issuperset(rest) else [" ".join(brand), " ".join(rest)]


def _even_out_branches(reading: Reading, near: Point, leader: Candidate, found: list[Candidate]) -> None:
    """A chain's branches are written in many ways (Costa, Costa Coffee, Costa Express), and the nearest is wanted."""
    brand = leader.entry.terms
    for each in found:
        if each.wording > leader.wording:
            entry, name = each.entry, each.entry.terms
            if not (entry.in_chain or each.located):  # a spelling that is one of a kind is no reason to go further
                away_m = distance_m(entry.lat, entry.lon, *near)
                each.cost = each.wording + ranking.remoteness(
                    reading, entry, away_m, each.wording, False, as_branch=True
                )
            if (
                brand
                and name
                and not differ(entry.family, leader.entry.family)
                and (set(brand) <= set(name) or name == brand[: len(name)])
            ):
                each.cost -= SAME_CHAIN * (each.wording - leader.wording)


def _hold_back_lookalikes(reading: Reading, found: list[Candidate]) -> None:
    """Where a place bears the very name, nearness may prefer a longer or shorter form of it, but not another name."""
    for each in found:
        if each.wording > ranking.VERBATIM and not each.located:
            each.cost += 0 if reading.is_a_form_of(each.covered, each.entry.terms) else LOOKALIKE


def _as_typed(query: str, entries: list[Entry]) -> Entry:
    """The first of some places, or the double of it whose name is nearest to what was typed."""
    if not (doubles := [entry for entry in entries[1:] if _has_double(entry, entries[:1])]):
        return entries[0]
    return max(entries[0], *doubles, key=lambda entry: likeness(query.lower(), entry.shown().name.lower()))


def _has_double(entry: Entry, shown: list[Entry]) -> bool:
    """Whether a place is shown already: as itself, or as another source's record that merging could not equate."""
    for other in shown:
        if other.origin == entry.origin:
            if other.lat == entry.lat and other.place == entry.place:
                return True
        elif distance_m(entry.lat, entry.lon, other.lat, other.lon) <= DOUBLE_M:
            alike = any(KIND_TERMS.issuperset(set(a.terms) ^ set(b.terms)) for a in entry.names for b in other.names)
            floors = (each.shown().floor or "" for each in (entry, other))
            if alike and not unlike(entry.family, other.family) and not differ(*floors):
                return True
    return False
