import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from closeup.settings import Settings
from closeup.store.database import open_database
from tests.support.postgres import running_postgres

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def new_postgres_database():
    with running_postgres() as new_database:
        yield new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, tmp_path):
    """An empty installation, once on each database."""
    url = request.getfixturevalue("new_postgres_database")() if request.param == "postgresql" else ""
    return Settings(data=tmp_path / "data", database_url=url)


@pytest.fixture
async def database(settings):
    async with open_database(settings) as database:
        yield database
