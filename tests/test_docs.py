"""The docs are held to the code: their examples run, and what they name exists."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import msgspec
import pytest
from click.testing import CliRunner

from closeup.api import openapi
from closeup.cli import main
from closeup.settings import Settings
from tests.support.clients import Phone
from tests.support.past import write_faq
from tests.support.server import ADMIN_TOKEN, Installation
from tests.support.standins import StandIn

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("models/*/README.md"))]
SETTINGS = msgspec.structs.fields(Settings)
LOOPBACK = {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
CAMPUS_MAP = """<osm version="0.6"><node id="1" version="1" lat="52.2061" lon="0.1231">
<tag k="amenity" v="library"/><tag k="name" v="Mill Library"/></node></osm>"""
# One reply serves both of a fetch's requests: for the town's boundary, and for its places.
DELFT = [
    {"type": "relation", "id": 1, "tags": {"name": "Delft"}},
    {"type": "node", "id": 2, "lat": 52.01, "lon": 4.36, "tags": {"amenity": "cafe", "name": "Sluice Cafe"}},
]

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def commands(text):
    """The words of each `closeup` command in this text, in a block or inline, without the shell around it."""
    found = re.findall(r"(?:^|`|\$\()(?:CLOSEUP_\w+=\S+ )*closeup (?!=)([^`\n)&|<#]+)", text, re.MULTILINE)
    return [shlex.split(command) for command in found]


def carry_out(server, *typed):
    """What these commands print. They run in this process, which saves each a second of imports."""
    settings = {field.encode_name: server.environment.get(field.encode_name) for field in SETTINGS} | LOOPBACK
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(server.folder)
        done = [CliRunner().invoke(main, words, env=settings, catch_exceptions=False) for words in typed]
    assert done
    assert [each.output for each in done if each.exit_code] == []
    return "".join(each.stdout for each in done)


def run(command, **environment):
    return subprocess.check_output(command, env=os.environ | LOOPBACK | environment, text=True, timeout=60)


@pytest.fixture(scope="module")
def outside():
    with StandIn() as outside:
        yield outside


@pytest.fixture(scope="module")
def campus(tmp_path_factory, outside):
    """Set up as its page says, and with a stand-in for every outside service."""
    settings = {"admin_token": "", "rate_limits": "on", "webhook_networks": "127.0.0.1", "web_search": "searxng"}
    folder = tmp_path_factory.mktemp("campus")
    server = Installation(folder, overpass_url=outside.url, web_search_url=outside.url, **settings)
    (folder / "campus.osm").write_text(CAMPUS_MAP)
    (folder / "extra.csv").write_text(examples("docs/campus.md", "csv")[0])
    server.tried = carry_out(server, *commands(examples("docs/campus.md", "sh")[0]))
    server.key = carry_out(server, *commands(examples("docs/integrating.md", "sh")[0])).strip()
    with server:
        yield server


def test_the_loop_in_the_api_page_gets_an_answer_from_the_demo(tmp_path):
    with Installation(tmp_path, *commands(examples("docs/demo.md", "sh")[0])[0][1:]) as demo:
        assert "Maxwell Food Centre" in run(["sh", "-ec", examples("docs/api.md", "sh")[0]], URL=demo.url)
    assert ADMIN_TOKEN not in demo.log.read_text()


def test_the_campus_finds_its_canteen_by_its_nickname_and_its_map_by_name(campus):
    assert "queue at North Canteen" in campus.tried
    assert campus.http.get("/v1/places?q=library").json()["places"][0]["name"] == "Mill Library"


def test_the_server_says_how_to_open_the_console_though_an_earlier_command_made_the_token(campus):
    said = re.search(rf"{campus.url}/console(?:#token=(.+)| .* in (.+))", campus.log.read_text())
    assert Phone(campus, token=said[1] or Path(said[2]).read_text().strip()).get("/v1/admin/stats")


def test_the_readmes_town_is_fetched_beside_a_running_server(campus, outside):
    outside.replies(200, {"elements": DELFT})
    fetch = next(words for words in commands((ROOT / "README.md").read_text()) if words[:2] == ["places", "fetch"])
    assert "1 added" in carry_out(campus, fetch)


def test_the_integrators_example_runs_and_hears_its_webhook(campus):
    program = "\n".join(examples("docs/integrating.md", "python"))
    printed = run([sys.executable, "-c", program], URL=campus.url, KEY=campus.key).splitlines()
    assert printed == re.findall(r"\)  # (.+)", program) == ["Yes", "invitation.created member-2 Is the sauna on?"]


def test_web_results_come_as_their_page_shows(campus, outside):
    shown = json.loads(examples("docs/web-results.md", "json")[0])
    outside.replies(200, {"results": [result | {"content": result["snippet"]} for result in shown["results"]]})
    curl = examples("docs/web-results.md", "sh")[0].splitlines()[-1].replace("http://127.0.0.1:8000", campus.url)
    assert json.loads(run(["sh", "-ec", curl])) == shown


def test_the_fix_on_the_positions_page_is_accepted(campus):
    fix = json.loads(examples("docs/positions.md", "json")[0])
    del fix["time"]  # no date that a page can show is now
    assert Phone(campus).call("POST", "/v1/locations", fix).json() == {"accepted": 1, "dropped": 0}


def test_the_hosting_pages_doctor_and_backup_work_and_the_backup_restores_elsewhere(campus, tmp_path):
    text = (ROOT / "docs/hosting.md").read_text().replace("/var/lib/closeup", str(tmp_path))
    typed = {words[0]: words for words in commands(text)}
    assert "up to date" in carry_out(campus, typed["doctor"], typed["backup"])
    assert "North Canteen" in carry_out(Installation(tmp_path), typed["restore"], ["search", "north canteen busy now"])


def test_the_archives_example_finds_a_past_question(tmp_path):
    write_faq(tmp_path / "faq.csv")
    found = carry_out(Installation(tmp_path), *commands(examples("docs/archive.md", "sh")[0])[:2])
    assert "Where can I park my car cheaply?" in found


def test_the_settings_page_is_the_declaration():
    def row(field):
        shown = field.default not in ("", None) and not isinstance(field.default, Path)
        default = f"`{str(field.default).replace('False', 'false')}`" if shown else ""
        return f"| `{field.encode_name}` | {default} | {field.type.__metadata__[0].description} |"

    table = "\n".join(map(row, SETTINGS))
    assert f"|---|---|---|\n{table}\n" in (ROOT / "docs/settings.md").read_text(), f"the table should be:\n{table}"


@every_page
def test_every_link_path_and_setting_that_a_page_names_exists(page):
    text = page.read_text()
    links = [page.parent / link for link in re.findall(r"(?:\]\(|src(?:set)?=\")(?!https?:)([^)#\"]+)", text)]
    paths = [
        ROOT / path for path in re.findall(r"`((?:closeup|rust|web|tests|bench|tools|deploy|docs)/[\w./-]*)`", text)
    ]
    assert not [path for path in links + paths if not path.exists()]
    assert set(re.findall(r"CLOSEUP_[A-Z_]+", text)) <= {field.encode_name for field in SETTINGS}


@every_page
def test_every_command_and_option_that_a_page_names_exists(page):
    """This covers the examples that are too slow to run here, or that need a network or root."""
    for words in commands(page.read_text()):
        command = main
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.get_command(click.Context(command), name := words.pop(0))
            assert command, f"there is no command {name}"
        known = {"--help", *(name for option in command.params for name in option.opts + option.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known
    targets = re.findall(r"(?:^|`)make (\w+)(?:`| +#|$)", page.read_text(), re.MULTILINE)
    assert set(targets) <= set(re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE))


def test_every_route_that_a_page_names_exists():
    def plain(method, path):
        return method.upper(), re.sub(r"{.*?}", "{}", path)

    paths = json.loads(openapi.document())["paths"]
    named = re.findall(r"`(GET|POST|PUT|DELETE) (/v1/[^`?]+)", "".join(page.read_text() for page in PAGES))
    assert {plain(*route) for route in named} <= {plain(method, path) for path in paths for method in paths[path]}


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme]
