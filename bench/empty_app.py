"""The ceiling of this stack: Starlette reads a JSON body, and answers with a constant."""

import orjson
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route


async def accept(request: Request) -> Response:
    orjson.loads(await request.body())
    return Response(b"{}", media_type="application/json")


app = Starlette(routes=[Route("/v1/locations", accept, methods=["POST"])])
