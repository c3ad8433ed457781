"""Meilisearch on loopback, holding the same places."""

import shutil
import subprocess
from contextlib import contextmanager, suppress
from urllib.parse import urlencode

import httpx

from tests.support.machine import eventually, free_port, require

# The order of rules that put the most name variants first, of seven that were tried.
SETTINGS = {
    "searchableAttributes": ["name", "address"],
    "sortableAttributes": ["_geo"],
    "rankingRules": ["words", "typo", "attribute", "proximity", "sort", "exactness"],
}


def search_path(query, near, limit):
    nearest = {"sort": "_geoPoint({:.6f},{:.6f}):asc".format(*near)} if near else {}
    return f"/indexes/places/search?{urlencode({'q': query, 'limit': limit} | nearest)}"


@contextmanager
def meilisearch(folder, places):
    """Yields an HTTP client. `places` are dicts with a name, lat, lon, category and address."""
    program = shutil.which("meilisearch")
    require(program, "meilisearch is not on the PATH (conda-forge has it)")
    address = f"127.0.0.1:{free_port()}"
    command = [program, "--http-addr", address, "--no-analytics", "--log-level", "ERROR"]
    documents = [
        {"id": number, "_geo": {"lat": float(place["lat"]), "lng": float(place["lon"])}}
        | {key: place.get(key, "") for key in ("name", "category", "address")}
        for number, place in enumerate(places)
    ]

    def status(path):
        with suppress(httpx.TransportError):
            return http.get(path).json()["status"]

    with (
        subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process,
        httpx.Client(base_url=f"http://{address}", timeout=60, trust_env=False) as http,
    ):
        try:
            eventually(lambda: status("/health"))
            http.patch("/indexes/places/settings", json=SETTINGS).raise_for_status()
            task = http.post("/indexes/places/documents?primaryKey=id", json=documents).json()["taskUid"]
            eventually(lambda: status(f"/tasks/{task}") == "succeeded", 300)
            yield http
        finally:
            process.kill()
