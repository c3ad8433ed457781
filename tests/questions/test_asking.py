import asyncio

import pytest

from closeup import geo
from closeup.domain import HOUR, MINUTE, Invalid
from closeup.questions.asking import Ask
from tests.support.town import CANTEEN, QUEUE, north_of


async def test_the_same_question_in_other_words_is_joined(town):
    assert await town.ask(QUEUE) == await town.ask("is the line long at harbour canteen")


async def test_opposites_other_subjects_other_choices_and_other_places_stay_apart(town):
    ids = [
        await town.ask("Is the car park full?"),
        await town.ask("Is the car park free?"),
        await town.ask("Is the bike rack full?"),
        await town.ask("Is the car park full?", choices=("No", "Yes")),
        await town.ask("Is the car park full?", choices=()),
        await town.ask("Is the car park full?", place="Linden Library"),
    ]
    assert len(set(ids)) == len(ids)


async def test_ten_who_ask_at_once_share_one_question(town):
    ask = Ask(QUEUE, town.places["Harbour Canteen"].id)
    askers = await town.crowd(10, at=None)
    outcomes = await asyncio.gather(*(town.services.asking.ask(asker, ask, town.now) for asker in askers))
    assert len({posting.question.id for posting, _ in outcomes}) == 1
    assert sum(is_new for _, is_new in outcomes) == 1


async def test_parts_of_a_very_large_place_are_asked_about_apart(town):
    stadium = town.places["Northgate Stadium"]
    north, south = (north_of((stadium.lat, stadium.lon), metres) for metres in (200, -200))
    ids = [await town.ask("Is the bar busy?", place="Northgate Stadium", at=part) for part in (north, south, north)]
    assert ids[0] == ids[2] != ids[1]
    assert town.shown(ids[0]).place.name == "Northgate Stadium"


async def test_a_question_at_a_point_shows_only_its_cell(town):
    shown = town.shown(await town.ask("Is it raining here?", place=None, at=CANTEEN))
    assert shown.place is None
    assert (shown.lat, shown.lon) == geo.snap(*CANTEEN, 150) != CANTEEN


async def test_an_expired_question_is_not_joined(town):
    first = await town.ask(ttl_minutes=1)
    town.now += 2 * MINUTE
    assert await town.ask() != first


async def test_joining_after_the_answers_went_stale_asks_again_and_extends_the_life(town):
    early = await town.crowd(2)
    id = await town.ask(ttl_minutes=180)
    for witness in early:
        await town.answer(witness, id)
    await town.wait(2.5 * HOUR)
    late = await town.person(CANTEEN)
    await town.route()
    assert not town.inbox(late)

    assert await town.ask(ttl_minutes=60) == id
    assert town.inbox(late) == [id]
    assert town.shown(id).expires_at.timestamp() == pytest.approx(town.now + HOUR, abs=1)


async def test_the_next_searcher_gets_an_answer_while_it_is_fresh(town):
    witness = await town.person(CANTEEN)
    id = await town.ask(ttl_minutes=1)
    await town.answer(witness, id)

    async def answered(query):
        return [question.id for question in (await town.services.search.run(query, town.now)).answered]

    await town.wait(2 * MINUTE)
    assert town.shown(id).state == "closed"
    assert await answered("harbour canteen long queue now") == [id]
    assert not await answered("is it raining at harbour canteen")
    await town.wait(3 * HOUR)
    assert not await answered("harbour canteen long queue now")


async def test_text_is_stored_as_one_printable_line(town):
    id = await town.ask("Is the\x00 gate\n\x1b[31m\u202e shut?")
    assert (await town.services.board.fetch(id)).public.text == "Is the gate [31m shut?"


@pytest.mark.parametrize("choices", [("Only",), ("Same", "same"), ("Fine", " ")])
async def test_choices_that_cannot_be_told_apart_are_refused(town, choices):
    with pytest.raises(Invalid, match="choices"):
        await town.ask(choices=choices)


async def test_a_late_remark_from_elsewhere_does_not_make_an_old_verdict_fresh(town):
    early = await town.crowd(2)
    id = await town.ask(ttl_minutes=180)
    for witness in early:
        await town.answer(witness, id)
    await town.wait(50 * MINUTE)
    await town.answer(await town.person(), id, None, "ok thanks")
    late = await town.person(CANTEEN)
    assert await town.ask() == id
    assert not town.shown(id).settled
    assert town.inbox(late) == [id]


@pytest.mark.parametrize(
    ("query", "name"), [("unicafe rotunda queue", "UniCafe Rotunda"), ("ironworks gym busy now", "Ironworks Gym")]
)
async def test_a_places_whole_name_in_a_search_is_taken_as_the_name(town, query, name):
    for other in ("UniCafe", "Ironworks", name):
        await town.services.places.save(None, name=other, lat=48.2, lon=16.37 + len(other) / 1000)
    found = await town.services.search.run(query, town.now)
    assert (found.place_text, found.places[0].name) == (name.lower(), name)
    assert name.split()[1].lower() not in found.suggestion.template
