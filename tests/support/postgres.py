"""A real PostgreSQL on loopback, in a scratch folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.machine import free_port, require

DEBIAN_FOLDERS = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)


@contextmanager
def running_postgres():
    """Yields a function that makes an empty database and returns its URL."""
    initdb = shutil.which("initdb", path=os.pathsep.join([os.environ["PATH"], *map(str, DEBIAN_FOLDERS)]))
    require(initdb, "PostgreSQL is not installed (apt install postgresql, or brew install postgresql)")
    tools, port = Path(initdb).resolve().parent, free_port()
    owner = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root

    def run(tool, *words):
        subprocess.run([tools / tool, *words], check=True, stdout=subprocess.DEVNULL, user=owner, cwd="/")

    def new_database():
        name = f"test_{os.urandom(6).hex()}"
        run("createdb", "-h", "127.0.0.1", "-p", str(port), "-U", "closeup", name)
        return f"postgresql://closeup@127.0.0.1:{port}/{name}"

    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)
        run("initdb", "-D", folder, "-U", "closeup", "-A", "trust", "-E", "UTF8", "--no-sync")
        run(
            "pg_ctl", "start", "-w", "-D", folder, "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F", "-l", f"{folder}/log"
        )
        try:
            yield new_database
        finally:
            run("pg_ctl", "stop", "-w", "-D", folder, "-m", "immediate")
