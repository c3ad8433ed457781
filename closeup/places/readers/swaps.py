"""Telling that latitude and longitude are swapped, where either order would lie on the globe."""

from collections.abc import Callable, Sequence

from closeup.domain import Point
from closeup.geo import distance_m

REGION_M = 100_000  # an installation's files lie this near each other, and a swap moves nearly any town much further
NEARLY_ALL = 0.9  # leaves room for piers, and for slips in single rows


def sign_of_swap(points: Sequence[Point], known: Sequence[Point]) -> str:
    """What speaks for a swap, or nothing. `known` are some of the installation's places."""
    if not points or any(abs(point.lon) > 90 for point in points):
        return ""
    mirrored = [Point(lon, lat) for lat, lon in points]

    def at_home(point: Point) -> bool:
        return any(distance_m(*point, *each) < REGION_M for each in known)

    if any(map(at_home, points)):
        return ""
    if _share(at_home, mirrored) >= NEARLY_ALL:
        return "the places lie far from those already imported, and would lie among them"
    if _share(_on_land, points) <= 0.5 and _share(_on_land, mirrored) >= NEARLY_ALL:
        return "the places lie at sea or in Antarctica, and would lie on land"
    return ""


def _share(holds: Callable[[Point], bool], points: Sequence[Point]) -> float:
    return sum(map(holds, points)) / len(points)


def _on_land(point: Point) -> bool:
    """By the map of time zones, in which coastal waters belong to their country."""
    import tzfpy

    return not (tzfpy.get_tz(point.lon, point.lat) or "Etc/").startswith(("Etc/", "Antarctica/"))
