import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from closeup.devices.preferences import Preferences
from closeup.domain import Conflict, Invalid
from closeup.services import open_services
from closeup.settings import Settings
from closeup.store import migrate, sole_server
from closeup.store.backup import BLANKED, LEFT_OUT, back_up, restore
from tests.support.town import CANTEEN, Town


async def test_a_backup_moves_an_installation_to_the_other_database_without_its_links(
    town, tmp_path, new_postgres_database
):
    (asker, token), witness = await town.services.identities.create(), await town.person(CANTEEN)
    await town.services.people.save_preferences(asker, Preferences(per_day=7), town.now)
    await town.services.people.check_in(witness, town.places["Harbour Canteen"].id, 60, town.now)
    id = await town.ask(by=asker)
    await town.answer(witness, id, 1, "about ten people")
    source = town.services.settings
    await back_up(source, tmp_path / "backup")

    target = replace(source, data=tmp_path / "new", database_url="" if source.database_url else new_postgres_database())
    await restore(target, tmp_path / "backup", replace=False)

    async with open_services(target) as services:
        moved = Town(services)
        assert moved.places == town.places
        assert moved.shown(id) == town.shown(id)
        assert (await services.identities.look_up(token)).id == asker
        assert (await services.people.preferences(asker)).per_day == 7
        await moved.answer(await moved.person(CANTEEN), id)
    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        rows = list(backup.iterdump())
    assert not [row for row in rows if (asker in row or witness in row) and (id in row or "Canteen" in row)]


def test_no_table_that_names_a_device_reaches_a_backup_by_oversight():
    tables = migrate.all_tables().sorted_tables
    naming = {table.name for table in tables for key in table.foreign_keys if key.column.table.name == "devices"}
    assert naming - LEFT_OUT - BLANKED.keys() == {"blocks", "push_subscriptions", "tokens", "usual_places"}


async def test_nothing_is_overwritten_unasked(town, tmp_path):
    settings, file = town.services.settings, tmp_path / "backup"
    file.write_text("my notes")
    with pytest.raises(Conflict, match="left alone"):
        await back_up(settings, file)
    with pytest.raises(Invalid, match="not a CloseUp backup"):
        await restore(settings, file, replace=True)
    assert file.read_text() == "my notes"

    file.unlink()
    await back_up(settings, file)
    later = await town.person()
    with pytest.raises(Conflict, match="--replace"):
        await restore(settings, file, replace=False)
    async with sole_server.claim(settings):
        with pytest.raises(Conflict, match="Another server"):
            await restore(settings, file, replace=True)
    assert (await town.services.people.export(later))["device"]
    await restore(settings, file, replace=True)
    assert not (await town.services.people.export(later))["device"]


async def test_a_backup_that_is_cut_short_or_from_a_newer_release_is_refused(database, settings, tmp_path):
    file, target = tmp_path / "backup", Settings(data=tmp_path / "new")
    await back_up(settings, file)
    (tmp_path / "half").write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(Invalid, match="damaged"):
        await restore(target, tmp_path / "half", replace=False)
    with closing(sqlite3.connect(file)) as backup, backup:
        backup.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Conflict, match="newer"):
        await restore(target, file, replace=False)
