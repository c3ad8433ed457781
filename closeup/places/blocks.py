"""Squares of the map as index terms, so that a text query can prefer or require what is near.

The map is cut into cells at several sizes. A block is two cells by two, and blocks overlap, so that every point is
at least half a cell inside one of them. A place is indexed under all four blocks that hold it, and a query needs one.
"""

import math
from functools import lru_cache

from closeup.domain import METRES_PER_DEGREE

# Cells round the equator, for sides of 600 m, 2.4 km, 10 km, 40 km, 160 km and 1,250 km.
CELLS = (1 << 16, 1 << 14, 1 << 12, 1 << 10, 1 << 8, 1 << 5)
LEVELS = range(len(CELLS))
NARROWEST = 0.34  # of a cell's height, at 70°: two blocks side by side make up for no more


def blocks_holding(lat: float, lon: float) -> str:
    x, y = (lon + 180) / 360, (lat + 90) / 360
    return _blocks_from(0, int(x * CELLS[0]), int(y * CELLS[0]))


def block_around(lat: float, lon: float, level: int) -> str:
    cells = CELLS[level]
    return _block(cells, math.floor((lon + 180) / 360 * cells - 0.5), math.floor((lat + 90) / 360 * cells - 0.5))


def blocks_around(lat: float, lon: float, level: int) -> list[str]:
    """Enough blocks to reach as far east and west as north and south, since cells narrow towards the poles."""
    half_cell = 180 / CELLS[level]
    shift = half_cell * (1 / max(math.cos(math.radians(lat)), NARROWEST) - 1)
    return sorted({block_around(lat, lon + side * shift, level) for side in (-1, 1)})


def reach_m(lat: float, level: int) -> float:
    """The distance from a point within which everything lies in the block around it."""
    half_cell = 180 / CELLS[level]
    return half_cell * METRES_PER_DEGREE * math.cos(math.radians(min(abs(lat) + half_cell, 90)))


@lru_cache(maxsize=1 << 12)
def _blocks_from(level: int, x: int, y: int) -> str:
    """The blocks that hold a cell, and those of the larger cells around it."""
    cells = CELLS[level]
    own = f"{_block(cells, x, y)} {_block(cells, x - 1, y)} {_block(cells, x, y - 1)} {_block(cells, x - 1, y - 1)}"
    if level == LEVELS[-1]:
        return own
    growth = cells // CELLS[level + 1]
    return f"{own} {_blocks_from(level + 1, x // growth, y // growth)}"


def _block(cells: int, x: int, y: int) -> str:
    return str(((y + 2) * cells + x % cells) * 32 + cells.bit_length())
