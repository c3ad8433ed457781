"""From a geometry, in any coordinate system, to a point that lies in it and the radius of its area."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape

from closeup.domain import METRES_PER_DEGREE, Invalid
from closeup.places.place import LARGEST_EXTENT_M
from closeup.places.readers.findings import need

WGS84 = frozenset({"EPSG:4326", "4326", "OGC:CRS84", "URN:OGC:DEF:CRS:OGC:1.3:CRS84", "URN:OGC:DEF:CRS:EPSG::4326"})

Projection = Callable[[Any, Any], tuple[Any, Any]]  # x and y to longitude and latitude, singly or as arrays


class Spot(NamedTuple):
    lat: float
    lon: float
    extent_m: float = 0.0


def system_of(crs: str | None) -> tuple[Projection | None, bool]:
    """The way from a coordinate system to WGS 84, and whether it is a grid rather than degrees."""
    if not crs or crs.upper() in WGS84:
        return None, False
    need("pyproj", "Converting coordinates")
    from pyproj import CRS, Transformer
    from pyproj.exceptions import ProjError

    try:
        return Transformer.from_crs(system := CRS(crs), "EPSG:4326", always_xy=True).transform, system.is_projected
    except ProjError:
        raise Invalid(f"the coordinate system {crs[:60]!r} is unknown; give --crs a code such as EPSG:27700.") from None


def spot_of(geometry: object, projection: Projection | None = None) -> Spot | None:
    """Takes GeoJSON, WKB, WKT or a Shapely geometry. None where it is empty or broken."""
    try:
        if isinstance(geometry, dict) and geometry.get("type") == "Point":  # a tenth of the time of the general way
            return _point(*map(float, geometry["coordinates"][:2]), projection=projection)
        figure = _figure(geometry)
        if figure is None or figure.is_empty:
            return None
        if isinstance(figure, shapely.Point):
            return _point(*shapely.get_coordinates(figure)[0].tolist(), projection=projection)
        if projection:
            figure = shapely.transform(figure, projection, interleaved=False)
        return _area(figure) if np.isfinite(shapely.get_coordinates(figure)).all() else None
    except (ShapelyError, ValueError, TypeError, LookupError, AttributeError, OverflowError, NotImplementedError):
        return None


def _figure(geometry: object) -> Any:
    if isinstance(geometry, dict):
        return shape(geometry)
    if isinstance(geometry, str) and geometry.startswith("{"):
        return shapely.from_geojson(geometry)
    if isinstance(geometry, str) and "(" in geometry:
        return shapely.from_wkt(geometry.rpartition(";")[2])  # PostGIS puts SRID=4326; in front
    return shapely.from_wkb(geometry) if isinstance(geometry, bytes | str) else geometry


def _point(x: float, y: float, *, projection: Projection | None) -> Spot:
    lon, lat = projection(x, y) if projection else (x, y)
    return Spot(lat, lon)


def _area(figure: Any) -> Spot:
    west, south, east, north = figure.bounds
    if not (west >= -180 and east <= 180 and south >= -90 and north <= 90):
        return Spot(max(south, north, key=abs), max(west, east, key=abs))  # for the caller to refuse
    if east - west > 180:  # it straddles the 180th meridian
        figure = shapely.transform(figure, lambda x, y: (x % 360, y), interleaved=False)
        west, south, east, north = figure.bounds
    if not figure.is_valid:
        figure = shapely.make_valid(figure)
    centre, narrowing = figure.centroid, math.cos(math.radians((south + north) / 2))
    if figure.area:
        radius = math.sqrt(figure.area * narrowing / math.pi)
        centre = centre if figure.contains(centre) else figure.representative_point()
    else:
        radius = math.hypot((east - west) * narrowing, north - south) / 2
        if figure.length:
            centre = shapely.get_point(shapely.shortest_line(figure, centre), 0)
    return Spot(
        centre.y, centre.x - 360 * (centre.x > 180), round(min(radius * METRES_PER_DEGREE, LARGEST_EXTENT_M), 1)
    )
