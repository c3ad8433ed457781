"""The archive among the real services, on both databases."""

import asyncio
from contextlib import aclosing

import psutil
import pytest
from sqlalchemy import update

from closeup.archive import importing, reading
from closeup.archive.service import Archive
from closeup.bus import Bus, QuestionRemoved
from closeup.domain import DAY, Unavailable
from closeup.store import archive, retention
from closeup.store.tables import questions
from tests.support.past import FAQ, ask_and_close, busy_fridays, write_faq
from tests.support.town import QUEUE


async def related(town, query, place=None):
    await town.services.archive.catch_up()
    return await town.services.archive.related(query, town.places.get(place), 10)


async def test_closed_questions_are_found_and_what_is_erased_never_shows(town, settings):
    asker, answerer, people = await town.person(), await town.person(), town.services.people
    await town.ask("Is the queue moving?", ttl_minutes=1)  # nobody answers it
    await town.ask("Is the queue outside long?")  # it stays open
    earlier = await ask_and_close(town, choice=1)
    await town.wait(DAY / 100)
    latest = await ask_and_close(town, "Is there a long line right now?", said="Down to the quayside", asker=asker)
    elsewhere = await ask_and_close(town, "Is there a long queue?", "Linden Library", said="Zigzagging", by=answerer)

    found = await related(town, "long queue", "Harbour Canteen")
    assert [(one.id, one.at_place) for one in found] == [(latest, True), (elsewhere, False)]
    assert (found[0].verdict, found[0].answers, found[0].source) == ("Yes", ["Down to the quayside"], None)
    assert found[0].as_of == town.shown(latest).answers[0].created_at

    await people.erase(asker, town.now)
    await people.erase(answerer, town.now)
    assert await town.services.archive.related("long queue", None, 10) == []  # though the index has not heard yet
    assert [(one.id, one.verdict) for one in await related(town, "long queue")] == [(earlier, "No")]
    stored = b"".join(file.read_bytes() for file in settings.data.rglob("*") if file.is_file())
    assert b"quaysid" not in stored
    assert b"igzag" not in stored


async def test_a_pattern_outlasts_the_links_to_its_reporters(town):
    now, canteen = town.now, town.places["Harbour Canteen"]
    await busy_fridays(town)
    await town.services.database.write(retention.forget_expired, now + DAY)
    usual = await town.services.archive.usual(canteen, QUEUE, now)
    assert usual.time_zone == "Europe/Vienna"
    assert "Usually a long queue on Fridays around noon (14 reports)" in [h.summary for h in usual.patterns[0].hours]
    assert await town.services.archive.usual(canteen, QUEUE, now + 365 * DAY) is None


async def test_an_index_follows_imports_and_recovers_from_damage_and_from_a_crash(database, settings, tmp_path):
    async def load(rows, source="faq", only=False):
        asked = reading.read(write_faq(tmp_path / "faq.csv", rows), reading.Layout()).questions
        return await importing.store(database, settings.models, source, asked, only=only)

    async def answers(query):
        await past.catch_up()
        return [answer for one in await past.related(query, None, 1) for answer in one.answers]

    others = set(psutil.Process().children())
    async with aclosing(Archive(database, Bus(), settings)) as past:
        assert await answers("borrow a laptop") == []
        assert set(psutil.Process().children()) == others  # an empty archive costs no process

        assert await load(FAQ) == {"added": 8}
        await database.write(lambda connection: connection.execute(update(archive.entries).values(vector=b"torn")))
        assert await answers("puppy at the seaside") == ["Only beyond the lifeguard hut."]

        changed = [*FAQ[:4], ("Can I borrow a laptop?", "Not any more.")]
        assert await load(changed, only=True) == {"unchanged": 4, "updated": 1, "removed": 3}
        assert await load(FAQ[:1], "another") == {"added": 1}
        assert await load(FAQ[:1], "another") == {"unchanged": 1}
        assert (await answers("borrow a laptop"), await answers("dogs beach")) == (["Not any more."], [])

        abandoned = asyncio.create_task(past.related("library hours", None, 1))
        await asyncio.sleep(0)
        abandoned.cancel()
        assert await answers("borrow a laptop") == ["Not any more."]

        (worker,) = set(psutil.Process().children()) - others
        worker.kill()
        with pytest.raises(Unavailable):
            await answers("borrow a laptop")
        assert await answers("borrow a laptop") == ["Not any more."]
    assert set(psutil.Process().children()) == others


async def test_a_hidden_question_gives_way_to_the_one_before_it(town):
    earlier, latest = await ask_and_close(town), await ask_and_close(town, choice=1)
    assert [one.id for one in await related(town, "long queue")] == [latest]
    hide = update(questions).where(questions.c.id == latest).values(hidden=True)
    await town.services.database.write(lambda connection: connection.execute(hide))
    assert await town.services.archive.related("long queue", None, 10) == []
    town.services.bus.publish(QuestionRemoved(latest))
    assert [one.id for one in await related(town, "long queue")] == [earlier]


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
async def test_a_question_that_closed_as_the_database_failed_is_filed_once_it_is_back(town, monkeypatch):
    async def away(*_):
        raise Unavailable("The database is away.")

    await town.services.archive.catch_up()
    id = await ask_and_close(town)
    with monkeypatch.context() as outage:
        outage.setattr(town.services.database, "write", away)
        with pytest.raises(Unavailable):
            await town.services.archive.catch_up()
    assert [one.id for one in await related(town, "long queue")] == [id]
