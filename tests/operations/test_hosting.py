"""The server behind a real Caddy with the shipped Caddyfile, and what an operator watches it with."""

import json
import logging
import os
import shutil
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from closeup.doctor import examine
from closeup.logs import JsonLines
from tests.support.clients import Phone, Stream
from tests.support.machine import eventually, free_port, require
from tests.support.server import ADMIN_TOKEN, Installation
from tests.support.town import CANTEEN

CADDYFILE = Path(__file__).parents[2] / "deploy" / "Caddyfile"
APP = "https://app.example.org"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    settings = {"public_url": f"https://localhost:{free_port()}", "trusted_proxies": "127.0.0.1", "cors_origins": APP}
    with Installation(tmp_path_factory.mktemp("hosted"), **settings) as server:
        server.public_url = settings["public_url"]
        yield server


@pytest.fixture
def authority(server, tmp_path):
    """Caddy, running on loopback, and the file of the certificate authority that it made for itself."""
    require(shutil.which("caddy"), "Caddy is not installed (apt install caddy, or brew install caddy)")
    local = "{\nadmin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n"
    config = CADDYFILE.read_text().replace("{\n", local, 1).replace("closeup.example.org", server.public_url)
    (tmp_path / "Caddyfile").write_text(config.replace("8000", str(server.port)))
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    with subprocess.Popen(["caddy", "run"], cwd=tmp_path, env=os.environ | home, stderr=subprocess.DEVNULL) as caddy:
        try:
            yield eventually(lambda: next(tmp_path.rglob("root.crt"), None))
        finally:
            caddy.kill()


def test_the_api_the_stream_and_the_doctor_work_through_caddy(server, authority):
    def status():
        with suppress(httpx.TransportError, ssl.SSLError):
            trusting = ssl.create_default_context(cafile=authority)
            return httpx.get(f"{server.public_url}/v1/status", verify=trusting, trust_env=False).json()

    assert eventually(status)["push_key"]
    url, trusting = server.public_url.replace("https", "wss"), ssl.create_default_context(cafile=authority)
    with connect(f"{url}/v1/stream", ssl=trusting, proxy=None) as socket:
        stream = Stream(socket, {"token": Phone(server, CANTEEN).token})
        Phone(server).ask("Is the gate open?", CANTEEN)
        assert stream.next("invitation")

    server.environment |= {"SSL_CERT_FILE": str(authority), "NO_PROXY": "localhost", "no_proxy": "localhost"}
    assert "valid certificate" in server.run("doctor").stdout


def test_metrics_need_a_secret_and_count_requests_by_route(server):
    server.http.get("/v1/questions/a-secret-id")
    assert Phone(server).call("GET", "/metrics").status_code == 401
    text = Phone(server, token=ADMIN_TOKEN).call("GET", "/metrics").text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    assert [s.value for s in samples if s.labels == {"route": "GET /v1/questions/{id}", "status": "404"}] == [1]
    assert "a-secret-id" not in text


def test_only_the_named_origins_may_call_from_a_page(server):
    def preflight(origin):
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        return server.http.options("/v1/questions", headers=asking | {"Origin": origin}).is_success

    assert preflight(APP)
    assert not preflight("https://other.example.org")


def test_the_reference_page_lists_every_route_and_loads_nothing(server):
    page = server.http.get("/reference").text
    assert all(path in page for path in server.http.get("/openapi.json").json()["paths"])
    assert "src=" not in page


def test_a_logged_error_keeps_its_stack_and_loses_its_text():
    try:
        float("my secret query")
    except ValueError:
        record = logging.makeLogRecord({"msg": "It failed", "levelname": "ERROR", "exc_info": sys.exc_info()})
    line = JsonLines().format(record)
    assert json.loads(line)["error"] == "ValueError"
    assert __file__ in line
    assert "secret query" not in line


async def test_the_doctor_names_each_fault_and_changes_nothing(tmp_path):
    nobody = f"127.0.0.1:{free_port()}"
    findings = await examine(
        {
            "CLOSEUP_DATA": str(tmp_path / "data"),
            "CLOSEUP_DATABSE": "a slip",
            "CLOSEUP_DATABASE_URL": f"postgresql://closeup@{nobody}/closeup",
            "CLOSEUP_PUBLIC_URL": f"https://{nobody}",
        }
    )
    assert [subject for subject, finding in findings if finding.grade == "FIX"] == ["settings", "database", "HTTPS"]
    assert not any(tmp_path.iterdir())
