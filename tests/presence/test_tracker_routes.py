"""The tracker routes, on a real server."""

import time

import pytest

from tests.support.server import Installation


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("trackers"), rate_limits="on") as installation:
        yield installation


class Owner:
    def __init__(self, http):
        self.http, self.token = http, http.post("/v1/devices").json()["token"]
        self.tracker = self.call("POST", "/v1/me/tracker").json()

    def call(self, method, path, token=None, **more):
        return self.http.request(method, path, headers={"Authorization": f"Bearer {token or self.token}"}, **more)

    def osmand(self, token=None):
        return self.http.get("/v1/trackers/osmand", params={"id": token or self.tracker["token"], "lat": 2, "lon": 3})

    @property
    def place(self):
        position = self.call("GET", "/v1/me").json()["position"]
        return position and (position["lat"], position["lon"])


@pytest.fixture
def owner(server):
    return Owner(server.http)


def test_owntracks_gets_its_reply_whatever_it_sends(owner):
    auth = ("anyone", owner.tracker["token"])
    for sent in ({"json": {"_type": "location", "lat": 2, "lon": 3, "tst": time.time()}}, {"content": b"{"}, {}):
        reply = owner.http.post("/v1/trackers/owntracks", auth=auth, **sent)
        assert (reply.status_code, reply.json()) == (200, [])
    assert owner.place == (2, 3)


def test_overland_gets_its_reply(owner):
    point = {"geometry": {"type": "Point", "coordinates": [3, 2]}, "properties": {"timestamp": time.time()}}
    reply = owner.call("POST", "/v1/trackers/overland", owner.tracker["token"], json={"locations": [point]})
    assert (reply.json(), owner.place) == ({"result": "ok"}, (2, 3))


def test_gpslogger_reports_by_the_profile_that_its_link_fetches(owner):
    text = owner.http.get(owner.tracker["apps"][3]["link"].removeprefix("gpslogger://properties/")).text
    profile = dict(line.split("=", 1) for line in text.splitlines())
    body = profile["log_customurl_body"]
    for placeholder, value in {"%LAT": 2, "%LON": 3, "%TIMESTAMP": int(time.time()), "%ACC": 8, "%SPD": ""}.items():
        body = body.replace(placeholder, str(value))
    assert owner.http.post(profile["log_customurl_url"], content=body).status_code == 200
    assert owner.place == (2, 3)


def test_a_tracker_token_only_reports_and_no_other_token_does_here(owner, server):
    assert owner.call("GET", "/v1/me", owner.tracker["token"]).status_code == 403
    assert [owner.osmand(token).status_code for token in (owner.token, "made-up", "é")] == [403, 401, 401]
    assert owner.http.post("/v1/trackers/owntracks", headers={"Authorization": "Basic ?="}).status_code == 401
    assert owner.place is None
    assert owner.tracker["token"] not in server.log.read_text()


@pytest.mark.parametrize("method", ["POST", "DELETE"])
def test_a_replaced_or_revoked_token_stops_working(owner, method):
    assert owner.osmand().status_code == 200
    owner.call(method, "/v1/me/tracker")
    assert owner.osmand().status_code == 401


def test_a_backlog_past_the_rate_is_told_to_retry_so_that_no_app_discards_it(owner):
    refused = next(reply for _ in range(5000) if not (reply := owner.osmand()).is_success)
    assert (refused.status_code, "retry-after" in refused.headers) == (503, True)
