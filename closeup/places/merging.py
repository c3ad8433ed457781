"""Which records are the same place."""

import math
from collections import Counter
from statistics import fmean

from closeup.domain import METRES_PER_DEGREE
from closeup.geo import distance_m
from closeup.places.kinds import BUILDING, KIND_TERMS, UNKNOWN, kind_of
from closeup.places.words import terms, without_qualifier, words
from closeup.store.places import Record

SAME_SURVEY_M = 10  # one surveyor who lists a name twice further apart than this means two places, such as two lifts
OTHER_SURVEY_M = 80  # two maps put one shop at its door and at the middle of its building
SAME_SPOT_M = 40  # further than this, "Hospital (Block 5)" is a part of "Hospital" rather than a double
SAME_STOP_M = 120  # platforms on both sides of a road are one stop to whoever asks about it
NAMED_AFTER = ("stop", "parking")  # families that borrow the name of the place beside them
FURTHEST_M = 1000  # however large the places are
SITE_M, LARGE_M = 400, 100  # the radius of a large estate, and the least of a kind that has several buildings
MOST_RIVALS = 200  # namesakes in one cube that a record is compared with, so that a file of lamp posts stays quick

Gathered = tuple[Record, list[str]]


def same_place(one: Record, other: Record) -> bool:
    """Whether two records of the same name describe one place."""
    away_m = distance_m(one.lat, one.lon, other.lat, other.lon)
    if away_m > FURTHEST_M or differ(one.floor, other.floor) or differ(one.building, other.building):
        return False
    kind, other_kind = kind_of(one.category), kind_of(other.category)
    if {kind.family, other_kind.family} <= {"stop", "station"}:
        return away_m <= SAME_STOP_M
    if unlike(kind.family, other_kind.family):
        return False
    if one.origin == other.origin:
        # A shape and the point that labels it are one place; two shapes side by side are not.
        return away_m <= max(SAME_SURVEY_M, 0 if one.extent_m and other.extent_m else one.extent_m + other.extent_m)
    return away_m <= max(OTHER_SURVEY_M, one.extent_m or kind.extent_m, other.extent_m or other_kind.extent_m)


def unlike(family: str, other: str) -> bool:
    return differ(family, other) or (family in NAMED_AFTER) != (other in NAMED_AFTER)


def differ(one: str, other: str) -> bool:
    return bool(one and other) and one.casefold() != other.casefold()


def gather(namesakes: list[Record]) -> list[Gathered]:
    """The places among records of one name, each with the ids of all its records. The earliest lends its id."""
    if len(namesakes) == 1 or not namesakes[0].origin:  # what was entered by hand has no origin, and stays apart
        return [(record, [record.id]) for record in namesakes]
    own = [record for record in namesakes if kind_of(record.category).family not in NAMED_AFTER]
    if len(own) > 1 and (site := _one_site(own)):
        return [site, *_by_pairs([each for each in namesakes if kind_of(each.category).family in NAMED_AFTER])]
    return _by_pairs(namesakes)


def without_qualified_doubles(by_name: list[list[Gathered]]) -> list[list[Gathered]]:
    """Fold "Maxwell (Kim Hua)" into another map's plain "Maxwell" at the very same spot, where it stays searchable."""
    plain = next((places for places in by_name if without_qualifier(places[0][0].name) == places[0][0].name), None)
    if plain is None or len(by_name) == 1 or len(plain) > MOST_RIVALS:
        return by_name

    def folded(record: Record, ids: list[str]) -> bool:
        for kept, kept_ids in plain:
            close = distance_m(kept.lat, kept.lon, record.lat, record.lon) <= SAME_SPOT_M
            if close and record.origin and kept.origin != record.origin and same_place(kept, record):
                record.other_names = f"{record.name}\n{record.other_names}"
                _absorb(kept, record)
                kept_ids += ids
                return True
        return False

    return [places if places is plain else [each for each in places if not folded(*each)] for places in by_name]


def best_spelling(names: list[str], usage: Counter[str]) -> str:
    """Not in a register's capitals if that can be helped, then what most records say, then as the town writes.

    `usage` counts the words that have several spellings, such as "centre", "center" and "ctr", in all names.
    """
    votes = Counter(map(str.casefold, names))

    def merit(name: str) -> tuple[bool, int, bool, int]:
        usual = sum(usage[word] for word in words(name)) if len(votes) > 1 else 0
        return not name.isupper(), votes[name.casefold()], not name.islower(), usual

    return max(names, key=merit)


def _by_pairs(namesakes: list[Record]) -> list[Gathered]:
    places: list[Gathered] = []
    cubes: dict[tuple[int, ...], list[Gathered]] = {}
    for record in namesakes:
        home, *around = _cubes(record)
        rivals = (place for cube in (home, *around) if cube in cubes for place in cubes[cube][-MOST_RIVALS:])
        if found := next((place for place in rivals if same_place(place[0], record)), None):
            _absorb(found[0], record)
            found[1].append(record.id)
        else:
            places.append((record, [record.id]))
            cubes.setdefault(home, []).append(places[-1])
    return places


def _one_site(records: list[Record]) -> Gathered | None:
    """A name found nowhere but in one neighbourhood is one place there, though its records lie further apart than
    those of a chain may: maps disagree on where a hospital is, and list each block of an estate under its name.
    """
    first, kinds = records[0], [kind_of(record.category) for record in records]
    if any(distance_m(first.lat, first.lon, record.lat, record.lon) > 2 * SITE_M for record in records):
        return None
    for values in (
        {each.floor for each in records},
        {each.building for each in records},
        {each.family for each in kinds},
    ):
        if len(values - {""}) > 1:
            return None
    # A surveyor who lists a name twice means two places, unless these are buildings or something as large.
    small = [
        each.origin
        for each, kind in zip(records, kinds, strict=True)
        if kind is not BUILDING and kind.extent_m < LARGE_M
    ]
    if len(set(small)) < len(small) or all(
        word in KIND_TERMS or len(word) < 2 or word.isdigit() for word in terms(first.name)
    ):
        return None
    listed = Counter(each.origin for each in records)
    votes = [1 / listed[each.origin] for each in records]  # one for each map, however many blocks it lists
    lat, lon = fmean([each.lat for each in records], votes), fmean([each.lon for each in records], votes)
    if (spread_m := max(distance_m(lat, lon, each.lat, each.lon) for each in records)) > SITE_M:
        return None
    for record in records[1:]:
        _absorb(first, record)
    if not first.extent_m and spread_m > kind_of(first.category).extent_m:
        first.lat, first.lon, first.extent_m = round(lat, 7), round(lon, 7), round(spread_m, 1)
    return first, [record.id for record in records]


def _cubes(record: Record) -> list[tuple[int, ...]]:
    """The cube of space that holds a record, then the seven nearest. Cubes know no poles and no meridian."""
    lat, lon = math.radians(record.lat), math.radians(record.lon)
    radius = math.degrees(METRES_PER_DEGREE) / (2 * FURTHEST_M)
    axes = radius * math.cos(lat) * math.cos(lon), radius * math.cos(lat) * math.sin(lon), radius * math.sin(lat)
    xs, ys, zs = [(math.floor(at), math.floor(at) + (1 if at % 1 > 0.5 else -1)) for at in axes]
    return [(x, y, z) for x in xs for y in ys for z in zs]


def _absorb(kept: Record, other: Record) -> None:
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
