"""Where a table's rows are: which columns say so, and whether the positions that they give can be right."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from operator import methodcaller

from closeup.domain import Invalid, Point
from closeup.places.readers import values
from closeup.places.readers.columns import Fields, Sample
from closeup.places.readers.findings import NO_POSITION, Layout, NoPositions
from closeup.places.readers.headings import parts_of
from closeup.places.readers.shapes import Projection, Spot, spot_of, system_of
from closeup.places.readers.swaps import sign_of_swap

MISPLACED_SHARE = 0.1  # of positions: fewer are slips in single rows, more are a fault of the whole file
PROBES = 25  # positions by which a column is judged: enough to outvote a few slips
SWAPPED, OFF_THE_GLOBE = "latitude and longitude swapped", "position not in degrees"

Locator = Callable[[Fields, Projection | None], Spot | None]
Coordinate = Callable[[Fields], object]

_SOUTH_OR_WEST = re.compile(r"[(\[]\W*(?:deg\w* )?([SW])(?:outh|est)?[)\]]", re.IGNORECASE)
_PART = re.compile(r"[\d.,]+|[NSEW]|north|south|east|west", re.IGNORECASE)
_LONGITUDE_FIRST = re.compile("(?:lon|lng).*lat", re.IGNORECASE)


class Positions:
    def __init__(self, sample: Sample, layout: Layout) -> None:
        project, self._on_grid = system_of(layout.crs)
        self._projection = _turned(project) if layout.swap else project
        self._numbers = values.northing_and_easting if self._on_grid else values.lat_and_lon
        self._swap, self._rows = layout.swap, sample.rows
        self._columns = sample.columns("lat")[:1] + sample.columns("lon")[:1]
        lats, lons = ([_coordinate(each, role, sample) for each in sample.columns(role)] for role in ("lat", "lon"))
        pairs: list[Locator] = [partial(self._pair, lat, lon) for lat, lon in zip(lats, lons, strict=False)]
        shapes: list[Locator] = []
        if not (layout.lat_column and layout.lon_column):
            shapes = [partial(_shape, column) for column in sample.columns("geometry")]
            pairs += [partial(self._cell, column) for column in sample.columns("position")]
        # A row with no shape may still have numbers. Exports often have both degrees and a national grid.
        self._locators = [best for kind in (shapes, pairs) if (best := next(filter(self._fits, kind), None))]
        if not self._locators:
            self._locators = self._misfit([*shapes, *pairs], sample, layout)
        if layout.swap is None and not self._on_grid:
            points = [Point(spot.lat, spot.lon) for spot in _probes(map(self.spot, sample.rows))]
            if sign := sign_of_swap(points, layout.known):
                raise Invalid(
                    f"latitude and longitude seem swapped, since {sign} if turned round; "
                    "pass --swap to do so, or --no-swap if they are right."
                )

    def spot(self, fields: Fields) -> Spot | str:
        """Where a row is, or why that cannot be told."""
        for locate in self._locators:
            if spot := locate(fields, self._projection):
                break
        else:
            written = self._columns and all(values.text_of(fields.get(column)) for column in self._columns)
            return "unreadable position" if written else NO_POSITION
        lat, lon, _ = spot
        if abs(lat) <= 90 and abs(lon) <= 180:
            return spot if lat or lon else NO_POSITION
        if lat == lon and not self._on_grid:  # -999 and its like
            return NO_POSITION
        return SWAPPED if abs(lat) <= 180 and abs(lon) <= 90 else OFF_THE_GLOBE

    def refuse_misplaced(self, placed: int, skipped: Counter[str]) -> None:
        tolerated = MISPLACED_SHARE * placed
        if skipped[OFF_THE_GLOBE] > max(tolerated, bool(placed)):
            raise Invalid(
                "the positions are not degrees; if they are projected, name their system with --crs, as in "
                "--crs EPSG:27700, and otherwise their columns with --lat-column and --lon-column."
            )
        if skipped[SWAPPED] > tolerated and self._swap is not False:
            way_out = "leave out --swap" if self._swap else "pass --swap, or --no-swap to skip those rows"
            raise Invalid(f"latitudes beyond 90 show that latitude and longitude are swapped; {way_out}.")

    def _written(self, locate: Locator) -> list[Spot]:
        """Some of the positions, as the file has them."""
        return _probes(spot for fields in self._rows if (spot := locate(fields, None)) and (spot.lat or spot.lon))

    def _fits(self, locate: Locator) -> bool:
        """Whether the numbers are of the size that the coordinate system has."""
        fitting = [(max(abs(lat), abs(lon)) > 180) == self._on_grid for lat, lon, _ in self._written(locate)]
        return sum(fitting) > len(fitting) / 2

    def _misfit(self, locators: list[Locator], sample: Sample, layout: Layout) -> list[Locator]:
        """With no column that fits, the one whose rows will show the fault."""
        filled = [locate for locate in locators if self._written(locate)]
        if filled and self._on_grid and not (layout.lat_column and layout.lon_column):  # a site's own grid is small
            raise Invalid(
                f"the positions look like degrees rather than {str(layout.crs)[:60]}; pass --crs EPSG:4326, "
                "or name the grid's columns with --lat-column and --lon-column."
            )
        if not filled and len(self._columns) < 2:
            raise NoPositions(
                f"no position was found; give the columns headings such as lat and lon, or name two of "
                f"{sample.listed()} with --lat-column and --lon-column."
            )
        return filled[:1] or locators

    def _pair(self, lat: Coordinate, lon: Coordinate, fields: Fields, projection: Projection | None) -> Spot | None:
        return self._point(lat(fields), lon(fields), projection)

    def _cell(self, column: str, fields: Fields, projection: Projection | None) -> Spot | None:
        parts = values.halves(values.text_of(fields.get(column)))
        if _LONGITUDE_FIRST.search(column):
            parts.reverse()
        return self._point(parts[0], parts[1], projection) if parts else None

    def _point(self, first: object, second: object, projection: Projection | None) -> Spot | None:
        if not (numbers := self._numbers(first, second)):
            return None
        y, x = numbers
        return Spot(*projection(x, y)[::-1]) if projection and (x or y) else Spot(y, x)


def _coordinate(column: str, role: str, sample: Sample) -> Coordinate:
    """Its minutes, seconds or hemisphere may have columns of their own, and its hemisphere be in its heading."""
    parts = [each for each in parts_of(column, role, sample.headings) if any(map(_PART.fullmatch, sample.texts(each)))]
    side = _SOUTH_OR_WEST.findall(column)
    if not (parts or side) or any(text[-1].isalpha() for text in sample.texts(column)):
        return methodcaller("get", column)
    return lambda fields: " ".join([*(values.text_of(fields.get(each)) for each in (column, *parts)), *side])


def _shape(column: str, fields: Fields, projection: Projection | None) -> Spot | None:
    return spot_of(fields.get(column), projection)


def _turned(project: Projection | None) -> Projection:
    return lambda x, y: project(y, x) if project else (y, x)


def _probes(found: Iterable[Spot | str]) -> list[Spot]:
    return list(islice((spot for spot in found if isinstance(spot, Spot)), PROBES))
