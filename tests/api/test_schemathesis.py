"""Generated requests against /openapi.json: no server error, and every reply is as the document says."""

import subprocess

import pytest

from tests.support.clients import Phone
from tests.support.server import ADMIN_TOKEN, CLOSEUP, Installation

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A server of its own, since the requests leave rubbish everywhere."""
    with Installation(tmp_path_factory.mktemp("fuzzed")) as server:
        yield server


@pytest.mark.parametrize("side", ["device", "admin"])
def test_replies_keep_to_the_document(server, side, tmp_path):
    # A service key is never used, so no generated address can become a webhook. Erasing would end the token.
    if side == "admin":
        token, chosen = ADMIN_TOKEN, ["--include-path-regex", "^/v1/admin"]
    else:
        token, chosen = Phone(server).token, ["--exclude-path-regex", "^/v1/admin", "--exclude-name", "DELETE /v1/me"]
        # The longest queries do not fit a URL; its twin, POST /v1/related, takes them.
        chosen += ["--exclude-name", "GET /v1/related"]
    options = ["--checks", CHECKS, "--phases", "examples,fuzzing", "--max-examples", "12", "--seed", "1", "--no-color"]
    options += ["--suppress-health-check", "all", "--header", f"Authorization: Bearer {token}"]
    command = [CLOSEUP.with_name("schemathesis"), "run", f"{server.url}/openapi.json", *chosen, *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:] + server.log.read_text()[-3000:]
