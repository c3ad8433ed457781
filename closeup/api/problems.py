"""Errors as `application/problem+json`."""

import math
from http import HTTPStatus

import msgspec
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from closeup.domain import Problem, TryLater

MEDIA_TYPE = "application/problem+json"


class ProblemDetails(Struct, frozen=True):
    title: str
    status: int
    code: str
    detail: str


async def reply_to(_: Request, error: Exception) -> Response:
    headers: dict[str, str] = {}
    if isinstance(error, Problem):
        status, code, detail = error.status, error.code, str(error)
    elif isinstance(error, HTTPException):
        status, code = error.status_code, HTTPStatus(error.status_code).name.lower()
        detail = "No route takes this method and path; /openapi.json lists them all."
        headers |= error.headers or {}
    else:
        status, code, detail = 500, "internal", "The server made a mistake; its log says which."
    if isinstance(error, TryLater):
        headers["retry-after"] = str(math.ceil(error.retry_after_s))
    if status == HTTPStatus.UNAUTHORIZED:
        headers["www-authenticate"] = "Bearer"
    body = msgspec.json.encode(ProblemDetails(HTTPStatus(status).phrase, status, code, detail))
    return Response(body, status, headers, MEDIA_TYPE)
