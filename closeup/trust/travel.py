"""Whether someone can really be where they claim."""

from closeup import geo
from closeup.domain import MINUTE, Site

DOUBTED_S = 30 * MINUTE  # after a jump: longer than most questions stay open
FASTEST_MPS = 100  # a high-speed train
LEEWAY_M = 1000  # more than the error of any position that counts as on site


def has_jumped(position: geo.Position | None, now: float) -> bool:
    return position is not None and position.jumped_at is not None and now - position.jumped_at < DOUBTED_S


def is_reachable(here: Site, before: Site, elapsed_s: float) -> bool:
    """For what a phone's track cannot show: check-ins, and location switched off and on again elsewhere."""
    gap_m = geo.distance_m(here.lat, here.lon, before.lat, before.lon) - here.extent_m - before.extent_m
    return gap_m <= LEEWAY_M + FASTEST_MPS * max(elapsed_s, 0)
