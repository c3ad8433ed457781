"""What goes into a reader, and what comes out of it besides records."""

from importlib import import_module
from typing import NamedTuple

from closeup.domain import Invalid, Point
from closeup.store.places import Record

OPENSTREETMAP = "© OpenStreetMap contributors"
NO_NAME, NO_POSITION, CLOSED = "no name", "no position", "closed, or not yet open"


class Layout(NamedTuple):
    """What the operator and the installation say where a file does not."""

    name_column: str | None = None
    lat_column: str | None = None
    lon_column: str | None = None
    category_column: str | None = None
    address_column: str | None = None
    crs: str | None = None
    encoding: str | None = None
    swap: bool | None = None  # whether latitude and longitude are swapped; None refuses a file where they seem so
    known: tuple[Point, ...] = ()  # some of the places imported before


class Skipped(NamedTuple):
    reason: str
    where: str
    record: Record | None = None  # of a place that has closed, so that an earlier import of it can be dropped


class Credit(NamedTuple):
    """The attribution that the file's licence asks for."""

    text: str


class Remark(NamedTuple):
    """A choice made in reading, which the operator may want to overrule."""

    text: str


Finding = Record | Skipped | Credit | Remark


class NoPositions(Invalid):
    """A table has no columns of positions. In a workbook, that only leaves its sheet out."""


def need(module: str, purpose: str) -> None:
    """Refuse plainly where an optional reader is not installed."""
    try:
        import_module(module)
    except ImportError:
        raise Invalid(
            f"{purpose} needs the `formats` extra; run `pip install '.[formats]'` in CloseUp's folder."
        ) from None
