"""uvicorn, set up for CloseUp."""

import errno
import gc
import resource
import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from closeup.api import limits
from closeup.domain import Conflict, Invalid
from closeup.settings import Settings

BACKLOG = 4096  # phones reconnect all at once after a restart
DRAIN_S = 10
KEEP_ALIVE_S = 130  # longer than a proxy keeps an idle connection, or it would now and then send into a closing one


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a clash is reported before anything slow starts."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Conflict(f"Port {port} is in use; stop what is using it, or choose another with --port.") from None
        raise Invalid(f"Cannot listen on {host}:{port} ({error.strerror}); check --host and --port.") from None


def local_url(listening: socket.socket) -> str:
    """Where this machine reaches the server."""
    host, port = listening.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


async def serve(app: ASGIApp, settings: Settings, listening: socket.socket) -> None:
    """Until a signal, and then until the requests under way are answered."""
    # Each stream is an open file, and the usual soft limit is 1,024.
    with suppress(ValueError, OSError):
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (2 * settings.most_streams if hard < 0 else hard, hard))
    # What start-up made lives as long as the process, so full collections need not walk through it again.
    gc.collect()
    gc.freeze()
    await uvicorn.Server(configure(app, settings)).serve([listening])


def configure(app: ASGIApp, settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        http="httptools",
        ws="websockets-sansio",
        ws_max_size=limits.STREAM_MESSAGE_BYTES,
        ws_per_message_deflate=False,  # it would cost each socket several times its 25 KB
        lifespan="off",
        # An access log would hold queries, positions and trackers' tokens.
        access_log=False,
        log_config=None,
        log_level="warning",
        server_header=False,
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=settings.trusted_proxies,
        backlog=BACKLOG,
        timeout_keep_alive=KEEP_ALIVE_S,
        timeout_graceful_shutdown=DRAIN_S,
    )
