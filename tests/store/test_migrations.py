import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from closeup.domain import Conflict
from closeup.services import open_services
from closeup.settings import Settings
from closeup.store import migrate
from closeup.store.database import connect, open_database

FORMATS = Path(__file__).with_name("formats")


async def test_the_migrations_make_exactly_the_declared_tables(database):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), migrate.all_tables())

    assert await database.read(differences) == []


async def test_data_from_a_newer_release_is_refused_untouched(database, settings):
    await database.write(lambda connection: connection.execute(text("UPDATE alembic_version SET version_num = '9999'")))
    with pytest.raises(Conflict, match="newer CloseUp"):
        async with open_database(settings):
            pass
    async with connect(settings) as same:
        assert await same.read(lambda connection: connection.scalar(text("SELECT * FROM alembic_version"))) == "9999"


@pytest.mark.parametrize("revision", migrate.REVISIONS)
async def test_a_kept_sample_of_each_format_opens_whole(revision, tmp_path):
    """Each sample is a dump of the same small installation, by the release that brought the format in."""
    with closing(sqlite3.connect(tmp_path / "closeup.db")) as sample:
        sample.executescript((FORMATS / f"{revision}.sql").read_text())
    async with open_services(Settings(data=tmp_path)) as services:
        asker = (await services.identities.look_up("the-askers-token")).id
        [posting] = await services.people.followed(asker)
        assert (await services.people.preferences(asker)).per_day == 7
        assert [(answer.choice, answer.text) for answer in posting.public.answers] == [(1, "about ten people")]
        assert posting.public.verdict.choice == 1
        assert services.places.find("harbor canteen", None, 1)[0].id == posting.public.place.id
        assert "users" in (await services.identities.look_up("cuk_the-service-key")).scopes
