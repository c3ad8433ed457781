"""From a typed function to an ASGI endpoint. The same declaration gives the OpenAPI document.

A handler names what it needs, and is given it:

    services    the running services
    now         the time of the request
    call        the request itself, for headers and raw bodies
    device      the calling device's id; the route then needs a token
    key         the calling service key; the route then needs one, with the `scope` that it declares
    query       the query string, as the struct that it is annotated with
    body        the JSON body, likewise
    any other   the path parameter of that name

It returns a struct, None, a `Saved`, or a Starlette response. Its docstring describes the route.
"""

import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints
from urllib.parse import parse_qsl

import msgspec
from starlette.responses import Response
from starlette.types import Receive, Send
from starlette.types import Scope as AsgiScope

from closeup.api import limits
from closeup.api.door import Access, Door
from closeup.api.limits import Rate
from closeup.devices.retries import Attempt
from closeup.domain import Invalid, Problem, Scope, TooLarge
from closeup.services import Services

T = TypeVar("T")
Handler = Callable[..., Awaitable[Any]]
H = TypeVar("H", bound=Handler)

_HEADERS = [(b"content-type", b"application/json"), (b"cache-control", b"no-store")]
_encode = msgspec.json.Encoder().encode


class Saved(NamedTuple, Generic[T]):
    """A reply that is 201 where something new was made, and 200 where it was there already."""

    value: T
    is_new: bool


class Call:
    """One request. Starlette's own `Request` would cost a fix a fifth of its time."""

    __slots__ = ("_headers", "_receive", "door", "scope")

    def __init__(self, scope: AsgiScope, receive: Receive, door: Door) -> None:
        self.scope, self._receive, self.door = scope, receive, door
        self._headers: dict[bytes, bytes] = dict(scope["headers"])

    def header(self, name: bytes) -> str:
        return self._headers.get(name, b"").decode(errors="replace")

    @property
    def bearer(self) -> str:
        scheme, _, secret = self.header(b"authorization").partition(" ")
        return secret.strip() if scheme.lower() == "bearer" else ""

    @property
    def address(self) -> str:
        return limits.network_of(self.scope["client"])

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.scope["query_string"].decode(errors="replace"), keep_blank_values=True))

    async def body(self, most_bytes: int = limits.BODY_BYTES) -> bytes:
        chunks, size, declared = [], 0, int(self._headers.get(b"content-length", 0))
        while max(size, declared) <= most_bytes:
            message = await self._receive()
            if message["type"] != "http.request":
                raise Invalid("The connection closed before the body was complete.")
            chunks.append(chunk := message.get("body", b""))
            size += len(chunk)
            if not message.get("more_body") and size <= most_bytes:
                return b"".join(chunks)
        raise TooLarge(f"The body is over this route's limit of {most_bytes:,} bytes; send less at a time.")


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    handler: Handler
    status: int
    access: Access
    rate: Rate
    scope: Scope | None
    takes: Any  # the body's type for the document, where the handler reads the body itself

    @property
    def can_be_retried(self) -> bool:
        """Whether it takes an Idempotency-Key. A repeated fix counts once anyway, and a spare device is harmless."""
        return self.method == "POST" and self.access == "device"

    @property
    def types(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)


class Operations(list[Operation]):
    def route(
        self,
        method: str,
        path: str,
        *,
        status: int = 200,
        access: Access | None = None,
        rate: Rate | None = None,
        scope: Scope | None = None,
        takes: Any = None,
    ) -> Callable[[H], H]:
        """With `access="caller"`, the handler takes the token and spends its rate itself, through `call.door`."""

        def declare(handler: H) -> H:
            needs = access or ("key" if scope else "device" if "device" in handler.__annotations__ else "open")
            usual_rate = limits.CALLS if needs == "device" else limits.READS
            code = 204 if handler.__annotations__["return"] is None else status
            self.append(Operation(method, path, handler, code, needs, rate or usual_rate, scope, takes))
            return handler

        return declare


class Endpoint:
    def __init__(
        self, operation: Operation, services: Services, door: Door, count: Callable[[int, float], None]
    ) -> None:
        self._operation, self._services, self._door, self._count = operation, services, door, count
        types = operation.types
        self._wanted = [name for name in types if name != "return"]
        self._query_type, self._body_type = types.get("query"), types.get("body")
        self._can_be_retried = operation.can_be_retried

    async def __call__(self, scope: AsgiScope, receive: Receive, send: Send) -> None:
        began, status = time.perf_counter(), 500
        try:
            status = await self._serve(scope, receive, send)
        except Problem as problem:
            status = problem.status
            raise
        finally:
            self._count(status, time.perf_counter() - began)

    async def _serve(self, scope: AsgiScope, receive: Receive, send: Send) -> int:
        call = Call(scope, receive, self._door)
        given = {"services": self._services, "call": call, **scope["path_params"]}
        await self._admit(call, given)
        if self._query_type:
            given["query"] = parse_query(call.query, self._query_type)
        body = await call.body() if self._body_type else b""
        if self._body_type:
            given["body"] = parse_json(body, self._body_type)

        if self._can_be_retried and (key := call.header(b"idempotency-key")):
            attempt = Attempt(given["device"], key, scope["raw_path"] + b" " + body)
            status, content = await self._services.retries.once(attempt, lambda: self._run(given))
        else:
            reply = await self._handle(given)
            if isinstance(reply, Response):
                await reply(scope, receive, send)
                return reply.status_code
            status, content = self._shape(reply)
        headers = [*_HEADERS, (b"content-length", b"%d" % len(content))] if content else []
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": content})
        return status

    async def _admit(self, call: Call, given: dict[str, Any]) -> None:
        operation, door = self._operation, self._door
        if operation.access == "device":
            given["device"] = await door.device(
                call.bearer, call.header(b"closeup-device"), call.address, operation.rate, operation.scope
            )
        elif operation.access == "open":
            await door.visitor(call.bearer, call.address, operation.rate, operation.path)
        elif operation.access == "admin":
            door.admin(call.bearer, call.address)
        elif operation.scope:
            given["key"] = await door.key(call.bearer, call.address, operation.scope)
        if "\0" in call.scope["path"]:
            raise Invalid("The path holds a NUL character, which no id does.")

    def _handle(self, given: dict[str, Any]) -> Awaitable[Any]:
        given["now"] = time.time()
        return self._operation.handler(*[given[name] for name in self._wanted])

    def _shape(self, reply: Any) -> tuple[int, bytes]:
        if isinstance(reply, Saved):
            return 201 if reply.is_new else 200, _encode(reply.value)
        return self._operation.status, b"" if reply is None else _encode(reply)

    async def _run(self, given: dict[str, Any]) -> tuple[int, bytes]:
        return self._shape(await self._handle(given))


def parse_query(given: dict[str, str], kind: type[T]) -> T:
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Invalid(_explain(error, "The query string")) from None


def parse_json(body: bytes | str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.ValidationError as error:
        raise Invalid(_explain(error, "The body")) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Invalid(f"The body is not JSON in UTF-8 ({str(error)[:100]}); correct it and send it again.") from None


def _explain(error: msgspec.ValidationError, whole: str) -> str:
    fault, _, field = str(error).partition(" - at `$")
    fault = re.sub(r"`(\w+) \| null`", r"`\1`", fault[0].lower() + fault[1:200])
    return f"{field.strip('.`') or whole} is not valid: {fault}."
