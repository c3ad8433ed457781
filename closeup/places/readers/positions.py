"""Where a table's rows are: which columns say so, and whether the positions that they give can be right."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from closeup.domain import Invalid, Point
from closeup.places.readers import values
from closeup.places.readers.columns import Fields, Sample
from closeup.places.readers.findings import NO_POSITION, Layout, NoPositions
from closeup.places.readers.shapes import Projection, Spot, spot_of, system_of
from closeup.places.readers.swaps import sign_of_swap

MISPLACED_SHARE = 0.1  # of positions: fewer are slips in single rows, more are a fault of the whole file
PROBES = 25  # rows, spread over the sample, by which a column of positions is judged
SWAPPED, OFF_THE_GLOBE = "latitude and longitude swapped", "position not in degrees"

Locator = Callable[[Fields, Projection | None], Spot | None]


class Positions:
    def __init__(self, sample: Sample, layout: Layout) -> None:
        project, self._on_grid = system_of(layout.crs)
        self._projection = _turned(project) if layout.swap else project
        self._number = values.projected if self._on_grid else values.degrees
        self._swap, self._rows = layout.swap, sample.rows
        self._columns = sample.columns("lat")[:1] + sample.columns("lon")[:1]
        pairs = [partial(self._pair, *pair) for pair in zip(sample.columns("lat"), sample.columns("lon"), strict=False)]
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
                    f"latitude and longitude seem swapped, since {sign} the other way round; "
                    "pass --swap to turn them round, or --no-swap if they are right."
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
        if filled and self._on_grid:
            raise Invalid(f"the positions are degrees, which {str(layout.crs)[:60]} has not; pass --crs EPSG:4326.")
        if not filled and len(self._columns) < 2:
            raise NoPositions(
                f"no position was found; give the columns headings such as lat and lon, or name two of "
                f"{sample.listed()} with --lat-column and --lon-column."
            )
        return filled[:1] or [partial(self._pair, *self._columns)]

    def _pair(self, lat: str, lon: str, fields: Fields, projection: Projection | None) -> Spot | None:
        return self._point(fields.get(lat), fields.get(lon), projection)

    def _cell(self, column: str, fields: Fields, projection: Projection | None) -> Spot | None:
        parts = values.halves(values.text_of(fields.get(column)))
        return self._point(parts[0], parts[1], projection) if parts else None

    def _point(self, first: object, second: object, projection: Projection | None) -> Spot | None:
        if (y := self._number(first)) is None or (x := self._number(second)) is None:
            return None
        if values.is_latitude(second):
            x, y = y, x
        return Spot(*projection(x, y)[::-1]) if projection and (x or y) else Spot(y, x)


def _shape(column: str, fields: Fields, projection: Projection | None) -> Spot | None:
    return spot_of(fields.get(column), projection)


def _turned(project: Projection | None) -> Projection:
    return lambda x, y: project(y, x) if project else (y, x)


def _probes(found: Iterable[Spot | str]) -> list[Spot]:
    spots = [spot for spot in found if isinstance(spot, Spot)]
    return spots[:: len(spots) // PROBES + 1]
