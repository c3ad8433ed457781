"""Gathers every side-by-side timing of a run into one table, printed at its end."""

import pytest

from bench.city import City
from tests.support.server import Installation

ROWS = pytest.StashKey[list[str]]()


def pytest_configure(config):
    config.stash[ROWS] = []


@pytest.fixture
def compare(request):
    """`compare(work, ours, peer, theirs)`, with each side a `bench.load.Timing`. A row may have no peer."""

    def add(work, ours, peer="", theirs=None):
        ratio = f"{ours.per_second / theirs.per_second:.2f}×" if theirs else ""
        request.config.stash[ROWS].append(f"| {work} | {_cells(ours)} | {peer} | {_cells(theirs)} | {ratio} |")

    return add


def pytest_terminal_summary(terminalreporter, config):
    if rows := config.stash[ROWS]:
        terminalreporter.section("side by side")
        head = "| work | a second | p50 ms | p99 ms | beside | a second | p50 ms | p99 ms | ratio |"
        terminalreporter.write_line("\n".join([head, "|---" * 9 + "|", *rows]))


def _cells(timing):
    return f"{timing.per_second:,.0f} | {timing.p50_ms:.3g} | {timing.p99_ms:.3g}" if timing else " | | "


@pytest.fixture(scope="session")
def city():
    return City(50_000)


@pytest.fixture
def city_server(city, tmp_path):
    """A server on the city's places, with a service key as its `key`."""
    server = Installation(tmp_path)
    server.run("places", "import", city.write(tmp_path / "city.csv"))
    server.key = server.run("keys", "create", "bench").stdout.strip()
    with server:
        yield server
