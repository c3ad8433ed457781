import asyncio
import random
import shutil

import pytest
from sqlalchemy import func, select

from closeup.domain import Box, Conflict, Invalid, NotFound, Point
from closeup.places import Places, builder, importing, overlay
from closeup.places.importing import import_files
from closeup.store import places as store

WREN, PIER = ("Wren Cafe", 1.0, 2.0, "cafe", "4 Mill St"), ("Pier Nine", 1.01, 2.0)


@pytest.fixture
def load(database, settings, table):
    async def load(rows, name="places.csv", **options):
        (report,) = await import_files(database, settings.data, [table(rows, name)], **options)
        return report

    return load


@pytest.fixture
async def places(database, settings, load):
    await load([WREN, PIER])
    return await Places.open(database, settings.data)


def counts(report):
    return report.added, report.updated, report.unchanged, report.removed, report.kept


def stored(connection):
    return connection.scalar(select(func.count()).select_from(store.records))


async def refreshed(places, count):
    for _ in range(300):
        await places.refresh()
        if places.count == count:
            return True
        await asyncio.sleep(0.05)
    return False


async def test_an_empty_installation_answers_everything_with_nothing(database, settings):
    places = await Places.open(database, settings.data)
    assert (places.count, places.bounds, places.get("x"), places.attributions) == (0, None, None, [])
    assert places.find("cafe", Point(1, 2)) == places.nearby(Point(1, 2), 500, 5) == []
    assert places.within(Box(0, 0, 9, 9), 5) == places.prominent(5) == []


async def test_importing_twice_doubles_nothing(database, load, places):
    assert counts(await load([PIER, WREN, WREN])) == (0, 0, 2, 0, 0)
    assert await database.read(stored) == 2


async def test_a_place_keeps_its_id_when_it_is_moved_or_renamed(load, places):
    await load([{"name": "Pier Nine", "lat": 1.01, "lon": 2, "id": "7"}])
    before = [places.find(name)[0].id for name in ("wren", "pier")]
    report = await load([("Wren Cafe", 1.0005, 2.0), {"name": "Harbour Deck", "lat": 1.01, "lon": 2, "id": "7"}])
    await places.refresh()
    assert counts(report) == (0, 2, 0, 0, 0)
    assert [(places.get(id).name, places.get(id).lat) for id in before] == [
        ("Wren Cafe", 1.0005),
        ("Harbour Deck", 1.01),
    ]


async def test_only_replacing_or_closing_drops_a_place(load):
    await load([WREN, PIER, ("Old Mill", 5, 5)])
    assert counts(await load([WREN])) == (0, 0, 1, 0, 2)
    assert counts(await load([{"name": "Old Mill", "lat": 5, "lon": 5, "status": "closed"}])) == (0, 0, 0, 1, 2)
    assert counts(await load([WREN], replace=True)) == (0, 0, 1, 1, 0)


async def test_a_failed_import_changes_nothing(database, settings, table, places):
    sources = await database.read(store.list_sources)
    for faulty in ([("Swapped", 103, 1)], []):
        with pytest.raises(Invalid, match="faulty"):
            await import_files(database, settings.data, [table([("New", 3, 3)]), table(faulty, "faulty.csv")])
    assert (await database.read(store.list_sources), await database.read(stored)) == (sources, 2)


async def test_the_rows_of_a_killed_import_never_show_and_are_cleared_away(database, settings, load):
    await database.write(store.begin_source, 7, 1000.0)
    await database.write(store.add_records, 7, 0, [store.Record("Ghost", 1, 1)], 1000.0)
    assert (await Places.open(database, settings.data)).count == 0
    await load([WREN])
    assert await database.read(stored) == 1


async def test_of_two_imports_of_one_source_at_once_only_one_lands(database, settings, table):
    files = [table([WREN], "a.csv"), table([PIER], "b.csv")]
    both = (import_files(database, settings.data, [file], source="town") for file in files)
    outcomes = await asyncio.gather(*both, return_exceptions=True)
    assert sum(isinstance(outcome, Conflict) for outcome in outcomes) == 1
    assert await database.read(stored) == 1


async def test_a_source_brings_its_attribution_and_can_be_removed(database, settings, load, places):
    await load([("Zebra Hall", 3, 3)], "halls.csv", attribution="© Ashby Council")
    assert await refreshed(places, 3)
    assert places.attributions == ["© Ashby Council"]
    await importing.remove_source(database, settings.data, "halls.csv")
    assert await refreshed(places, 2)
    assert (places.find("zebra"), places.attributions) == ([], [])
    assert len(list((settings.data / "places").iterdir())) == 1
    with pytest.raises(NotFound):
        await importing.remove_source(database, settings.data, "halls.csv")


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
async def test_another_machines_import_is_indexed_while_the_old_places_serve(database, table, places, tmp_path):
    rows = [(f"Stall {number}", 4 + number / 1000, 4) for number in range(builder.BUILT_IN_PLACE + 1)]
    await import_files(database, tmp_path / "other machine", [table(rows, "stalls.csv")])
    arriving = asyncio.create_task(refreshed(places, len(rows) + 2))
    while not arriving.done():
        assert places.find("wren")
        await asyncio.sleep(0.02)
    assert places.find("stall 2000")[0].lat == 6


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
@pytest.mark.parametrize("harm", [lambda file: shutil.rmtree(file.parent), lambda file: file.write_bytes(b"?" * 99)])
async def test_a_missing_or_damaged_index_is_rebuilt(database, settings, load, harm):
    await load([WREN])
    harm(next(settings.data.glob("places/*/*.term")))
    assert (await Places.open(database, settings.data)).find("wren")


async def test_a_correction_shows_at_once_everywhere_and_outlives_an_import(database, settings, load, places):
    other_node, wren = await Places.open(database, settings.data), places.find("wren")[0]
    corrected = await places.save(wren.id, name="Wren & Finch", lat=1.5, lon=2, floor="2")
    assert (corrected.id, corrected.floor, places.count) == (wren.id, "2", 2)
    await load([WREN, PIER], replace=True)
    await other_node.refresh()
    for node in (places, other_node):
        assert node.find("wren") == node.find("finhc") == [node.get(wren.id)] == [corrected]
        assert node.nearby(Point(1, 2), 500, 5) == []


async def test_a_removed_place_stays_away(load, places):
    wren = places.find("wren")[0]
    await places.remove(wren.id)
    await load([WREN, PIER, ("Zebra Hall", 3, 3)])
    assert await refreshed(places, 2)
    assert (places.get(wren.id), places.find("wren")) == (None, [])
    assert {place.name for place in places.within(Box(0, 0, 9, 9), 9)} == {"Pier Nine", "Zebra Hall"}


async def test_places_under_callers_own_ids_stay_apart_and_can_return(places):
    vans = await asyncio.gather(*(places.put(f"key:{n}", name="Taco Van", lat=7, lon=7, extent_m=5) for n in range(3)))
    assert [(van.id, van.extent_m) for van in vans] == [("key:0", 5), ("key:1", 5), ("key:2", 5)]
    await places.remove("key:0")
    assert len(places.find("taco van")) == 2
    assert (await places.put("key:0", name="Taco Van", lat=8, lon=8)).lat == 8


async def test_a_faulty_edit_is_refused(places):
    for fault in ({"name": " "}, {"name": "x" * 999}, {"lat": 91}, {"lon": float("nan")}, {"extent_m": -1}):
        with pytest.raises(Invalid):
            await places.save(None, **{"name": "Wren", "lat": 1, "lon": 1} | fault)
    with pytest.raises(NotFound):
        await places.save("unknown", name="Wren", lat=1, lon=1)


async def test_a_corrected_branch_does_not_beat_a_nearer_one(load, places):
    await load([("Nimbo", 1 + step / 40, 2) for step in range(1, 6)], "chain.csv")
    assert await refreshed(places, 7)
    far = places.nearby(Point(1.125, 2), 50, 1)[0]
    await places.save(far.id, name="Nimbo", lat=1.125, lon=2, address="1 Far Road")
    assert places.find("nimbo", Point(1, 2))[0].lat == 1.025


async def test_edits_stay_right_on_every_node_as_the_latest_settle_among_the_rest(
    database, settings, places, monkeypatch
):
    monkeypatch.setattr(overlay, "MOST_RECENT", 3)
    nodes, chance, lats = [places, await Places.open(database, settings.data)], random.Random(1), {}
    for step in range(20):
        node, van = chance.choice(nodes), f"key:{chance.randrange(6)}"
        if van in lats and node.get(van) and chance.random() < 0.3:
            await node.remove(van)
            del lats[van]
        else:
            lats[van] = (await node.put(van, name="Taco Van", lat=step, lon=7)).lat
        assert {place.id: place.lat for place in node.find("taco van")} == lats
        assert node.count == len(lats) + 2
