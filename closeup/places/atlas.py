"""Where the places are: what is nearest a point, and what to draw in a box.

Places are numbered along a space-filling curve, so a run of numbers is a patch of the map. The rtree holds those
runs rather than single places, which builds it in milliseconds; the runs that it returns are then sifted.
"""

import math
from bisect import bisect_right
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rtree.index import Index as Rtree

from closeup import geo
from closeup.domain import METRES_PER_DEGREE, Box, Point

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]

RUN = 64  # places to a leaf: sifting that many costs about as much as one step through the tree
CURVE_BITS = 24  # for each axis: cells of 2 m
FIRST_RADIUS_M = 150  # holds a screenful of places in a town centre
OVERVIEW = 8192  # places, first in showing order, that are tried before the tree, to serve wide boxes
STRAY_PERCENT = 2  # on each side of the bounds: real extracts hold a few places on other continents


def curve(lats: Floats, lons: Floats) -> Rows:
    """Positions along the Z-order curve."""
    scale = ((1 << CURVE_BITS) - 1) / 360
    x, y = ((lons + 180) * scale).astype(np.int64), ((lats + 90) * scale).astype(np.int64)
    along = np.zeros(len(lats), np.int64)
    for bit in range(CURVE_BITS):
        along |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << 2 * bit + 1
    return along


def showing_ranks(lats: Floats, lons: Floats, prominences: Floats) -> Rows:
    """Each place's turn to be drawn: the most prominent of every large cell first, then of every smaller one."""
    by_prominence = np.argsort(-prominences, kind="stable")
    along, depth = curve(lats, lons)[by_prominence], np.full(len(lats), CURVE_BITS)
    for level in range(CURVE_BITS - 2, 0, -1):
        depth[np.unique(along >> 2 * (CURVE_BITS - level), return_index=True)[1]] = level
    return np.argsort(by_prominence[np.argsort(depth, kind="stable")])


def distances_m(lats: Floats, lons: Floats, lat: Floats, lon: Floats) -> Floats:
    """Great-circle distances for whole arrays."""
    half = math.pi / 360
    across = np.cos(lats * (2 * half)) * np.cos(lat * (2 * half)) * np.sin((lons - lon) * half) ** 2
    away: Floats = np.arcsin(np.sqrt(np.minimum(np.sin((lats - lat) * half) ** 2 + across, 1))) * (
        METRES_PER_DEGREE / half
    )
    return away


class Atlas:
    def __init__(self, lats: Floats, lons: Floats, ranks: Rows) -> None:
        self._lats, self._lons, self._ranks = lats, lons, ranks
        self.points = geo.Points(lats.data, lons.data)
        overview = np.flatnonzero(ranks < OVERVIEW)
        self._overview = overview[np.argsort(ranks[overview])]
        starts, corners = np.arange(0, len(lats), RUN), np.column_stack([lons, lats])
        self._tree = Rtree()
        if len(lats):
            leaves = np.arange(len(starts)), np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)
            self._tree = Rtree(leaves, leaf_capacity=16, index_capacity=16, near_minimum_overlap_factor=4)

    def nearest(self, near: Point, radius_m: float, limit: int) -> list[int]:
        tried_m = min(FIRST_RADIUS_M, radius_m)
        while True:
            rows = self.points.nearest(self._about(Box.around(near, tried_m)).tolist(), *near, limit)
            found = rows[: bisect_right(rows, tried_m, key=lambda row: self.points.distance_m(row, *near))]
            if len(found) >= min(limit, len(self._lats)) or tried_m >= radius_m:
                return found
            tried_m = min(tried_m * 3, radius_m)

    def within(self, box: Box, limit: int) -> list[int]:
        rows = self._inside(self._overview, box)
        if len(rows) < limit and len(self._lats) > OVERVIEW:
            rows = self._inside(self._about(box), box)
            rows = rows[np.argsort(self._ranks[rows])]
        return rows[:limit].tolist()  # type: ignore[no-any-return]

    @cached_property
    def bounds(self) -> Box | None:
        if not len(self._lats):
            return None
        # Seen from the far side of the globe, places on both sides of the 180th meridian lie together.
        west, east = min(_bulk(self._lons), _bulk(self._lons % 360), key=lambda ends: round(ends[1] - ends[0], 6))
        south, north = _bulk(self._lats)
        return Box(west - 360 * (west > 180), south, east - 360 * (east > 180), north)

    def _about(self, box: Box) -> Rows:
        """The places of every run that touches a box."""
        runs = {run for part in box.parts() for run in self._tree.intersection(part)}
        rows = (np.array(sorted(runs), np.int64)[:, None] * RUN + np.arange(RUN)).ravel()
        return rows[rows < len(self._lats)]

    def _inside(self, rows: Rows, box: Box) -> Rows:
        lats, lons = self._lats[rows], self._lons[rows]
        both = np.logical_and if box.west <= box.east else np.logical_or
        return rows[both(lons >= box.west, lons <= box.east) & (lats >= box.south) & (lats <= box.north)]


def _bulk(values: Floats) -> tuple[float, float]:
    low, high = np.percentile(
        values[:: len(values) // 20_000 + 1], [STRAY_PERCENT, 100 - STRAY_PERCENT], method="nearest"
    )
    return float(low), float(high)
