import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from closeup.places.importing import import_files
from closeup.services import open_services
from closeup.settings import Settings
from closeup.store.database import open_database
from tests.support.postgres import Postgres
from tests.support.town import Town, write_places

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def new_postgres_database():
    with Postgres() as postgres:
        yield postgres.new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, tmp_path):
    """An empty installation, once on each database."""
    url = request.getfixturevalue("new_postgres_database")() if request.param == "postgresql" else ""
    return Settings(data=tmp_path / "data", database_url=url, rate_limits="off")


@pytest.fixture
async def database(settings):
    async with open_database(settings) as database:
        yield database


@pytest.fixture
async def town(settings, database, tmp_path):
    await import_files(database, settings.data, [write_places(tmp_path / "places.csv")])
    async with open_services(settings) as services:
        yield Town(services)
