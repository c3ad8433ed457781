"""One call of every route, as two people, an integrator and an operator would make them."""

import time
from collections import defaultdict

from tests.support.server import ADMIN_TOKEN
from tests.support.standins import Browser


class Tour:
    """`seconds` has the durations for each route. `outside` stands in for every other service."""

    def __init__(self, server, outside):
        self.server, self.outside, self.seconds = server, outside, defaultdict(list)

    def caller(self, token=""):
        def call(route, body=None, *parts, **query):
            method, path = route.split()
            for part in parts:
                path = path[: path.index("{")] + part + path[path.index("}") + 1 :]
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            request = self.server.http.build_request(method, path, json=body, params=query, headers=headers)
            began = time.perf_counter()
            reply = self.server.http.send(request)
            self.seconds[route].append(time.perf_counter() - began)
            assert reply.is_success, (route, reply.text)
            return reply.json() if reply.headers.get("content-type") == "application/json" else None

        return call

    def make(self, place, number):
        anyone, admin = self.caller(), self.caller(ADMIN_TOKEN)
        asker, witness = (self.caller(anyone("POST /v1/devices")["token"]) for _ in range(2))
        self.browse(anyone, place)
        self.set_up_a_phone(witness, anyone, place)
        self.ask_and_answer(asker, witness, admin, place, number)
        self.integrate(admin, place, number)
        self.operate(admin, place, number)
        self.label(admin, place)
        for route in ("DELETE /v1/me/check-in", "DELETE /v1/locations", "GET /v1/me/export", "DELETE /v1/me"):
            witness(route)

    def browse(self, anyone, place):
        near, box = (
            f"{place.lat},{place.lon}",
            f"{place.lon - 0.01},{place.lat - 0.005},{place.lon + 0.01},{place.lat + 0.005}",
        )
        for route in ("GET /v1/status", "GET /healthz", "GET /readyz", "GET /v1/joining"):
            anyone(route)
        anyone("GET /v1/search", q=f"{place.name} queue now", near=near)
        anyone("GET /v1/places", q=place.name[:-2], near=near)
        anyone("GET /v1/places/nearby", near=near)
        anyone("GET /v1/places/within", bbox=box)
        anyone("GET /v1/places/{id:path}", None, place.id)
        anyone("GET /v1/questions", bbox=box)
        anyone("GET /v1/questions/form", text="How long is the queue?", place_id=place.id)
        anyone("GET /v1/related", q=f"queue at {place.name}")
        anyone("POST /v1/related", {"q": f"Was the lift working at {place.name}? I have a pram."})
        anyone("GET /v1/usual", place_id=place.id)
        anyone("GET /v1/notes", place_id=place.id)
        anyone("GET /v1/web", q=f"history of {place.name}")

    def set_up_a_phone(self, phone, anyone, place):
        at = {"lat": place.lat, "lon": place.lon}
        anyone(
            "POST /v1/devices/claim",
            {"code": self.caller(anyone("POST /v1/devices")["token"])("POST /v1/me/handover")["code"]},
        )
        phone("PUT /v1/me/preferences", phone("GET /v1/me/preferences"))
        phone("PUT /v1/me/push", Browser(self.outside, "").subscription)
        phone("DELETE /v1/me/push")
        token = phone("POST /v1/me/tracker")["token"]
        self.caller(token)("POST /v1/trackers/overland", {"locations": []})
        anyone("POST /v1/trackers/osmand", id=token, **at)
        anyone("GET /v1/trackers/osmand", id=token, **at)
        anyone("GET /v1/trackers/gpslogger/{token}/CloseUp.properties", None, token)
        self.server.http.auth = "", token
        anyone("POST /v1/trackers/owntracks", {"_type": "location", **at})
        self.server.http.auth = None
        phone("DELETE /v1/me/tracker")
        phone("POST /v1/locations", at | {"accuracy": 10})
        phone("PUT /v1/me/check-in", {"place_id": place.id})

    def ask_and_answer(self, asker, witness, admin, place, number):
        id = asker("POST /v1/questions", {"text": f"Is gate {number} open?", "place_id": place.id})["id"]
        for route in ("GET /v1/me", "GET /v1/inbox", "GET /v1/me/offer"):
            witness(route)
        witness("PUT /v1/questions/{id}/following", {}, id)
        witness("DELETE /v1/questions/{id}/following", None, id)
        witness("POST /v1/questions/{id}/pass", {"reason": "cant_tell"}, id)
        answer = witness("POST /v1/questions/{id}/answers", {"choice": 0}, id)["answers"][0]["id"]
        witness(
            "DELETE /v1/notes/{id}",
            None,
            witness("POST /v1/notes", {"place_id": place.id, "text": "Lift is out"})["id"],
        )
        asker("GET /v1/questions/{id}", None, id)
        asker("GET /v1/me/questions")
        asker("POST /v1/questions/{id}/answers/{answer_id}/thanks", None, id, answer)
        asker("PUT /v1/questions/{id}/feedback", {"right": True}, id)
        asker("POST /v1/questions/{id}/helped", None, id)
        witness("GET /v1/me/standing")
        asker("POST /v1/me/blocks", post := {"kind": "answer", "id": answer})
        asker("DELETE /v1/me/blocks")
        asker("POST /v1/reports", post)
        admin("POST /v1/admin/cases/{id}/actions", {"action": "ban"}, admin("POST /v1/admin/cases", post)["id"])
        admin("DELETE /v1/admin/bans/{id}", None, admin("GET /v1/admin/bans")["bans"][0]["id"])

    def integrate(self, admin, place, number):
        scopes = ["users", "places", "webhook", "metrics"]
        key = self.caller(admin("POST /v1/admin/keys", {"name": f"app{number}", "scopes": scopes})["key"])
        key("PUT /v1/my-places/{id:path}", {"name": "Ironworks Gym", "lat": place.lat, "lon": place.lon}, "gym")
        key("DELETE /v1/my-places/{id:path}", None, "gym")
        key("PUT /v1/visitors", {"place_id": place.id, "devices": [f"member{each}" for each in range(20)]})
        key("PUT /v1/webhook", {"url": self.outside.url})
        for route in ("GET /v1/webhook", "DELETE /v1/webhook", "GET /metrics"):
            key(route)
        admin("DELETE /v1/admin/keys/{name:path}", None, f"app{number}")

    def operate(self, admin, place, number):
        for listed in ("stats", "cases", "log", "keys", "join-links"):
            admin(f"GET /v1/admin/{listed}")
        admin("DELETE /v1/admin/join-links/{id}", None, admin("POST /v1/admin/join-links", {"name": "Staff"})["id"])
        admin(
            "POST /v1/admin/test-questions",
            {"question": {"text": f"Is door {number} red?", "place_id": place.id}, "truth": 0},
        )
        id = admin("POST /v1/admin/places", kiosk := {"name": "Pop-up Kiosk", "lat": place.lat, "lon": place.lon})["id"]
        admin("PUT /v1/admin/places/{id:path}", kiosk | {"floor": "1"}, id)
        admin("DELETE /v1/admin/places/{id:path}", None, id)

    def label(self, admin, place):
        id = admin("POST /v1/admin/needs", {"text": f"queues at {place.name}"})["id"]
        item = admin("GET /v1/admin/needs/{id}", None, id)["round"]["items"][0]["id"]
        admin("GET /v1/admin/items/{id:path}", None, item)
        admin("PUT /v1/admin/needs/{id}/labels", {"item": item, "relevant": True}, id)
        admin("PUT /v1/admin/needs/{id}", {"budget": 30}, id)
        for listed in ("needs", "labels.qrels", "labels.jsonl"):
            admin(f"GET /v1/admin/{listed}")
        admin("DELETE /v1/admin/needs/{id}/labels", None, id, item=item)
        admin("DELETE /v1/admin/needs/{id}", None, id)
