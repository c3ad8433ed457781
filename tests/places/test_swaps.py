"""Latitude and longitude the wrong way round."""

import json

import pytest

from closeup.domain import Invalid, Point

TOWNS = {
    "Leeds": (53.8, -1.55),
    "Paris": (48.86, 2.35),
    "Nairobi": (-1.29, 36.82),
    "Boston": (42.36, -71.06),
    "Delhi": (28.61, 77.21),
    "Sydney": (-33.87, 151.21),
}


def table_at(lat, lon):
    return f"name,lat,lon\nHall,{lat},{lon}"


@pytest.mark.parametrize("town", TOWNS)
def test_a_swap_is_refused_until_it_is_turned_round(read, town):
    lat, lon = TOWNS[town]
    with pytest.raises(Invalid, match=r"swapped.*--swap"):
        read(table_at(lon, lat))
    assert read(table_at(lon, lat), swap=True) == read(table_at(lat, lon))


def test_places_that_really_lie_at_sea_can_be_imported(read):
    rig = table_at(2.35, 48.86)
    with pytest.raises(Invalid, match=r"at sea.*--no-swap"):
        read(rig)
    assert read(rig, swap=False)[0].lat == read(rig, known=(Point(2.4, 48.8),))[0].lat == 2.35


def test_a_turned_shape_is_measured_where_it_belongs(read):
    def green(corners):
        geometry = {"type": "Polygon", "coordinates": [corners]}
        return json.dumps({"type": "Feature", "properties": {"name": "Green"}, "geometry": geometry})

    corners = [(-1.55, 53.8), (-1.54, 53.8), (-1.54, 53.81)]
    assert read(green([corner[::-1] for corner in corners]), swap=True) == read(green(corners))
