from itertools import count

import pytest

from tests.support.server import Installation
from tests.support.town import CANTEEN, north_of, write_places

_spots = count(1)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    installation = Installation(folder)
    installation.run("places", "import", write_places(folder / "places.csv"))
    with installation:
        yield installation


@pytest.fixture(scope="session")
def key(server):
    return server.run("keys", "create", "tests").stdout.strip()


@pytest.fixture
def spot():
    """A point of the test's own, far from every other test's phones."""
    return north_of(CANTEEN, -5000 * next(_spots))
