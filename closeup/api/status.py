"""What an installation is, and whether it is well."""

from importlib.metadata import version
from itertools import cycle

from msgspec import Struct
from sqlalchemy import select

from closeup.api.endpoints import Call, Operations
from closeup.services import Services

operations = Operations()

VERSION = version("closeup")
EXAMPLES = ("{} crowded now", "how long is the queue at {}", "is {} open now", "is it raining at {}")


class Tiles(Struct, frozen=True):
    url: str
    attribution: str
    always: bool


class Status(Struct, frozen=True):
    version: str
    places: int
    demo: bool
    bounds: tuple[float, float, float, float] | None
    attributions: list[str]
    examples: list[str]
    tiles: Tiles
    public_url: str
    push_key: str
    web_search: bool


class Health(Struct, frozen=True):
    ok: bool


@operations.route("GET", "/v1/status")
async def status(services: Services, call: Call) -> Status:
    """Describe this installation."""
    settings, places = services.settings, services.places
    names = list(dict.fromkeys(place.name.lower() for place in places.prominent(5 * len(EXAMPLES))))[: len(EXAMPLES)]
    return Status(
        version=VERSION,
        places=places.count,
        demo=call.scope["app"].state.demo,
        bounds=places.bounds,
        attributions=places.attributions,
        examples=[example.format(name) for name, example in zip(names, cycle(EXAMPLES))],
        tiles=Tiles(settings.tile_url, settings.tile_attribution, settings.tiles_always),
        public_url=settings.public_url.rstrip("/"),
        push_key=await services.courier.push_key(),
        web_search=settings.web_search != "off",
    )


@operations.route("GET", "/healthz")
async def alive() -> Health:
    """200 while the process runs."""
    return Health(True)


@operations.route("GET", "/readyz")
async def ready(services: Services) -> Health:
    """200 while every route can serve, and 503 while the database is away."""
    await services.database.read(lambda connection: connection.scalar(select(1)))
    return Health(True)
