import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from closeup.api.limits import Limiter, Rate, network_of
from closeup.domain import TooMany
from tests.support.clients import Phone
from tests.support.server import Installation

GOOD = {"text": "Is the lift working?", "lat": 10, "lon": 10}


def detail(response, status):
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    return response.json()["detail"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"lat": 91}, "lat"),
        ({"lon": None}, "lon"),
        ({"text": " "}, "text"),
        ({"text": "why " * 200}, "500"),
        ({"choices": list("abcdef")}, "choices"),
        ({"ttl_minutes": 10**30}, "ttl_minutes"),
        ({"ttl": 5}, "ttl"),
    ],
)
def test_a_bad_value_is_refused_with_its_name_or_limit(server, change, named):
    assert named in detail(Phone(server).call("POST", "/v1/questions", GOOD | change), 422)


@pytest.mark.parametrize("body", [b"", b'{"text": ', b'{"text": "\xe9"}', b'{"text": "\\ud83d"}', b"[" * 30_000])
@pytest.mark.parametrize("path", ["/v1/questions", "/v1/locations"])
def test_a_body_that_is_not_json_is_no_server_error(server, path, body):
    response = Phone(server).call("POST", path, content=body)
    assert response.status_code == 422 or response.json() == {"accepted": 0, "dropped": 1}


def test_a_body_is_cut_off_at_its_limit_whether_or_not_it_declares_its_length(server):
    phone = Phone(server)
    assert "65,536" in detail(phone.call("POST", "/v1/questions", content=iter([b" " * 40_000] * 2)), 413)
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as raw:
        head = f"POST /v1/locations HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {phone.token}\r\n"
        raw.sendall(f"{head}Content-Length: {2**31}\r\n\r\n".encode())
        assert raw.recv(100).startswith(b"HTTP/1.1 413")


def test_one_bad_fix_does_not_sink_its_batch(server):
    fixes = [{"lat": 10, "lon": 10}, {"lat": 0, "lon": 0}, {"lat": "north"}, None]
    assert Phone(server).call("POST", "/v1/locations", fixes).json() == {"accepted": 1, "dropped": 3}


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/v1/search", 422),
        ("/v1/search?q=" + "x" * 301, 422),
        ("/v1/places?q=cafe&near=nan,nan", 422),
        ("/v1/places/nearby?near=1,1&radius=nan", 422),
        ("/v1/questions", 422),
        ("/v1/questions/a%00b", 422),
        ("/v1/questions/nothing", 404),
        ("/v1/nothing", 404),
        ("/v1/devices", 405),
        ("/v1/inbox", 401),
    ],
)
def test_every_refusal_is_a_problem_with_a_detail(server, path, status):
    assert detail(server.http.get(path), status)


@settings(max_examples=60)
@given(text=st.text(max_size=300))
def test_any_query_is_only_text(server, text):
    assert server.http.get("/v1/search", params={"q": text}).json()["query"] == text


@pytest.mark.parametrize(("message", "code"), [('{"type":"dance"}', 4422), ("x" * 20_000, 1009)])
def test_a_stream_closes_on_a_message_that_it_cannot_take(server, message, code):
    with Phone(server).stream() as stream:
        stream.socket.send(message)
        with pytest.raises(ConnectionClosed) as closed:
            stream.next("nothing")
    assert closed.value.rcvd.code == code


def test_a_flood_of_questions_is_limited_by_default_and_others_are_not(tmp_path):
    with Installation(tmp_path, rate_limits="") as server:
        flooder = Phone(server)
        replies = [flooder.call("POST", "/v1/questions", GOOD | {"lat": lat}) for lat in range(1, 40)]
        assert detail(replies[-1], 429)
        assert int(replies[-1].headers["retry-after"]) > 0
        assert Phone(server).call("POST", "/v1/questions", GOOD | {"lat": -5}).status_code == 201


def test_a_rate_allows_its_whole_count_at_once_and_no_more():
    limiter, rate = Limiter(enabled=True), Rate("knocks", 7, 3600)
    for _ in range(7):
        limiter.spend(rate, "one")
    with pytest.raises(TooMany, match="7 knocks"):
        limiter.spend(rate, "one")


def test_the_addresses_of_one_ipv6_subscriber_count_as_one():
    assert network_of(("2001:db8::1", 1)) == network_of(("2001:db8::ff", 2)) != network_of(("2001:db8:0:1::1", 1))
