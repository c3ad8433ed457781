"""A real NATS server with JetStream, on loopback."""

import os
import shutil
import subprocess

from tests.support.machine import eventually, free_port, is_listening, require


class Nats:
    def __init__(self, folder):
        program = shutil.which("nats-server", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
        require(program, "nats-server is not installed (apt install nats-server, or brew install nats-server)")
        self.port = free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        self.command = [program, "-js", "-a", "127.0.0.1", "-p", str(self.port), "-sd", folder]

    def start(self):
        self.process = subprocess.Popen(self.command, stderr=subprocess.DEVNULL)
        eventually(lambda: is_listening(self.port))

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
