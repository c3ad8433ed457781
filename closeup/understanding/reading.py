"""What a query was understood to mean."""

from typing import NamedTuple

PLAIN_NAME = "Marlow Hall"  # any will do whose words could be nothing but a place's name


class Reading(NamedTuple):
    live: bool
    confidence: float
    """The chance that the model gives to `live` being as stated."""
    place_text: str | None = None
    """The stretch of the query that names a place, as typed."""
    here: bool = False
    """The question is about wherever the asker is."""
    template: str | None = None
    alternatives: tuple[str, ...] = ()
    otherwise: "Reading | None" = None
    """With words taken for a name that may only be ordinary ones. It holds if a place has that very name."""
