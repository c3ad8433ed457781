"""The word lists in `words/`, which an operator can read and a translator can extend."""

from functools import cache
from importlib.resources import files


@cache
def listed(name: str) -> tuple[str, ...]:
    """The entries of a list. Commas and line ends part them, and a line that begins with # is a comment."""
    lines = (files(__package__) / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    entries = (entry.strip() for line in lines if not line.startswith("#") for entry in line.split(","))
    return tuple(filter(None, entries))


def any_of(name: str) -> str:
    """A regular expression for a list whose entries are themselves regular expressions."""
    return f"(?:{'|'.join(listed(name))})"
