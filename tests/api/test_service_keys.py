import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.clients import Phone
from tests.support.machine import eventually


def test_a_key_reports_for_many_users_and_acts_for_each(server, key, spot):
    fixes = [{"device": "ana", "lat": spot.lat, "lon": spot.lon, "accuracy": 10}, {"lat": spot.lat, "lon": spot.lon}]
    assert Phone(server, token=key).call("POST", "/v1/locations", fixes).json() == {"accepted": 1, "dropped": 1}
    ana, ben = (Phone(server, token=key, user=name) for name in ("ana", "ben"))
    question = ben.ask("Is the ferry in?", spot)
    assert eventually(ana.inbox) == [question["id"]]
    assert ana.answer(question).json()["answers"][0]["on_site"]
    ana.call("DELETE", "/v1/me").raise_for_status()
    assert ana.get("/v1/me")["position"] is None
    assert ben.get(f"/v1/questions/{question['id']}")["answers"] == []


def test_a_key_keeps_to_its_scopes_and_its_own_users_until_it_is_revoked(server, key, spot):
    narrow = server.run("keys", "create", "narrow", "--scope", "locations").stdout.strip()
    user = Phone(server, spot, token=narrow, user="cy")
    assert user.call("GET", "/v1/me").status_code == 403
    assert Phone(server, token=key, user="cy").get("/v1/me")["position"] is None
    server.run("keys", "revoke", "narrow")
    eventually(lambda: user.call("GET", "/v1/me").status_code == 401)


def test_a_key_can_name_who_is_at_a_place_instead_of_sharing_positions(server, key):
    cinema = server.http.get("/v1/places", params={"q": "sky cinema"}).json()["places"][0]["id"]

    def name(*devices):
        Phone(server, token=key).call(
            "PUT", "/v1/visitors", {"place_id": cinema, "devices": devices}
        ).raise_for_status()

    name("dee")
    Phone(server).call("POST", "/v1/questions", {"text": "Is the popcorn stand open?", "place_id": cinema})
    dee = Phone(server, token=key, user="dee")
    assert eventually(dee.inbox)
    name()
    assert not dee.inbox()
    assert dee.get("/v1/me")["check_in"] is None


def test_a_retried_post_gets_its_first_reply_and_no_token_is_stored_with_it(server):
    phone, headers = Phone(server), {"Idempotency-Key": "4d1f6c1e-first"}
    first, again = (phone.call("POST", "/v1/me/tracker", headers=headers) for _ in range(2))
    assert (again.status_code, again.json()) == (201, first.json())
    assert phone.call("POST", "/v1/me/handover", headers=headers).status_code == 422
    assert Phone(server).call("POST", "/v1/me/tracker", headers=headers).json() != first.json()
    stored = b"".join(file.read_bytes() for file in server.folder.rglob("closeup.db*"))
    assert first.json()["token"].encode() not in stored


def test_a_refused_request_does_not_use_up_its_idempotency_key(server, spot):
    phone, headers = Phone(server), {"Idempotency-Key": "4d1f6c1e-second"}
    statuses = [
        phone.call("POST", "/v1/questions", {"text": text, **spot._asdict()}, headers).status_code
        for text in (" ", "Is the door open?", "Is the door open?")
    ]
    assert statuses == [422, 201, 201]


def test_revoking_a_key_ends_its_streams_and_the_tokens_that_it_made(server):
    user = Phone(server, token=server.run("keys", "create", "brief").stdout.strip(), user="eve")
    claimed = server.http.post("/v1/devices/claim", json=user.call("POST", "/v1/me/handover").json()).json()
    app = Phone(server, token=claimed["token"])
    app.get("/v1/me")
    with user.stream() as stream:
        server.run("keys", "revoke", "brief")
        with pytest.raises(ConnectionClosed, match="4401"):
            stream.next("nothing")
    eventually(lambda: app.call("GET", "/v1/me").status_code == 401)


def test_every_operation_has_an_id_of_its_own(server):
    paths = server.http.get("/openapi.json").json()["paths"].values()
    ids = [operation["operationId"] for methods in paths for operation in methods.values()]
    assert len(ids) == len(set(ids))
