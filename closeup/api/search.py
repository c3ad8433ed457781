"""Searching, and finding places."""

from typing import Annotated

from msgspec import Meta, Struct

from closeup.api import limits
from closeup.api.endpoints import Operations
from closeup.domain import Box, Point
from closeup.places import Place
from closeup.questions.sites import known_place
from closeup.search import LONGEST_QUERY, SearchResult
from closeup.services import Services

operations = Operations()

Query = Annotated[str, Meta(max_length=LONGEST_QUERY)]
Near = Annotated[str, Meta(description="LAT,LON in degrees.", examples=["1.2803,103.8447"])]
Bounds = Annotated[str, Meta(description="WEST,SOUTH,EAST,NORTH in degrees.", examples=["103.8,1.2,103.9,1.3"])]
Radius = Annotated[float, Meta(gt=0, le=50_000, description="Metres.")]


class SearchQuery(Struct, frozen=True):
    q: Query
    near: Near = ""
    place_id: Annotated[str, Meta(description="Word the question for this place, not for the first found.")] = ""


class PlacesQuery(Struct, frozen=True):
    q: Query
    near: Near = ""
    limit: Annotated[int, Meta(ge=1, le=100)] = 10


class NearbyQuery(Struct, frozen=True):
    near: Near
    radius: Radius = 500
    limit: Annotated[int, Meta(ge=1, le=500)] = 20


class WithinQuery(Struct, frozen=True):
    bbox: Bounds
    limit: Annotated[int, Meta(ge=1, le=500)] = 100


class PlaceList(Struct, frozen=True):
    places: list[Place]


@operations.route("GET", "/v1/search", rate=limits.SEARCHES)
async def search(services: Services, query: SearchQuery, now: float) -> SearchResult:
    """Word a query as a question, with its places and any fresh answers."""
    return await services.search.run(query.q, now, Point.parse(query.near) if query.near else None, query.place_id)


@operations.route("GET", "/v1/places")
async def find_places(services: Services, query: PlacesQuery) -> PlaceList:
    """Find places by name or kind, the best first."""
    near = Point.parse(query.near) if query.near else None
    return PlaceList(await services.places.look_up(query.q, near, query.limit))


@operations.route("GET", "/v1/places/nearby")
async def nearby_places(services: Services, query: NearbyQuery) -> PlaceList:
    """List the places around a point, the nearest first."""
    return PlaceList(services.places.nearby(Point.parse(query.near), query.radius, query.limit))


@operations.route("GET", "/v1/places/within")
async def places_within(services: Services, query: WithinQuery) -> PlaceList:
    """List the prominent places of an area, spread over it, for drawing a map."""
    return PlaceList(services.places.within(Box.parse(query.bbox), query.limit))


@operations.route("GET", "/v1/places/{id:path}")
async def get_place(services: Services, id: str) -> Place:
    """Get one place."""
    return known_place(services.places, id)
