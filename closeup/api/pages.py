"""The built pages: read and compressed once, then served from memory under a strict Content-Security-Policy."""

import gzip
import hashlib
import mimetypes
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from closeup.domain import Unavailable
from closeup.settings import PACKAGE, Settings

BUILT_PAGES = PACKAGE / "_pages"
ADDRESSES = {
    "index.html": ["/", "/q/{question_id}"],
    "app.html": ["/app", "/app/{screen:path}", "/at/{place_id:path}"],
    "console.html": ["/console"],
}
# Python's own table, not the machine's: a wrong entry there would stop scripts from running under `nosniff`.
_TYPES = mimetypes.MimeTypes().types_map[True] | {".woff2": "font/woff2", ".md": "text/plain"}


def routes(settings: Settings, folder: Path = BUILT_PAGES) -> list[BaseRoute]:
    if not (folder / "index.html").is_file():
        return [Route(address, _not_built) for addresses in ADDRESSES.values() for address in addresses]
    headers = _security_headers(settings)
    found: list[BaseRoute] = []
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        name = path.relative_to(folder).as_posix()
        # What is in assets/ has its content's hash in its name, so it never changes.
        caching = "public, max-age=31536000, immutable" if name.startswith("assets/") else "no-cache"
        file = _File(path, headers | {"cache-control": caching})
        found += [Route(address, file, methods=["GET"]) for address in ADDRESSES.get(name, [f"/{name}"])]
    return found


class _File:
    def __init__(self, path: Path, headers: dict[str, str]) -> None:
        self._plain = path.read_bytes()
        self._gzipped = gzip.compress(self._plain, mtime=0)
        self._type = _TYPES.get(path.suffix, "application/octet-stream")
        self._etag = f'W/"{hashlib.sha256(self._plain).hexdigest()[:16]}"'
        self._headers = headers | {"etag": self._etag, "vary": "Accept-Encoding"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._reply(Headers(scope=scope))(scope, receive, send)

    def _reply(self, asked: Headers) -> Response:
        if self._etag in asked.get("if-none-match", ""):
            return Response(status_code=304, headers=self._headers)
        if "gzip" in asked.get("accept-encoding", "") and len(self._gzipped) < len(self._plain):
            return Response(self._gzipped, headers=self._headers | {"content-encoding": "gzip"}, media_type=self._type)
        return Response(self._plain, headers=self._headers, media_type=self._type)


def _security_headers(settings: Settings) -> dict[str, str]:
    tiles = urlsplit(settings.tile_url)
    policy = {
        "default-src": "'none'",
        "script-src": "'self'",
        "style-src": "'self'",
        "font-src": "'self'",
        # Leaflet cancels a tile by pointing it at an empty data: image. {s} stands for any subdomain.
        "img-src": f"'self' data: {tiles.scheme}://{tiles.netloc.replace('{s}', '*')}",
        "connect-src": "'self'",
        "manifest-src": "'self'",
        "worker-src": "'self'",
        "base-uri": "'none'",
        "form-action": "'self'",
        "frame-ancestors": "'none'",
    }
    return {
        "content-security-policy": "; ".join(f"{name} {sources}" for name, sources in policy.items()),
        # OpenStreetMap's tile policy requires a Referer; the origin alone keeps the query private.
        "referrer-policy": "strict-origin",
        "x-content-type-options": "nosniff",
        "cross-origin-opener-policy": "same-origin",
        "permissions-policy": "geolocation=(self), camera=(), microphone=()",
    }


async def _not_built(_: Request) -> Response:
    raise Unavailable("The pages are not built: run `make setup`, then start the server again.")
