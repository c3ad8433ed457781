"""The ASGI application."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute

from closeup.api import openapi, pages, problems
from closeup.api.catalogue import OPERATIONS
from closeup.api.door import Door
from closeup.api.endpoints import Endpoint
from closeup.api.stream import Stream
from closeup.domain import Problem
from closeup.services import Services


def create_app(services: Services, *, demo: bool = False) -> Starlette:
    door = Door(services)
    routes = [
        *(Route(each.path, Endpoint(each, services, door), methods=[each.method]) for each in OPERATIONS),
        WebSocketRoute("/v1/stream", Stream(services, door)),
        Route("/openapi.json", Response(openapi.document(), media_type="application/json"), methods=["GET"]),
        *pages.routes(services.settings),
    ]
    handlers = dict.fromkeys((Problem, HTTPException, Exception), problems.reply_to)
    app = Starlette(routes=routes, exception_handlers=handlers)
    app.state.demo = demo
    return app
