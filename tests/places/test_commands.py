import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

import pytest
from click.testing import CliRunner

from closeup.cli import main
from tests.support.machine import free_port

WREN = {"type": "node", "id": 1, "lat": 52.2, "lon": -0.1, "tags": {"name": "Wren", "amenity": "cafe"}}
GREEN = {"type": "way", "id": 1, "center": {"lat": 52.21, "lon": -0.1}, "tags": {"name": "Green", "leisure": "park"}}
ASHBY = {"type": "relation", "id": 77, "center": {"lat": 52.2, "lon": -0.1}, "tags": {"admin_level": "8"}}
BOX = "-0.2,52.1,0,52.3"


@pytest.fixture
def overpass():
    """A stand-in that gives its `replies` in turn, each a status or a document, and notes the `queries`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.queries += parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["data"]
            reply = server.replies.pop(0)
            self.send_response(reply if isinstance(reply, int) else 200)
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.queries, server.replies = [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(tmp_path, overpass):
    def run(*words, port=overpass.server_port):
        settings = {"CLOSEUP_DATA": str(tmp_path / "data"), "CLOSEUP_OVERPASS_URL": f"http://127.0.0.1:{port}/"}
        settings |= {"CLOSEUP_DATABASE_URL": "", "no_proxy": "*"}
        return CliRunner().invoke(main, ["places", *map(str, words)], env=settings, catch_exceptions=False)

    return run


def test_an_import_says_what_it_did_and_can_be_listed_and_removed(run, table):
    file = table([("Wren", 1, 2), ("", 1, 2), ("Pier", "", "")])
    assert run("import", file, "--attribution", "© Ashby").stdout.splitlines() == [
        "places.csv: 1 added, 0 updated, 0 unchanged, 2 skipped.",
        "  Skipped 1: no name (line 3)",
        "  Skipped 1: no position (line 4)",
    ]
    assert run("list").stdout.split()[:2] == ["places.csv", "1"]
    assert run("remove", "places.csv").stdout == "places.csv: 1 removed.\n"
    assert run("list").stdout == ""


def test_a_refusal_is_one_line_and_an_error_status(run, table):
    refused = run("import", table([("Wren", 1, 2)]), "--name-column", "title")
    assert (refused.exit_code, len(refused.stderr.splitlines())) == (1, 1)


def test_a_file_that_mirrors_the_places_already_there_waits_for_an_option(run, table):
    run("import", table([("Forum", 41.89, 12.48)], "rome.csv"))
    mirrored = table([("Bar Luna", 12.5, 41.9)])
    assert "far from those already imported" in run("import", mirrored).stderr
    assert "1 added" in run("import", mirrored, "--swap").stdout
    assert "1 unchanged" in run("import", table([("Bar Luna", 41.9, 12.5)])).stdout
    assert "1 added" in run("import", table([("Well", 12.5, 41.9)], "afar.csv"), "--no-swap").stdout


def test_a_box_is_fetched_in_overpasss_order_and_replaces_its_earlier_self(run, overpass):
    overpass.replies += [429, {"elements": [WREN, GREEN]}, {"elements": [WREN]}]
    assert "2 added" in run("fetch", BOX).stdout
    assert "nwr[amenity][name](52.1000000,-0.2000000,52.3000000,0.0000000);" in overpass.queries[0]
    assert "1 unchanged, 1 removed" in run("fetch", BOX).stdout
    assert "© OpenStreetMap contributors" in run("list").stdout


def test_a_town_is_fetched_by_its_name_which_stays_text(run, overpass):
    overpass.replies += [{"elements": [ASHBY]}, {"elements": [WREN]}]
    assert "1 added" in run("fetch", 'Ashby "on" Sea\\').stdout
    assert r'["name"="Ashby \"on\" Sea\\"]' in overpass.queries[0]
    assert "rel(77);map_to_area" in overpass.queries[1]


def test_an_unknown_or_ambiguous_town_is_refused_with_the_choices(run, overpass):
    overpass.replies += [{"elements": []}, {"elements": [ASHBY, ASHBY | {"id": 78}]}]
    assert "no town of this name" in run("fetch", "Ashby").stderr
    assert "relation/78 (level 8, around 52.20,-0.10)" in run("fetch", "Ashby").stderr


@pytest.mark.parametrize(
    "replies", [[{"elements": [WREN], "remark": "runtime error: out of memory"}], [504] * 3, [400], [{"elements": []}]]
)
def test_a_failed_fetch_leaves_the_places_alone(run, overpass, replies):
    overpass.replies += [{"elements": [WREN, GREEN]}, *replies]
    run("fetch", BOX)
    assert run("fetch", BOX).exit_code == 1
    assert run("list").stdout.split()[1] == "2"


def test_an_area_with_nothing_in_it_is_said_to_have_no_places(run, overpass):
    overpass.replies.append({"version": 0.6, "elements": []})
    assert "no usable places" in run("fetch", BOX).stderr


def test_a_server_that_is_away_is_named_as_the_cause(run):
    assert "cannot be reached" in run("fetch", BOX, port=free_port()).stderr
