"""What is wrong with an installation, and how to put it right."""

import os
import shutil
from collections.abc import Mapping
from contextlib import closing
from difflib import get_close_matches
from typing import Literal, NamedTuple

import httpx
import msgspec

from closeup.api.pages import BUILT_PAGES
from closeup.domain import Problem
from closeup.settings import Settings
from closeup.store import migrate
from closeup.store.database import connect
from closeup.understanding import Understanding

LEAST_FREE_BYTES = 500e6
SHORTEST_ADMIN_TOKEN = 16
HTTPS_WAIT_S = 10


class Finding(NamedTuple):
    grade: Literal["ok", "note", "FIX"]
    text: str


async def examine(environment: Mapping[str, str]) -> list[tuple[str, Finding]]:
    try:
        settings = Settings.read(environment)
    except Problem as problem:
        return [("settings", Finding("FIX", str(problem)))]
    findings = [("settings", _names(environment) or _choices(settings)), ("data folder", _folder(settings))]
    for subject, check in {"database": _database, "bus": _bus, "models": _models, "HTTPS": _https}.items():
        try:
            findings.append((subject, await check(settings)))
        except (Problem, OSError) as problem:
            findings.append((subject, Finding("FIX", str(problem))))
    built = (BUILT_PAGES / "index.html").is_file()
    return [*findings, ("pages", Finding("ok", "built") if built else Finding("FIX", "not built; run `make setup`."))]


def _names(environment: Mapping[str, str]) -> Finding | None:
    known = [field.encode_name for field in msgspec.structs.fields(Settings)]
    for name in environment:
        if name.startswith("CLOSEUP_") and name not in known:
            return Finding("FIX", f"{name} is not a setting; did you mean {get_close_matches(name, known, 1, 0)[0]}?")
    return None


def _choices(settings: Settings) -> Finding:
    if 0 < len(settings.admin_token) < SHORTEST_ADMIN_TOKEN:
        return Finding("FIX", f"CLOSEUP_ADMIN_TOKEN can be guessed; use {SHORTEST_ADMIN_TOKEN} characters or more.")
    if settings.nats_url and not settings.admin_token:
        return Finding("FIX", "each node would make its own admin token; set one CLOSEUP_ADMIN_TOKEN on all.")
    if settings.rate_limits == "off":
        return Finding("note", "CLOSEUP_RATE_LIMITS is off, which is for load tests only.")
    if settings.public_url.startswith("https") and not settings.trusted_proxies:
        return Finding("note", "behind a proxy, everyone shares its rate limits; name it in CLOSEUP_TRUSTED_PROXIES.")
    return Finding("ok", "valid")


def _folder(settings: Settings) -> Finding:
    folder = settings.data.absolute()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        return Finding("FIX", f"{folder} cannot be written to; change its owner, or set CLOSEUP_DATA.")
    if (free := shutil.disk_usage(nearest).free) < LEAST_FREE_BYTES:
        return Finding("FIX", f"{folder} has only {free / 1e6:.0f} MB free; make room.")
    return Finding("ok", f"{folder}, with {free / 1e9:.1f} GB free")


async def _database(settings: Settings) -> Finding:
    if not (settings.database_url or (settings.data / "closeup.db").exists()):
        return Finding("ok", "SQLite, to be made at the first start")
    async with connect(settings) as database:
        current = await database.read(migrate.revision) == migrate.REVISIONS[-1]
    name = "PostgreSQL" if settings.database_url else "SQLite"
    return Finding("ok", f"{name}, up to date" if current else f"{name}, to be migrated at the next start")


async def _bus(settings: Settings) -> Finding:
    if not settings.nats_url:
        return Finding("ok", "one process")
    from closeup.bus.nats import check

    await check(settings.nats_url)
    return Finding("ok", "NATS with JetStream")


async def _models(settings: Settings) -> Finding:
    with closing(Understanding(settings.models)) as understanding:
        reading = await understanding.read("is there a long queue at the post office right now")
    if not reading.live:
        return Finding("FIX", f"those in {settings.models} miss a plain live query; retrain, or unset CLOSEUP_MODELS.")
    return Finding("ok", str(settings.models))


async def _https(settings: Settings) -> Finding:
    if not settings.public_url.startswith("https"):
        return Finding("note", "phones give no location and take no push without it; see docs/hosting.md.")
    try:
        async with httpx.AsyncClient(timeout=HTTPS_WAIT_S) as http:
            (await http.get(f"{settings.public_url.rstrip('/')}/readyz")).raise_for_status()
    except httpx.HTTPStatusError as error:
        return Finding("FIX", f"{error.request.url} gives {error.response.status_code}; start the server behind it.")
    except (httpx.TransportError, httpx.InvalidURL) as error:
        return Finding("FIX", f"{settings.public_url} fails ({error}); check its DNS, proxy and certificate.")
    return Finding("ok", f"{settings.public_url} answers, with a valid certificate")
