"""A real PostgreSQL on loopback, in a scratch folder."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.machine import free_port, require

DEBIAN_FOLDERS = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
OWNER = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root


class Postgres:
    def __init__(self):
        initdb = shutil.which("initdb", path=os.pathsep.join([os.environ["PATH"], *map(str, DEBIAN_FOLDERS)]))
        require(initdb, "PostgreSQL is not installed (apt install postgresql, or brew install postgresql)")
        self.tools, self.port = Path(initdb).resolve().parent, free_port()

    def new_database(self):
        """The URL of an empty one."""
        name = f"test_{os.urandom(6).hex()}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "closeup", name)
        return f"postgresql://closeup@127.0.0.1:{self.port}/{name}"

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -F"
        self._run("pg_ctl", "start", "-w", "-D", self.folder, "-o", options, "-l", f"{self.folder}/log")

    def kill(self):
        self._run("pg_ctl", "stop", "-w", "-D", self.folder, "-m", "immediate")

    def _run(self, tool, *words):
        subprocess.run([self.tools / tool, *words], check=True, stdout=subprocess.DEVNULL, user=OWNER, cwd="/")

    def __enter__(self):
        self.folder = tempfile.mkdtemp()
        if OWNER:
            shutil.chown(self.folder, OWNER)
        self._run("initdb", "-D", self.folder, "-U", "closeup", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)
