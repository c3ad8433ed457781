"""The OpenAPI document, from the handlers' own types. `python -m closeup.api.openapi` prints it."""

import inspect
import re
import sys
from http import HTTPStatus
from typing import Any, get_args, get_origin

import msgspec
import orjson
from starlette.responses import Response

from closeup.api import problems
from closeup.api.catalogue import OPERATIONS
from closeup.api.endpoints import Operation, Saved
from closeup.api.status import VERSION
from closeup.api.stream import Hello
from closeup.questions.feeds import Message

Json = dict[str, Any]


class _Schemas:
    """Hands out schemas that are filled in at the end, when every type is known and can be named once."""

    def __init__(self) -> None:
        self._wanted: list[tuple[Any, Json]] = []

    def of(self, kind: Any) -> Json:
        self._wanted.append((kind, {}))
        return self._wanted[-1][1]

    def fill(self) -> Json:
        kinds = [kind for kind, _ in self._wanted]
        schemas, components = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
        for (_, blank), schema in zip(self._wanted, schemas, strict=True):
            blank.update(schema)
        return components


def document() -> bytes:
    schemas = _Schemas()
    paths: dict[str, Json] = {}
    for operation in OPERATIONS:
        path = operation.path.replace(":path}", "}")
        paths.setdefault(path, {})[operation.method.lower()] = _describe(operation, schemas)
    for message in (Hello, *Message.__subclasses__()):
        schemas.of(message)
    security = {
        "token": {"type": "http", "scheme": "bearer", "description": "A device's token, or a service key."},
        "admin": {"type": "http", "scheme": "bearer", "description": "The admin token."},
    }
    return orjson.dumps(
        {
            "openapi": "3.1.0",
            "info": {"title": "CloseUp", "version": VERSION},
            "paths": paths,
            "components": {"schemas": schemas.fill(), "securitySchemes": security},
        }
    )


def _describe(operation: Operation, schemas: _Schemas) -> Json:
    types, handler = operation.types, operation.handler
    described: Json = {
        "operationId": handler.__name__,
        "summary": inspect.getdoc(handler),
        "tags": [handler.__module__.rpartition(".")[2]],
        "parameters": _parameters(operation, schemas),
        "responses": _responses(operation, schemas),
    }
    if body := types.get("body") or operation.takes:
        described["requestBody"] = {"required": True, "content": {"application/json": {"schema": schemas.of(body)}}}
    if operation.access != "open":
        described["security"] = [{"admin" if operation.access == "admin" else "token": []}]
    return described


def _parameters(operation: Operation, schemas: _Schemas) -> list[Json]:
    text = {"type": "string"}
    found = [
        {"name": name, "in": "path", "required": True, "schema": text} for name in re.findall(r"{(\w+)", operation.path)
    ]
    if query := operation.types.get("query"):
        found += [
            {"name": field.encode_name, "in": "query", "required": field.required, "schema": schemas.of(field.type)}
            for field in msgspec.structs.fields(query)
        ]
    if operation.access == "device":
        about = "With a service key, your own id for the user for whom you act."
        found.append({"name": "CloseUp-Device", "in": "header", "description": about, "schema": text})
    if operation.can_be_retried:
        about = "A repeat with the same value within a day gets the first reply again, and changes nothing."
        found.append({"name": "Idempotency-Key", "in": "header", "description": about, "schema": text})
    return found


def _responses(operation: Operation, schemas: _Schemas) -> Json:
    reply, statuses = operation.types["return"], [operation.status]
    if get_origin(reply) is Saved:
        reply, statuses = get_args(reply)[0], [201, 200]
    responses: Json = {str(status): {"description": HTTPStatus(status).phrase} for status in statuses}
    if reply not in (type(None), Response):
        for response in responses.values():
            response["content"] = {"application/json": {"schema": schemas.of(reply)}}
    problem = {problems.MEDIA_TYPE: {"schema": schemas.of(problems.ProblemDetails)}}
    return responses | {"default": {"description": "A problem, whose `detail` says what to do.", "content": problem}}


if __name__ == "__main__":
    sys.stdout.buffer.write(document())
