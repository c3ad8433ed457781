"""Two nodes on PostgreSQL and NATS, with each part killed in turn."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace

import pytest

from closeup.devices.identities import KEY_TRUSTED_S
from tests.support.clients import Phone
from tests.support.machine import eventually
from tests.support.nats import Nats
from tests.support.postgres import Postgres
from tests.support.server import Installation
from tests.support.town import CANTEEN, north_of, write_places

spots = (north_of(CANTEEN, -5000 * step) for step in count(1))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Postgres() as postgres, Nats(tmp_path_factory.mktemp("nats")) as nats:
        settings = {"database_url": postgres.new_database(), "nats_url": nats.url}
        a, b = (Installation(tmp_path_factory.mktemp("node"), **settings) for _ in "ab")
        try:
            with ThreadPoolExecutor() as pool:  # together, so that both find a database to migrate
                list(pool.map(Installation.start, (a, b)))
            yield SimpleNamespace(a=a, b=b, postgres=postgres, nats=nats, settings=settings)
        finally:
            a.kill()
            b.kill()


@contextmanager
def without(part):
    part.kill()
    try:
        yield
    finally:
        part.start()


def assert_a_question_crosses(one, other):
    """Each step is taken on the other node than the step before it."""
    spot = next(spots)
    asker, witness = Phone(one), Phone(other, spot)
    eventually(lambda: witness.via(one).get("/v1/me")["position"])
    with asker.via(other).stream() as asking, witness.via(one).stream() as witnessing:
        question = asker.ask("Is the gate open?", spot)
        assert witnessing.next("invitation")["question"]["id"] == question["id"]
        witness.via(one).answer(question).raise_for_status()
        assert asking.next_answered()["answers"][0]["on_site"]


def test_a_question_crosses_nodes(cluster):
    assert_a_question_crosses(cluster.a, cluster.b)


def test_an_import_reaches_every_node(cluster, tmp_path):
    cluster.a.run("places", "import", write_places(tmp_path / "places.csv"))
    eventually(lambda: cluster.b.http.get("/v1/places", params={"q": "linden"}).json()["places"])


def test_merging_and_the_budget_hold_across_nodes(cluster):
    spot = next(spots)
    local = Phone(cluster.a, spot)
    subjects = ["lift working", "toilet clean", "wifi down", "floor wet", "music loud"]
    asks = [(Phone(node), f"Is the {subject}?") for subject in subjects for node in (cluster.a, cluster.b)]
    with ThreadPoolExecutor(len(asks)) as pool:
        ids = set(pool.map(lambda ask: ask[0].ask(ask[1], spot)["id"], asks))
    assert len(ids) == len(subjects)
    eventually(lambda: len(local.inbox()) == 3)
    assert len(local.get("/v1/me/export")["invitations"]) == 3


def test_a_node_that_restarts_learns_who_is_where_but_not_who_switched_off(cluster):
    staying, leaving = (Phone(cluster.a, next(spots)) for _ in range(2))
    eventually(lambda: leaving.via(cluster.b).get("/v1/me")["position"])
    with without(cluster.b):
        leaving.call("DELETE", "/v1/locations").raise_for_status()
    assert staying.via(cluster.b).get("/v1/me")["position"]
    assert leaving.via(cluster.b).get("/v1/me")["position"] is None


def test_without_nats_answers_erasure_and_location_off_are_late_but_not_lost(cluster):
    a, b, spot = cluster.a, cluster.b, next(spots)
    asker, witness, erased, off = Phone(a), Phone(a, spot), Phone(a), Phone(a, spot)
    erased.via(b).get("/v1/me")
    eventually(lambda: off.via(b).get("/v1/me")["position"])
    with without(cluster.nats), asker.via(b).stream() as asking:
        erased.call("DELETE", "/v1/me").raise_for_status()
        off.call("DELETE", "/v1/locations").raise_for_status()
        witness.answer(asker.ask("Is it snowing?", spot)).raise_for_status()
        assert asking.next_answered()["tally"] == [1, 0]
        eventually(lambda: erased.via(b).call("GET", "/v1/inbox").status_code == 401)
        eventually(lambda: off.via(b).get("/v1/me")["position"] is None)
    assert_a_question_crosses(a, b)


def test_without_postgres_writes_get_503_and_searching_goes_on_until_it_is_back(cluster):
    phone, spot = Phone(cluster.a), next(spots)
    kept = phone.ask("Is the shop open?", spot)
    fleet = Phone(cluster.a, token=cluster.a.run("keys", "create", "fleet").stdout.strip())
    fleet.locate(spot)
    with without(cluster.postgres):
        refused = phone.call("POST", "/v1/questions", {"text": "Is it dark?", **spot._asdict()})
        assert (refused.status_code, "retry-after" in refused.headers) == (503, True)
        assert cluster.b.http.get("/readyz").status_code == 503
        assert cluster.b.http.get("/v1/search", params={"q": "linden library seats"}).is_success
        phone.locate(spot)
        time.sleep(KEY_TRUSTED_S)
        fleet.locate(spot)
    eventually(lambda: all(node.http.get("/readyz").is_success for node in (cluster.a, cluster.b)))
    assert [question["id"] for question in phone.via(cluster.b).get("/v1/me/questions")["asked"]] == [kept["id"]]
    assert_a_question_crosses(cluster.b, cluster.a)


def test_a_server_without_nats_is_refused_beside_the_others(cluster, tmp_path):
    cluster.b.kill()
    cluster.b.start()  # so that the lock is surely held, whatever happened to PostgreSQL before
    lone = Installation(tmp_path, database_url=cluster.settings["database_url"])
    refused = lone.run("serve", "--port", lone.port, check=False)
    assert refused.returncode
    assert "CLOSEUP_NATS_URL" in refused.stderr
