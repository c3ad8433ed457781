import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.domain import Box, Point
from closeup.geo import distance_m, moved
from closeup.places import atlas, blocks

lats = st.floats(-90, 90) | st.sampled_from([-90, 0, 90])
lons = st.floats(-180, 180) | st.sampled_from([-180, 0, 180])
points = st.builds(Point, lats, lons)


def atlas_of(places, prominences=None):
    places = np.array(places, float).reshape(-1, 2)
    ranks = atlas.showing_ranks(*places.T, np.zeros(len(places)) if prominences is None else prominences)
    return atlas.Atlas(*places.T, ranks)


@given(points, st.integers(0, 200), st.sampled_from([50, 3000, 50_000]), st.integers(1, 30))
def test_nearest_equals_a_full_scan(near, count, radius_m, limit):
    chance = np.random.default_rng(count)
    places = [moved(*near, chance.uniform(0, 2 * radius_m), chance.uniform(0, 6.28)) for _ in range(count)]
    away = [distance_m(*place, *near) for place in places]
    found = [away[row] for row in atlas_of(places).nearest(near, radius_m, limit)]
    assert found == pytest.approx(sorted(each for each in away if each <= radius_m)[:limit], abs=0.01)


WORLD = np.random.default_rng(1).uniform([-90, -180], [90, 180], (atlas.OVERVIEW + 2000, 2)).tolist()
WORLD_ATLAS = atlas_of(WORLD)


@given(lats, lons, st.floats(0, 20), st.floats(0, 20))
def test_within_equals_a_full_scan(south, west, height, width):
    box = Box(west, south, (west + width + 180) % 360 - 180, min(south + height, 90))
    found = WORLD_ATLAS.within(box, len(WORLD))
    assert sorted(found) == [row for row, place in enumerate(WORLD) if box.holds(*place)]


def test_a_map_gets_the_most_prominent_place_of_each_part():
    crowd = [(10 + step / 1e4, 10) for step in range(50)]
    prominences = np.array([0.5] * 49 + [0.9, 0.1])
    assert atlas_of([*crowd, (10.5, 10.5)], prominences).within(Box(9, 9, 11, 11), 2) == [49, 50]


def test_bounds_leave_out_strays_and_may_span_the_180th_meridian():
    islands = [(-17, 179.5), (-16, -179.5)] * 50
    assert atlas_of([*islands, (40, 3)]).bounds == Box(179.5, -17, -179.5, -16)
    assert atlas_of([]).bounds is None


@given(points, st.sampled_from(blocks.LEVELS), st.floats(0, 0.999), st.floats(0, 6.28))
def test_whatever_is_within_reach_lies_in_the_block_around(near, level, share, bearing):
    place = moved(*near, share * blocks.reach_m(near.lat, level), bearing)
    if blocks.reach_m(near.lat, level) > 1:
        assert blocks.block_around(*near, level) in blocks.blocks_holding(*place).split()
