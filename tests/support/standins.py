"""Outside services, played on loopback: any web server, and a push service with a browser behind it."""

import json
import os
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


class Heard(NamedTuple):
    path: str
    query: dict
    headers: dict
    body: bytes


class StandIn(ThreadingHTTPServer):
    """Keeps each request in `heard`, and replies as last told to. While `ready` is clear, it stalls."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.heard, self.ready = f"http://127.0.0.1:{self.server_port}", [], threading.Event()
        self.ready.set()
        self.replies(201)

    def replies(self, status, body=b"", **headers):
        """A body that is not bytes goes as JSON. With no status, it hangs up."""
        self.reply = status, body if isinstance(body, bytes) else json.dumps(body).encode(), headers

    def handle_error(self, *_):
        """Callers give up on a stalled stand-in, and that is no error."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.ready.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        target, headers = urlsplit(self.path), {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        self.server.heard.append(Heard(target.path, dict(parse_qsl(target.query)), headers, body))
        self.server.ready.wait()
        status, body, headers = self.server.reply
        if status:
            self.send_response(status)
            for name, value in (headers | {"content_length": len(body)}).items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


class Browser:
    """Subscribed at a stand-in. It follows RFC 8291 and 8292 itself, sharing no code with the sender."""

    def __init__(self, service, server_key):
        self._service, self._server_key, self._path = service, server_key, f"/push/{os.urandom(8).hex()}"
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": _encode(self._public), "auth": _encode(self._auth)}
        self.subscription = {"endpoint": service.url + self._path, "expirationTime": None, "keys": keys}

    @property
    def requests(self):
        return [heard for heard in self._service.heard if heard.path == self._path]

    @property
    def notifications(self):
        for request in self.requests:
            self._verify(request.headers)
        return [self._decrypt(request.body) for request in self.requests]

    def _verify(self, headers):
        scheme, _, fields = headers["authorization"].partition(" ")
        fields = dict(field.strip().split("=", 1) for field in fields.split(","))
        assert (scheme, fields["k"], headers["content-encoding"]) == ("vapid", self._server_key, "aes128gcm")
        signed, _, signature = fields["t"].rpartition(".")
        r, s = (int.from_bytes(half) for half in (_decode(signature)[:32], _decode(signature)[32:]))
        _point(_decode(fields["k"])).verify(encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
        claims = json.loads(_decode(signed.split(".")[1]))
        assert claims["aud"] == self._service.url
        assert claims["sub"].startswith(("mailto:", "https://"))
        assert 0 < claims["exp"] - time.time() <= 24 * 3600
        assert headers["ttl"].isdigit()
        assert len(headers["topic"]) <= 32

    def _decrypt(self, body):
        assert len(body) <= 4096
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), _point(sender))
        secret = HKDF(SHA256(), 32, self._auth, b"WebPush: info\0" + self._public + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        return json.loads(AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2"))


def _point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


def _encode(raw):
    return urlsafe_b64encode(raw).decode().rstrip("=")


def _decode(text):
    return urlsafe_b64decode(text + "==")
