"""Places: importing them from files and OpenStreetMap, and finding them by name, kind and position."""

from closeup.places.catalog import Places
from closeup.places.place import Place

__all__ = ["Place", "Places"]
