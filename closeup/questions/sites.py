"""Where a question is put, and within which spot two questions can be the same."""

from closeup import geo
from closeup.domain import NotFound, Point, Site
from closeup.places import Place, Places

CELL_M = 150  # a point is snapped to such a cell, so that a question about "here" does not show where its asker is
CELL_EXTENT_M = 110.0  # from a cell's centre to its corners
LARGE_EXTENT_M = 150  # from this size on, one part of a place says little about another


def known_place(places: Places, id: str) -> Place:
    if (place := places.get(id)) is None:
        raise NotFound("There is no place with this id; find it again with GET /v1/places.")
    return place


def site_of(place: Place) -> Site:
    return Site(place.lat, place.lon, place.extent_m, place.id, place.name, place.building, place.floor)


def locate(place: Place | None, point: Point | None) -> tuple[str, Site]:
    """The spot and site of a place, of a point, or, given both, of that part of a very large place."""
    if place and not (point and _is_part_of(place, point)):
        return place.id, site_of(place)
    if point is None:
        raise ValueError("neither a place nor a point")
    lat, lon = geo.snap(*point, CELL_M)
    if place:
        return f"{place.id}@{lat:.5f},{lon:.5f}", Site(lat, lon, CELL_EXTENT_M, place.id, place.name, place.building)
    return f"@{lat:.5f},{lon:.5f}", Site(lat, lon, CELL_EXTENT_M)


def _is_part_of(place: Place, point: Point) -> bool:
    within = geo.distance_m(place.lat, place.lon, *point) <= place.extent_m + CELL_M
    return place.extent_m >= LARGE_EXTENT_M and within
