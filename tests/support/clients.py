"""Callers of a running server, as a user's program would be."""

import json
import time
from contextlib import contextmanager

from websockets.sync.client import connect


class Phone:
    """A new device, or with `token` an existing one; with `user`, a service key acting for that user."""

    def __init__(self, server, at=None, token=None, user=None):
        self.server, self.user = server, user
        self.token = token or server.http.post("/v1/devices").raise_for_status().json()["token"]
        if at:
            self.locate(at)

    def via(self, node):
        return Phone(node, token=self.token, user=self.user)

    def call(self, method, path, body=None, headers=None, **options):
        own = {"Authorization": f"Bearer {self.token}"} | ({"CloseUp-Device": self.user} if self.user else {})
        return self.server.http.request(method, path, json=body, headers=own | (headers or {}), **options)

    def get(self, path):
        return self.call("GET", path).raise_for_status().json()

    def locate(self, at):
        self.call("POST", "/v1/locations", {"lat": at[0], "lon": at[1], "accuracy": 10}).raise_for_status()

    def ask(self, text, at, **more):
        body = {"text": text, "lat": at[0], "lon": at[1]} | more
        return self.call("POST", "/v1/questions", body).raise_for_status().json()

    def answer(self, question, choice=0):
        return self.call("POST", f"/v1/questions/{question['id']}/answers", {"choice": choice})

    def inbox(self):
        return [question["id"] for question in self.get("/v1/inbox")["questions"]]

    @contextmanager
    def stream(self):
        with connect(f"ws://127.0.0.1:{self.server.port}/v1/stream", proxy=None) as socket:
            yield Stream(socket, {"token": self.token, "device": self.user or ""})


class Stream:
    """`state` is what came before `ready`."""

    def __init__(self, socket, hello):
        self.socket = socket
        self.send(type="hello", **hello)
        self.state = list(iter(lambda: json.loads(socket.recv(20)), {"type": "ready"}))

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def next(self, kind, holds=lambda message: True, seconds=20):
        deadline = time.monotonic() + seconds
        while True:
            message = json.loads(self.socket.recv(max(0, deadline - time.monotonic())))
            if message["type"] == kind and holds(message):
                return message

    def next_answered(self):
        return self.next("question", lambda message: message["question"]["answers"])["question"]
