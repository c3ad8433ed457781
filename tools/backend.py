"""The build backend: maturin, once the pages are built and the models copied to where it will pack them."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin
from maturin import build_sdist, get_requires_for_build_editable, get_requires_for_build_sdist

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
]

ROOT = Path(__file__).resolve().parent.parent


def build_wheel(wheel_directory: str, *args: Any, **options: Any) -> str:
    _build_pages()
    # Left at the top of the wheel, models/ would be installed as a package of that name.
    packed = shutil.copytree(ROOT / "models", ROOT / "closeup" / "_models", dirs_exist_ok=True)
    try:
        return str(maturin.build_wheel(wheel_directory, *args, **options))
    finally:
        shutil.rmtree(packed)


def build_editable(wheel_directory: str, *args: Any, **options: Any) -> str:
    _build_pages()
    return str(maturin.build_editable(wheel_directory, *args, **options))


def _build_pages() -> None:
    if not (npm := shutil.which("npm")):
        raise SystemExit("Building CloseUp's pages needs Node.js and npm; install them from https://nodejs.org.")
    if not (ROOT / "web" / "node_modules").is_dir():
        subprocess.run([npm, "ci", "--omit=dev", "--no-audit", "--no-fund"], cwd=ROOT / "web", check=True)
    subprocess.run([npm, "run", "build"], cwd=ROOT / "web", check=True)
