"""The ASGI application."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute

from closeup.api import openapi, pages, problems, reference
from closeup.api.catalogue import BUSIEST_FIRST
from closeup.api.door import Door
from closeup.api.endpoints import Endpoint, Operation
from closeup.api.metrics import Meters
from closeup.api.stream import Stream
from closeup.domain import Problem
from closeup.services import Services
from closeup.settings import entries


def create_app(services: Services, *, demo: bool = False) -> Starlette:
    door, meters, document = Door(services), Meters(), openapi.document()

    def route(operation: Operation) -> Route:
        meter = meters[f"{operation.method} {operation.path}"]
        return Route(operation.path, Endpoint(operation, services, door, meter.count), methods=[operation.method])

    app = Starlette(
        routes=[
            *map(route, BUSIEST_FIRST),
            WebSocketRoute("/v1/stream", Stream(services, door)),
            Route("/openapi.json", Response(document, media_type="application/json"), methods=["GET"]),
            Route("/reference", reference.page(document), methods=["GET"]),
            *pages.routes(services.settings),
        ],
        middleware=_cors(services.settings.cors_origins),
        exception_handlers=dict.fromkeys((Problem, HTTPException, Exception), problems.reply_to),
    )
    app.state.demo, app.state.meters = demo, meters
    return app


def _cors(origins: str) -> list[Middleware]:
    allowed = [origin.rstrip("/") for origin in entries(origins)]
    cors = Middleware(CORSMiddleware, allowed, allow_methods=["*"], allow_headers=["*"], expose_headers=["Retry-After"])
    return [cors] if allowed else []
