"""What goes into a reader, and what comes out of it besides records."""

from importlib import import_module
from typing import NamedTuple

from closeup.domain import Invalid
from closeup.store.places import Record

OPENSTREETMAP = "© OpenStreetMap contributors"
NO_NAME, NO_POSITION, CLOSED = "no name", "no position", "closed, or not yet open"


class Layout(NamedTuple):
    """What the operator says where a file does not."""

    name_column: str | None = None
    lat_column: str | None = None
    lon_column: str | None = None
    category_column: str | None = None
    address_column: str | None = None
    crs: str | None = None
    encoding: str | None = None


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


def need(module: str, purpose: str) -> None:
    """Refuse plainly where an optional reader is not installed."""
    try:
        import_module(module)
    except ImportError:
        raise Invalid(
            f"{purpose} needs the `formats` extra; run `pip install '.[formats]'` in CloseUp's folder."
        ) from None
