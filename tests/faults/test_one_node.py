"""What is acknowledged is there afterwards, whatever happens to the process or its clients."""

import asyncio
import json
import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect as connect_now

from closeup.domain import HOUR
from tests.support.clients import Phone, Stream
from tests.support.machine import eventually, require
from tests.support.server import Installation
from tests.support.town import CANTEEN, north_of, write_places

STORM = 10_000


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("node"), most_streams=STORM)
    installation.run("places", "import", write_places(installation.folder / "places.csv"))
    installation.key = installation.run("keys", "create", "crowd").stdout.strip()
    with installation:
        yield installation


def users(server, count, prefix):
    return [Phone(server, token=server.key, user=f"{prefix}{number}") for number in range(count)]


@pytest.mark.parametrize("how", ["kill", "terminate"])
def test_every_acknowledged_answer_outlives_a_kill_under_load(server, how):
    question, acknowledged = Phone(server).ask(f"Is the {how} switch on?", CANTEEN), []

    def answer(voter):
        with suppress(httpx.TransportError):
            acknowledged.append(voter.answer(question).raise_for_status())

    with ThreadPoolExecutor(16) as pool:
        outcomes = pool.map(answer, users(server, 400, how))
        eventually(lambda: len(acknowledged) > 40)
        getattr(server.process, how)()
        list(outcomes)
    assert server.process.wait(30) == {"kill": -9, "terminate": 0}[how]
    server.start()
    [kept, _] = server.http.get(f"/v1/questions/{question['id']}").json()["tally"]
    assert kept >= len(acknowledged)
    assert how == "kill" or kept == len(acknowledged), "a drain answers whatever it has saved"


def test_nobody_is_invited_twice_across_a_crash_and_a_damaged_index_is_rebuilt(server):
    spot = north_of(CANTEEN, -5000)
    local = Phone(server, spot)
    question = Phone(server).ask("Is the pool open?", spot)
    eventually(local.inbox)
    server.kill()
    for file in (server.folder / "data" / "places").rglob("*"):
        if file.is_file():
            file.write_bytes(file.read_bytes()[:7])
    server.start()
    local.locate(spot)
    eventually(Phone(server, spot).inbox)
    assert local.inbox() == [question["id"]]
    assert len(local.get("/v1/me/export")["invitations"]) == 1
    assert server.http.get("/v1/places", params={"q": "linden"}).json()["places"]


def test_a_client_that_never_reads_holds_nobody_up(server):
    asker, spot = Phone(server), north_of(CANTEEN, -10_000)
    question = asker.ask("What is on the notice board?", spot, choices=[])
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.connect(("127.0.0.1", server.port))
    with connect_now(f"ws://127.0.0.1:{server.port}/v1/stream", sock=narrow, max_queue=1, close_timeout=0) as deaf:
        Stream(deaf, {"token": asker.token})
        with asker.stream() as listening:
            for voter in users(server, 100, "reader"):
                text = {"text": "A long notice about the weekend market. " * 20}
                last = voter.call("POST", f"/v1/questions/{question['id']}/answers", text).raise_for_status().json()
            assert listening.next("question", lambda message: message["question"]["version"] == last["version"])


async def test_ten_thousand_clients_connect_at_once_and_one_too_many_is_told_to_wait(server):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    require(most_files > STORM + 1000, "the limit on open files is too low for 10,000 sockets (ulimit -Hn)")
    resource.setrlimit(resource.RLIMIT_NOFILE, (STORM + 1000, most_files))

    async def join(number):
        """As the pages do, a client that is turned away tries again."""
        while True:
            with suppress(OSError, ConnectionClosed):
                return await greet(number)
            await asyncio.sleep(1)

    async def greet(number):
        url = f"ws://127.0.0.1:{server.port}/v1/stream"
        client = await connect(url, proxy=None, compression=None, open_timeout=None, ping_interval=None)
        await client.send(json.dumps({"type": "hello", "token": server.key, "device": f"storm{number}"}))
        assert json.loads(await client.recv()) == {"type": "ready"}
        return client

    clients = await asyncio.wait_for(asyncio.gather(*map(join, range(STORM))), 240)
    try:
        with pytest.raises(ConnectionClosed) as refused:
            await greet(STORM)
        assert refused.value.rcvd.code == 4503
    finally:
        for client in clients:
            client.transport.abort()


def test_a_second_server_on_the_same_folder_or_port_is_refused_with_the_reason(server):
    assert "Another server is using" in server.run("serve", "--port", 0, check=False).stderr
    assert "--port" in server.run("serve", "--port", server.port, check=False).stderr


async def test_a_clock_that_steps_back_keeps_answers_in_order_and_budgets_spent(town):
    first, second = await town.crowd(2)
    ids = [await town.ask(f"Is the {subject}?") for subject in ("lift working", "floor wet", "gate locked")]
    await town.answer(first, ids[0], 0)
    town.now -= HOUR
    await town.answer(second, ids[0], 1)
    town.move(first, CANTEEN)
    assert [answer.choice for answer in town.shown(ids[0]).answers] == [1, 0]
    assert first not in town.invited(await town.ask("Is the music loud?"))
