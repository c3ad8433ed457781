import json
import struct
import subprocess

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.clients import Phone
from tests.support.machine import eventually
from tests.support.server import CLOSEUP, Installation
from tests.support.town import CANTEEN


def test_a_search_becomes_a_question_an_invitation_and_an_answer_on_the_stream(server):
    found = server.http.get("/v1/search", params={"q": "harbour canteen queue now"}).json()
    assert "queue at Harbour Canteen" in found["suggestion"]["text"]
    asker, witness = Phone(server), Phone(server, CANTEEN)
    with asker.stream() as asking, witness.stream() as witnessing:
        request = {"text": found["suggestion"]["text"], "place_id": found["places"][0]["id"]}
        assert asker.call("POST", "/v1/questions", request).status_code == 201
        question = witnessing.next("invitation")["question"]
        assert [witness.answer(question).status_code for _ in range(2)] == [201, 200]
        assert asking.next_answered()["answers"][0]["on_site"]
        assert witnessing.next("withdrawn")["id"] == question["id"]
    assert Phone(server).call("POST", "/v1/questions", request).status_code == 200
    assert server.http.get("/v1/search", params={"q": "harbour canteen queue now"}).json()["answered"]


def test_here_means_the_place_where_the_asker_is(server):
    found = server.http.get("/v1/search", params={"q": "is the wifi working here", "near": "48.2201,16.3702"}).json()
    assert found["here"]
    assert "Linden Library" in found["suggestion"]["text"]


def test_the_map_lists_open_questions_by_point_and_by_box(server, spot):
    id = Phone(server).ask("Is the fountain on?", spot)["id"]
    box = f"{spot.lon - 0.01},{spot.lat - 0.01},{spot.lon + 0.01},{spot.lat + 0.01}"
    for where in ({"near": f"{spot.lat},{spot.lon}", "radius": 50}, {"bbox": box}):
        assert [found["id"] for found in server.http.get("/v1/questions", params=where).json()["questions"]] == [id]


def test_a_stream_begins_with_the_whole_state_and_takes_fixes(server, spot):
    phone = Phone(server)
    own, other = phone.ask("Is the gate open?", spot), Phone(server).ask("Is it windy?", spot)
    with phone.stream() as stream:
        stream.send(type="location", lat=spot.lat, lon=spot.lon, accuracy=8)
        stream.next("invitation")
    with phone.stream() as stream:
        state = {(message["type"], message["question"]["id"]) for message in stream.state}
    assert state == {("question", own["id"]), ("invitation", other["id"])}


def test_erasing_a_device_ends_its_stream_and_its_token(server):
    phone = Phone(server)
    with phone.stream() as stream:
        assert phone.call("DELETE", "/v1/me").status_code == 204
        with pytest.raises(ConnectionClosed) as closed:
            stream.next("nothing")
    assert closed.value.rcvd.code == 4401
    assert phone.call("GET", "/v1/me").status_code == 401


def test_a_handover_code_gives_the_same_identity_once(server):
    phone = Phone(server)
    code = phone.call("POST", "/v1/me/handover").json()
    assert Phone(server, token=code["code"]).call("GET", "/v1/me").status_code == 401
    first, second = (server.http.post("/v1/devices/claim", json=code) for _ in range(2))
    assert Phone(server, token=first.json()["token"]).get("/v1/me") == phone.get("/v1/me")
    assert second.status_code == 401


def test_the_ask_command_prints_answers_until_they_settle(server, spot):
    witnesses = [Phone(server, spot) for _ in range(3)]
    command = [CLOSEUP, "ask", "is it raining here", "--near", f"{spot.lat},{spot.lon}", "--url", server.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as asking:
        [id] = eventually(witnesses[0].inbox, 60)
        for witness in witnesses:
            witness.answer({"id": id}, 1)
        printed, _ = asking.communicate(timeout=60)
    assert asking.returncode == 0
    assert "No (on site)" in printed


def test_the_search_command_gives_what_the_route_gives(server):
    printed = server.run("search", "linden library seats", "--json").stdout
    assert json.loads(printed) == server.http.get("/v1/search", params={"q": "linden library seats"}).json()


def test_a_crash_keeps_questions_and_forgets_positions_and_no_secret_is_on_disk(tmp_path):
    at = (48.2004171, 16.3706317)
    with Installation(tmp_path) as server:
        asker, witness = Phone(server), Phone(server, at)
        witness.answer(asker.ask("Is the gate open?", CANTEEN)).raise_for_status()
        server.kill()
        stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
        assert not any(secret in stored for secret in (b"48.200417", struct.pack(">d", at[0]), asker.token.encode()))
        server.start()
        with asker.stream() as stream:
            assert stream.state[0]["question"]["tally"] == [1, 0]
        assert witness.get("/v1/me")["position"] is None
