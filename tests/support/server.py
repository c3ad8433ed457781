"""The real `closeup` command, run on a scratch data folder."""

import os
import subprocess
import sys
from pathlib import Path

import httpx

from tests.support.machine import eventually, free_port

CLOSEUP = Path(sys.executable).with_name("closeup")
ADMIN_TOKEN = "an-admin-token-for-tests"


class Installation:
    """Keywords are settings: `Installation(folder, rate_limits="on")`. As a context manager, it serves."""

    def __init__(self, folder, *flags, **settings):
        settings = {"data": folder / "data", "rate_limits": "off", "admin_token": ADMIN_TOKEN} | settings
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("CLOSEUP_")}
        self.environment |= {f"CLOSEUP_{name.upper()}": str(value) for name, value in settings.items()}
        self.folder, self.flags, self.log, self.port = folder, flags, folder / "server.log", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=30, trust_env=False)

    def run(self, *words, check=True):
        done = subprocess.run([CLOSEUP, *map(str, words)], env=self.environment, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    def start(self):
        with self.log.open("ab") as log:
            command = [CLOSEUP, "serve", "--port", str(self.port), *self.flags]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        eventually(self._ready, 90)

    def kill(self):
        """As a crash would."""
        self.process.kill()
        self.process.wait()

    def _ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.http.get("/readyz").is_success
        except httpx.TransportError:
            return False

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self.http.close()
