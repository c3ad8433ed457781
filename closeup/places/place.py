"""A place, as the rest of CloseUp and the API see it."""

import msgspec

LARGEST_EXTENT_M = 5000  # a national park is larger, but nobody in it can see its far side


class Place(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Somewhere to ask about. `extent_m` is the radius of its area; `distance` is from the point asked with."""

    id: str
    name: str
    lat: float
    lon: float
    category: str
    address: str
    tags: list[str]
    extent_m: float
    building: str | None = None
    floor: str | None = None
    distance: float | None = None
