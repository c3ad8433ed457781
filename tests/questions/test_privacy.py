import msgspec
import pytest
from sqlalchemy import select

from closeup.domain import DAY, HOUR, MINUTE, NotFound
from closeup.store import retention
from closeup.store.tables import questions
from tests.support.town import CANTEEN, north_of

HOME = north_of(CANTEEN, 30_000)


async def test_one_resident_leaving_changes_nothing_that_an_asker_sees(town):
    async def probe(text):
        shown = town.shown(await town.ask(text, place=None, at=HOME))
        return shown.version, shown.reach, shown.settled, shown.answers

    resident = await town.person(HOME)
    standing = await town.ask("Is it foggy here?", place=None, at=HOME, ttl_minutes=600)
    at_home, before = await probe("Is it raining here?"), town.shown(standing)
    assert standing in town.inbox(resident)

    town.now += 2 * HOUR
    town.move(resident, north_of(HOME, 5000))
    assert await probe("Is it windy here?") == at_home
    assert not town.inbox(resident)
    assert town.shown(standing) == before


async def test_nothing_shown_names_a_device(town):
    asker, witness, invited = await town.crowd(3)
    id = await town.ask(by=asker)
    await town.answer(witness, id)
    shown = msgspec.json.encode(town.shown(id)).decode()
    assert not any(device in shown for device in (asker, witness, invited))


async def test_links_go_a_day_after_closing_and_totals_stay(town):
    asker, witness = await town.crowd(2)
    id = await town.ask(by=asker, ttl_minutes=10)
    await town.answer(witness, id)

    async def links_after(seconds):
        await town.wait(seconds)
        await town.services.database.write(retention.forget_expired, town.now)
        exports = [await town.services.people.export(device) for device in (asker, witness)]
        return id in str(exports)

    assert await links_after(DAY)
    assert not await links_after(11 * MINUTE)
    await town.services.board.catch_up(town.now)
    assert town.services.board.get(id) is None
    assert (await town.services.board.fetch(id)).public.tally == (1, 0)


async def test_erasing_takes_the_answers_and_the_questions_nobody_else_asked(town):
    leaver = await town.person(CANTEEN)
    own, shared = await town.ask("Is the zebra awake?", by=leaver), await town.ask("Is it busy?", by=leaver)
    await town.ask("Is it busy?")
    answered = await town.ask()
    await town.answer(leaver, answered, 0, "a quokka is first in line")

    await town.services.people.erase(leaver, town.now)

    with pytest.raises(NotFound):
        await town.services.board.fetch(own)
    assert town.shown(shared).state == "open"
    assert (town.shown(answered).answers, town.shown(answered).tally) == ([], (0, 0))
    assert town.services.presence.position(leaver, town.now) is None
    stored = b"".join(file.read_bytes() for file in town.services.settings.data.rglob("*") if file.is_file())
    assert not any(trace in stored for trace in (leaver.encode(), b"zebra", b"quokka"))


async def test_erasing_a_question_refunds_nobodys_budget_and_leaves_nothing_after_a_day(town):
    local = await town.person(CANTEEN)
    for _ in range(5):
        asker = await town.person()
        await town.ask(by=asker)
        await town.services.people.erase(asker, town.now)
        assert not town.inbox(local)
    assert len((await town.services.people.export(local))["invitations"]) == 3
    await town.services.database.write(retention.forget_expired, town.now + 2 * DAY)
    assert not await town.services.database.read(lambda connection: connection.execute(select(questions)).all())


async def test_a_service_keys_place_on_a_home_does_not_show_whether_anyone_is_in(town):
    await town.person(HOME)
    town.places["Probe"] = await town.services.places.put("key:probe", name="Probe", lat=HOME.lat, lon=HOME.lon)
    id = await town.ask("Is it foggy?", place="Probe")
    assert town.invited(id)
    assert town.shown(id).reach == "nobody_nearby"
