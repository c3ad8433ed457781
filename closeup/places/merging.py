"""Which records are the same place."""

import math
from collections.abc import Iterable

from closeup.geo import distance_m
from closeup.places.blocks import METRES_PER_DEGREE
from closeup.places.kinds import UNKNOWN, kind_of
from closeup.store.places import Record

SAME_SURVEY_M = 10  # one surveyor who lists a name twice further apart than this means two places, such as two lifts
OTHER_SURVEY_M = 80  # two maps put one shop at its door and at the middle of its building
SAME_STOP_M = 120  # platforms on both sides of a road are one stop to whoever asks about it
FURTHEST_M = 1000  # however large the places are


def same_place(one: Record, other: Record) -> bool:
    """Whether two records of the same name describe one place."""
    away_m = distance_m(one.lat, one.lon, other.lat, other.lon)
    if away_m > FURTHEST_M or _differ(one.floor, other.floor) or _differ(one.building, other.building):
        return False
    kind, other_kind = kind_of(one.category), kind_of(other.category)
    if {kind.family, other_kind.family} <= {"stop", "station"}:
        return away_m <= SAME_STOP_M
    if _differ(kind.family, other_kind.family):
        return False
    if one.origin == other.origin:
        # A shape and the point that labels it are one place; two shapes side by side are not.
        return away_m <= max(SAME_SURVEY_M, 0 if one.extent_m and other.extent_m else one.extent_m + other.extent_m)
    return away_m <= max(OTHER_SURVEY_M, one.extent_m or kind.extent_m, other.extent_m or other_kind.extent_m)


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one.casefold() != other.casefold()


def gather(namesakes: Iterable[Record]) -> list[tuple[Record, list[str]]]:
    """The places among records of one name, each with the ids of all its records. The earliest lends its id."""
    places: list[tuple[Record, list[str]]] = []
    cubes: dict[tuple[int, ...], list[tuple[Record, list[str]]]] = {}
    for record in namesakes:
        home, *around = _cubes(record)
        rivals = (place for cube in (home, *around) if cube in cubes for place in cubes[cube])
        if found := next((place for place in rivals if same_place(place[0], record)), None):
            _absorb(found[0], record)
            found[1].append(record.id)
        else:
            places.append((record, [record.id]))
            cubes.setdefault(home, []).append(places[-1])
    return places


def _cubes(record: Record) -> list[tuple[int, ...]]:
    """The cube of space that holds a record, then the seven nearest. Cubes know no poles and no meridian."""
    lat, lon = math.radians(record.lat), math.radians(record.lon)
    radius = math.degrees(METRES_PER_DEGREE) / (2 * FURTHEST_M)
    axes = radius * math.cos(lat) * math.cos(lon), radius * math.cos(lat) * math.sin(lon), radius * math.sin(lat)
    xs, ys, zs = [(math.floor(at), math.floor(at) + (1 if at % 1 > 0.5 else -1)) for at in axes]
    return [(x, y, z) for x in xs for y in ys for z in zs]


def _absorb(kept: Record, other: Record) -> None:
    if kept.name.isupper() and not other.name.isupper():
        kept.name = other.name
    kind, other_kind = kind_of(kept.category), kind_of(other.category)
    if not kept.category or (other_kind is not UNKNOWN and other_kind.prominence > kind.prominence):
        kept.category = other.category
    if other.extent_m > kept.extent_m:
        kept.lat, kept.lon, kept.extent_m = other.lat, other.lon, other.extent_m
    kept.address = kept.address or other.address
    kept.building = kept.building or other.building
    kept.floor = kept.floor or other.floor
    kept.fame = max(kept.fame, other.fame)
    kept.other_names = "\n".join(dict.fromkeys([*kept.other_names.splitlines(), *other.other_names.splitlines()]))
