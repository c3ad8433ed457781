"""One real server, with the commands run beside it."""

import json

import pytest

from closeup.archive.texts import LONGEST_QUERY
from tests.support.machine import eventually
from tests.support.past import write_faq
from tests.support.server import ADMIN_TOKEN, Installation

LAPTOP = "Can I borrow a laptop?"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Installation(folder := tmp_path_factory.mktemp("archive")) as server:
        assert server.run("archive", "import", write_faq(folder / "faq.csv")).stdout == "faq: 8 added\n"
        eventually(lambda: server.http.get("/v1/related?q=laptop").json().get("related"), 60)
        yield server


def admin(server, method, path, body=None, **options):
    headers = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
    return server.http.request(method, f"/v1/admin/{path}", json=body, headers=headers, **options)


def test_the_command_and_the_route_give_the_same(server):
    found = server.http.get("/v1/related", params={"q": "computer loan"}).json()
    assert (found["related"][0]["text"], found["related"][0]["source"]) == (LAPTOP, "faq")
    assert json.loads(server.run("archive", "search", "computer loan", "--json").stdout) == found


def test_a_query_may_be_a_page_and_no_more(server):
    page = ("Students may borrow a laptop. " * 2000)[:LONGEST_QUERY]
    assert server.http.get("/v1/related", params={"q": page[:20_000]}).json()["related"][0]["text"] == LAPTOP
    assert server.http.post("/v1/related", json={"q": page}).json()["related"][0]["text"] == LAPTOP
    assert server.http.post("/v1/related", json={"q": page + "."}).status_code == 422


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("related?q=", 200),
        ("related?q=%00%22(title:*", 200),
        ("related?q=a&limit=0", 422),
        ("related?q=a&place_id=nowhere", 404),
        ("usual?place_id=nowhere", 404),
        ("admin/needs", 401),
        ("admin/labels.qrels", 401),
    ],
)
def test_odd_requests_get_their_status(server, path, status):
    assert server.http.get(f"/v1/{path}").status_code == status


def test_a_game_is_played_within_its_budget_and_its_labels_train_the_ranker(server, tmp_path):
    need = admin(server, "POST", "needs", {"text": "cheap parking", "budget": 2}).json()
    path, best = f"needs/{need['id']}", need["round"]["to_train"]
    worst = min(need["round"]["items"], key=lambda item: item["x"])
    assert admin(server, "GET", f"items/{best}").json()["text"] == "Where can I park my car cheaply?"

    def label(item, relevant):
        return admin(server, "PUT", f"{path}/labels", {"item": item, "relevant": relevant})

    label(best, False)
    third = label(worst["id"], False).json()["round"]["to_train"]
    assert (label(third, True).status_code, label("unknown", True).status_code) == (409, 404)
    assert label(best, True).json()["round"]["score"]["found"] == 1
    changed = admin(
        server, "PUT", path, {"line": {"slope": 2, "intercept": 0.1}, "aspects": ["cheap parking", "garage"]}
    )
    assert [aspect["kind"] for aspect in changed.json()["round"]["aspects"]] == ["need", "yours"]

    qrels = admin(server, "GET", "labels.qrels").text.splitlines()
    assert sorted(qrels) == sorted([f"{need['id']} 0 {best} 1", f"{need['id']} 0 {worst['id']} 0"])
    (file := tmp_path / "labels.jsonl").write_bytes(admin(server, "GET", "labels.jsonl").content)
    server.run("train", "related", file, "--out", tmp_path / "models")
    trained = Installation(tmp_path, models=tmp_path / "models")
    assert "MAP  100.0" in trained.run("eval", "related", file, "--predictions", tmp_path / "scores").stdout
    assert {json.loads(line)["id"] for line in (tmp_path / "scores").read_text().splitlines()} == {best, worst["id"]}

    assert admin(server, "DELETE", f"{path}/labels", params={"item": best}).json()["spent"] == 1
    assert admin(server, "DELETE", path).status_code == 204
    assert admin(server, "GET", "needs").json() == {"needs": []}
