"""How the built pages are served. No browser is needed."""

import re

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from closeup.api import pages
from closeup.domain import Unavailable
from closeup.settings import Settings


def serving(folder=pages.BUILT_PAGES, **settings):
    return TestClient(Starlette(routes=pages.routes(Settings(**settings), folder)))


@pytest.mark.parametrize("path", ["/", "/q/any", "/app", "/app/settings/zones", "/at/node%2F1", "/console", "/sw.js"])
def test_every_page_runs_only_its_own_scripts_and_is_checked_for_changes(path):
    headers = serving().get(path).raise_for_status().headers
    assert "default-src 'none'; script-src 'self';" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["cache-control"] == "no-cache"
    assert serving().get(path, headers={"if-none-match": headers["etag"]}).status_code == 304


def test_assets_are_kept_for_good_and_compressed_for_those_who_can_read_that():
    client = serving()
    script = re.search(r'src="(/assets/[^"]+)"', client.get("/").text)[1]
    packed, plain = client.get(script), client.get(script, headers={"accept-encoding": "identity"})
    assert (packed.headers["content-encoding"], plain.headers.get("content-encoding")) == ("gzip", None)
    assert packed.content == plain.content
    assert "immutable" in packed.headers["cache-control"]


def test_the_only_other_host_allowed_is_the_operators_tile_server():
    policy = (
        serving(tile_url="https://{s}.tiles.example.org/{z}/{x}/{y}.png").get("/").headers["content-security-policy"]
    )
    assert re.findall(r"https?://[^ ;]+", policy) == ["https://*.tiles.example.org"]


def test_nothing_outside_the_built_pages_is_served():
    assert serving().get("/assets/%2e%2e/%2e%2e/settings.py").status_code == 404


def test_unbuilt_pages_say_how_to_build_them(tmp_path):
    with pytest.raises(Unavailable, match="make setup"):
        serving(tmp_path).get("/")
