"""The docs are held to the code: their examples run, and what they name exists."""

import os
import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from closeup.settings import Settings
from tests.support.server import Installation

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("models/*/README.md"))]
SETTINGS = msgspec.structs.fields(Settings)


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("docs"), "--demo") as server:
        yield server


def run(command, **environment):
    local = {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
    return subprocess.check_output(command, env=os.environ | local | environment, text=True, timeout=60)


def test_the_loop_in_the_api_page_gets_an_answer_from_the_demo(demo):
    assert "Maxwell Food Centre" in run(["sh", "-ec", example("api.md", "sh")], URL=demo.url)


def test_the_integrators_example_runs(tmp_path):
    with Installation(tmp_path) as server:
        key = server.run("keys", "create", "my-app").stdout.strip()
        assert run([sys.executable, "-c", example("integrating.md", "python")], URL=server.url, KEY=key) == "Yes\n"


def test_the_settings_page_is_the_declaration():
    def row(field):
        shown = field.default not in ("", None) and not isinstance(field.default, Path)
        default = f"`{str(field.default).replace('False', 'false')}`" if shown else ""
        return f"| `{field.encode_name}` | {default} | {field.type.__metadata__[0].description} |"

    table = "\n".join(map(row, SETTINGS))
    assert f"|---|---|---|\n{table}\n" in (ROOT / "docs/settings.md").read_text(), f"the table should be:\n{table}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_path_and_setting_that_a_page_names_exists(page):
    text = page.read_text()
    links = [page.parent / link for link in re.findall(r"\]\((?!https?:)([^)#]+)", text)]
    paths = [
        ROOT / path for path in re.findall(r"`((?:closeup|rust|web|tests|bench|tools|deploy|docs)/[\w./-]*)`", text)
    ]
    assert not [path for path in links + paths if not path.exists()]
    assert set(re.findall(r"CLOSEUP_[A-Z_]+", text)) <= {field.encode_name for field in SETTINGS}


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme]
