import socket
import ssl
from contextlib import suppress
from datetime import UTC, datetime
from ipaddress import ip_address, ip_network

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.api.phone import certificate_for
from closeup.delivery.post import Guard, Letter, Post, is_public, parse_url, retry_after_s
from closeup.delivery.webhooks import Webhooks
from closeup.domain import Invalid
from closeup.settings import Settings
from tests.support.standins import StandIn

INTERNAL = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 168.63.129.16 169.254.1.1 172.16.0.1 192.0.0.192 192.168.1.1
    198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2001::1
    2002:a00:1::1 fd00::1 fe80::1 fec0::1 ff0e::1"""


def test_no_kind_of_internal_address_counts_as_public():
    assert [text for text in INTERNAL.split() if is_public(ip_address(text))] == []
    assert all(is_public(ip_address(text)) for text in ("44.1.2.3", "2a00:1::1", "64:ff9b::44.1.2.3"))


def test_a_guard_admits_the_operators_networks_and_the_public_only_if_told_to():
    tried = [ip_address(text) for text in ("10.1.2.3", "10.2.0.1", "44.1.2.3", "::1")]
    allowed = [ip_network("10.1.0.0/16")]
    assert list(map(Guard(allowed, public=True).admits, tried)) == [True, False, True, False]
    assert list(map(Guard(allowed, public=False).admits, tried)) == [True, False, False, False]


async def test_a_barred_address_gets_no_connection_at_all():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        letter = Letter(httpx.URL(f"http://localhost:{listener.getsockname()[1]}"), {}, b"")
        assert (await Post(Guard([], public=True)).send(letter)).status is None
        with pytest.raises(BlockingIOError):
            listener.accept()


async def test_https_needs_a_trusted_certificate_for_the_name_in_the_url(tmp_path, monkeypatch):
    file = certificate_for(ip_address("127.0.0.1"), tmp_path, datetime.now(UTC))
    context, service = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), StandIn()
    context.load_cert_chain(file)
    service.socket = context.wrap_socket(service.socket, server_side=True)

    async def status(host):
        post = Post(Guard([ip_network("127.0.0.1"), ip_network("::1")], public=False))
        reply = await post.send(Letter(httpx.URL(f"https://{host}:{service.server_port}"), {}, b"{}"))
        await post.close()
        return reply.status

    with service:
        assert await status("127.0.0.1") is None
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        assert (await status("127.0.0.1"), await status("localhost")) == (201, None)


@pytest.mark.parametrize(
    "text", ["", "/hook", "file:///a", "https://", "https://a:b@c/", "https://a:99999", "https://a\n"]
)
def test_what_is_no_web_address_is_refused(text):
    with pytest.raises(Invalid, match="url must be"):
        parse_url(text, "url")


@given(st.text("ax-n.:/@[]%0129 ü\0") | st.text())
def test_any_text_is_a_url_or_a_clear_refusal(rest):
    with suppress(Invalid):
        assert parse_url(f"https://{rest}", "url").raw_host.isascii()


def test_retry_after_is_seconds_or_a_date():
    headers = ("120", "Thu, 01 Jan 1970 00:01:40 GMT", "Thu, 01 Jan 1970 00:00:01 GMT", "soon", "")
    assert [retry_after_s(header, 40) for header in headers] == [120, 60, 0, 0, 0]


@given(st.text())
def test_any_retry_after_is_a_wait(header):
    assert retry_after_s(header, 0) >= 0


def test_a_wrong_network_is_named_at_start():
    with pytest.raises(Invalid, match=r"CLOSEUP_WEBHOOK_NETWORKS.*intranet"):
        Webhooks(None, Settings(webhook_networks="10.0.0.0/8, intranet"))
