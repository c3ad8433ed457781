"""The door and the routes, in process, so that a request can come from any address."""

import asyncio
from contextlib import asynccontextmanager

import httpx
import pytest

from closeup.api import limits
from closeup.api.app import create_app
from closeup.devices.identities import create_key
from closeup.devices.joining import Networks
from closeup.domain import DAY, Invalid
from closeup.services import open_services
from closeup.settings import Settings
from tests.support.town import CANTEEN

ADMIN = {"Authorization": "Bearer operator"}
HERE = CANTEEN._asdict()


@asynccontextmanager
async def serving(folder, **settings):
    async with open_services(Settings(data=folder, admin_token="operator", **settings)) as services:
        app = create_app(services)

        def client(address="192.0.2.1"):
            return httpx.AsyncClient(transport=httpx.ASGITransport(app, client=(address, 1)), base_url="http://test")

        yield services, client


async def join(http, **query):
    reply = (await http.post("/v1/devices", params=query)).raise_for_status()
    return {"Authorization": f"Bearer {reply.json()['token']}"}


async def test_five_thousand_join_from_a_shared_network_and_a_lecture_hall_from_any_other(tmp_path):
    async with serving(tmp_path, shared_networks="198.51.100.0/24") as (_, client):
        campus, farm = client("198.51.100.7"), client()
        for _ in range(10):
            await asyncio.gather(*(join(campus) for _ in range(500)))
        replies = await asyncio.gather(*(farm.post("/v1/devices") for _ in range(550)))
    assert sum(reply.status_code == 201 for reply in replies) == pytest.approx(limits.UNSHARED_DEVICES.most, abs=5)
    assert "CLOSEUP_SHARED_NETWORKS" in replies[-1].json()["detail"]
    assert not any(b"198.51.100" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_a_source_is_an_address_or_a_day_on_a_shared_network():
    source = Networks(Settings(shared_networks="198.51.100.0/24, 2001:db8::/32"), "secret").source
    assert source("192.0.2.1", 0) == source("192.0.2.1", 9 * DAY) != source("192.0.2.2", 0)
    assert source("198.51.100.1", 0) == source("::ffff:198.51.100.2", 60) != source("198.51.100.1", DAY)
    assert source("2001:db8:1::/64", 0) == source("2001:db8:2::/64", 0)
    with pytest.raises(Invalid, match="CLOSEUP_SHARED_NETWORKS"):
        Networks(Settings(shared_networks="campus"), "secret")


async def test_a_closed_installation_lets_in_only_those_with_a_valid_link(tmp_path):
    async with serving(tmp_path, joining="link") as (_, client):
        http, map = client(), "/v1/questions?near=48.2,16.37"
        assert (await http.get("/v1/joining")).json() == {"needs_link": True}
        assert (await http.get(map)).json()["code"] == "members_only"
        once, revoked = [
            (await http.post("/v1/admin/join-links", json=link, headers=ADMIN)).json()
            for link in ({"name": "Guest", "most_uses": 1}, {"name": "Poster", "days": 7})
        ]
        member, _ = await join(http, join=once["code"]), await join(http, join=revoked["code"])
        await http.delete(f"/v1/admin/join-links/{revoked['id']}", headers=ADMIN)
        for code in "", "guess", once["code"], revoked["code"]:
            assert (await http.post("/v1/devices", params={"join": code})).status_code == 403
        for headers, status in (member, 200), (ADMIN, 200), ({"Authorization": "Bearer guess"}, 401):
            assert (await http.get(map, headers=headers)).status_code == status
        assert [link["uses"] for link in (await http.get("/v1/admin/join-links", headers=ADMIN)).json()["links"]] == [1]


async def test_a_sensor_answers_for_its_place_marked_as_such(tmp_path):
    async with serving(tmp_path) as (services, client):
        http, place = client(), await services.places.save(None, name="Pool", **HERE)
        sensor, other = [
            {"Authorization": f"Bearer {await create_key(services.database, scope, [scope])}"}
            for scope in ("answers", "users")
        ]
        ask = {"text": "Is it full?", "place_id": place.id}
        id = (await http.post("/v1/questions", json=ask, headers=await join(http))).json()["id"]
        path = f"/v1/questions/{id}/answers"
        assert (await http.post(path, json={"choice": 1}, headers=other)).status_code == 403
        shown = (await http.post(path, json={"choice": 1}, headers=sensor)).json()
        assert (shown["answers"][0]["by_venue"], shown["verdict"]["support"], shown["settled"]) == (True, "venue", True)


async def test_the_console_works_a_report_through_to_a_ban_and_back(tmp_path):
    async with serving(tmp_path) as (_, client):
        http = client()
        troll, reader = await join(http), await join(http)
        refused = await http.post("/v1/questions", json=HERE | {"text": "Is anyone home?"}, headers=troll)
        assert (refused.status_code, refused.json()["code"]) == (422, "refused")
        id = (await http.post("/v1/questions", json=HERE | {"text": "Is it loud?"}, headers=troll)).json()["id"]
        for path in "/v1/reports", "/v1/me/blocks":
            assert (await http.post(path, json={"kind": "question", "id": id}, headers=reader)).status_code == 204

        async def console(path, method="GET", body=None):
            assert (await http.request(method, f"/v1/admin/{path}", json=body, headers=reader)).status_code == 401
            reply = (await http.request(method, f"/v1/admin/{path}", json=body, headers=ADMIN)).raise_for_status()
            return reply.content and reply.json()

        (case,) = (await console("cases"))["cases"]
        assert (await console(f"cases/{case['id']}/actions", "POST", {"action": "ban"}))["hidden"]
        assert (await http.get(f"/v1/questions/{id}")).status_code == 404
        assert (await console("cases"))["cases"] == []
        await console(f"bans/{(await console('bans'))['bans'][0]['id']}", "DELETE")
        assert [entry["action"] for entry in (await console("log"))["entries"]] == ["unban", "ban"]
        assert (await http.get("/v1/me/standing", headers=troll)).json()["allowance"] == {"per_day": 10, "left": 9}
