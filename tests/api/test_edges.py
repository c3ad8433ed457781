"""Push, webhooks, web results and the console, through a real server."""

import pytest
from standardwebhooks import Webhook

from tests.support.machine import eventually
from tests.support.server import ADMIN_TOKEN, Installation
from tests.support.standins import Browser, StandIn

KIOSK = {"name": "Quince Kiosk", "lat": 48.1, "lon": 16.1, "floor": "2"}


def bearer(token, **more):
    return {"authorization": f"Bearer {token}", **more}


@pytest.fixture(scope="module")
def outside():
    """One stand-in is the push service, the integrator and SearXNG."""
    with StandIn() as outside:
        outside.replies(200, {"results": [{"title": "Quince", "url": "https://example.org", "content": "A fruit"}]})
        yield outside


@pytest.fixture(scope="module")
def server(tmp_path_factory, outside):
    edges = {"push_hosts": outside.url, "webhook_networks": "127.0.0.1", "web_search_url": outside.url}
    installation = Installation(tmp_path_factory.mktemp("edges"), web_search="searxng", **edges)
    installation.environment["no_proxy"] = "*"
    with installation:
        yield installation


@pytest.fixture(scope="module")
def key(server):
    return server.run("keys", "create", "app").stdout.strip()


def new_device(server):
    return bearer(server.http.post("/v1/devices").json()["token"])


def subscribed(server, outside):
    device, browser = new_device(server), Browser(outside, server.http.get("/v1/status").json()["push_key"])
    assert server.http.put("/v1/me/push", json=browser.subscription, headers=device).status_code == 204
    return device, browser


def ask(server, spot, asker, *around):
    for device in around:
        server.http.post("/v1/locations", json=spot._asdict() | {"accuracy": 10}, headers=device).raise_for_status()
    asking = {"text": "Is it raining?", "choices": ["Yes", "No"], **spot._asdict()}
    return server.http.post("/v1/questions", json=asking, headers=asker).raise_for_status().json()["id"]


def test_a_question_and_its_answer_reach_closed_tabs_while_no_request_waits(server, outside, spot):
    (asker, askers), (local, locals_) = subscribed(server, outside), subscribed(server, outside)
    outside.ready.clear()
    id = ask(server, spot, asker, local)
    server.http.put(f"/v1/questions/{id}/following", json={"notify": True}, headers=asker).raise_for_status()
    assert eventually(lambda: locals_.notifications)[0]["question_id"] == id
    server.http.post(f"/v1/questions/{id}/answers", json={"choice": 1}, headers=local).raise_for_status()
    assert eventually(lambda: askers.notifications)[0]["body"] == "No (1 answer)"
    outside.ready.set()


def test_a_device_that_unsubscribes_is_invited_without_a_push(server, outside, spot):
    (quiet, quiets), (other, others) = subscribed(server, outside), subscribed(server, outside)
    assert server.http.delete("/v1/me/push", headers=quiet).status_code == 204
    ask(server, spot, new_device(server), quiet, other)
    eventually(lambda: others.notifications)
    assert server.http.get("/v1/inbox", headers=quiet).json()["questions"]
    assert quiets.notifications == []


def test_an_integrator_hears_of_an_invitation_and_its_withdrawal(server, outside, key, spot):
    hook = server.http.put("/v1/webhook", json={"url": f"{outside.url}/hook"}, headers=bearer(key)).json()
    assert server.http.get("/v1/webhook", headers=bearer(key)).json() == hook

    def events():
        verified = [
            Webhook(hook["secret"]).verify(each.body, each.headers) for each in outside.heard if each.path == "/hook"
        ]
        return [(event["type"], event["data"]["device"]) for event in verified]

    kim = bearer(key, **{"closeup-device": "kim"})
    ask(server, spot, new_device(server), kim)
    assert eventually(events) == [("invitation.created", "kim")]
    server.http.delete("/v1/locations", headers=kim).raise_for_status()
    assert eventually(lambda: events()[1:]) == [("invitation.withdrawn", "kim")]
    asker, lee = new_device(server), bearer(key, **{"closeup-device": "lee"})
    ask(server, spot._replace(lon=spot.lon + 1), asker, lee)
    assert eventually(lambda: events()[2:]) == [("invitation.created", "lee")]
    server.http.delete("/v1/me", headers=asker).raise_for_status()
    assert eventually(lambda: events()[3:]) == [("invitation.withdrawn", "lee")], "the question went with its asker"
    assert server.http.delete("/v1/webhook", headers=bearer(key)).status_code == 204
    assert server.http.get("/v1/webhook", headers=bearer(key)).status_code == 404


def test_web_results_come_from_the_provider(server):
    found = server.http.get("/v1/web", params={"q": "quince"}).json()
    assert found == {"results": [{"title": "Quince", "url": "https://example.org", "snippet": "A fruit"}]}


def test_the_operator_adds_corrects_and_removes_a_place_and_sees_it_go_unanswered(server):
    admin = bearer(ADMIN_TOKEN)
    id = server.http.post("/v1/admin/places", json=KIOSK, headers=admin).json()["id"]
    server.http.put(f"/v1/admin/places/{id}", json=KIOSK | {"name": "Medlar Kiosk"}, headers=admin).raise_for_status()
    assert server.http.get("/v1/places", params={"q": "medlar"}).json()["places"][0]["id"] == id
    server.http.post("/v1/questions", json={"text": "Is it open?", "place_id": id}, headers=new_device(server))
    stats = server.http.get("/v1/admin/stats?days=7&time_zone=Asia/Singapore", headers=admin).json()
    assert len(stats["days"]) == 7
    assert stats["unanswered_places"] == [{"id": id, "name": "Medlar Kiosk", "questions": 1, "answered": 0}]
    assert server.http.delete(f"/v1/admin/places/{id}", headers=admin).status_code == 204
    assert server.http.put(f"/v1/admin/places/{id}", json=KIOSK, headers=admin).status_code == 404


@pytest.mark.parametrize("zone", ["Mars/Olympus", "Asia", "", "a\0"])
def test_an_unknown_time_zone_is_refused(server, zone):
    assert (
        server.http.get("/v1/admin/stats", params={"time_zone": zone}, headers=bearer(ADMIN_TOKEN)).status_code == 422
    )


def test_each_key_keeps_its_own_places_under_its_own_ids(server, key):
    mine, theirs = bearer(key), bearer(server.run("keys", "create", "other").stdout.strip())
    made, again = (server.http.put("/v1/my-places/shop/7", json=KIOSK | {"lat": lat}, headers=mine) for lat in (1, 2))
    assert (made.status_code, again.status_code) == (201, 200)
    assert server.http.delete("/v1/my-places/shop/7", headers=theirs).status_code == 404
    assert server.http.put("/v1/my-places/shop/7", json=KIOSK, headers=theirs).status_code == 201
    assert server.http.get(f"/v1/places/{made.json()['id']}").json() == made.json() | {"lat": 2, "floor": "2"}
    assert server.http.delete("/v1/my-places/shop/7", headers=mine).status_code == 204
    assert server.http.get(f"/v1/places/{made.json()['id']}").status_code == 404
    assert server.http.put("/v1/my-places/shop/7", json=KIOSK, headers=mine).status_code == 201


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "/v1/admin/stats", None, 401),
        ("POST", "/v1/admin/places", KIOSK, 401),
        ("PUT", "/v1/admin/places/a", KIOSK, 401),
        ("DELETE", "/v1/admin/places/a", None, 401),
        ("PUT", "/v1/my-places/a", KIOSK, 403),
        ("DELETE", "/v1/my-places/a", None, 403),
        ("PUT", "/v1/webhook", {"url": "http://127.0.0.1"}, 403),
        ("GET", "/v1/webhook", None, 403),
        ("DELETE", "/v1/webhook", None, 403),
    ],
)
def test_a_devices_token_opens_none_of_this(server, method, path, body, status):
    assert server.http.request(method, path, json=body, headers=new_device(server)).status_code == status
