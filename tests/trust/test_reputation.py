import pytest

from closeup.bus import NotesChanged
from closeup.domain import DAY, Forbidden, TooMany
from closeup.questions.asking import Ask
from closeup.questions.notes import NoteDraft
from closeup.store import retention
from closeup.training.quality import from_feedback
from closeup.trust.record import PROVEN_RIGHT
from closeup.trust.rewards import ALLOWANCE, MORE_FOR_AN_ANSWER
from tests.support.town import CANTEEN


async def test_standing_earned_by_agreement_outlasts_the_links(town):
    regular = await town.person()
    for number in range(PROVEN_RIGHT):
        town.move(regular, CANTEEN)
        id = await town.ask(ttl_minutes=5)
        await town.all_answer([regular, await town.person(CANTEEN)], id, number % 2)
        await town.close(id)
    town.now += 2 * DAY
    await town.services.database.write(retention.forget_expired, town.now)

    standing = await town.standing(regular)
    assert (standing.proven, standing.points, standing.helped, standing.answers) == (True, 50, 5, [])
    assert [badge.id for badge in standing.badges if badge.earned] == ["borne_out", "proven"]
    town.move(regular, CANTEEN)
    await town.answer(regular, id := await town.ask(), 0)
    assert (town.shown(id).verdict.support, town.shown(id).settled) == ("one_proven", True)


async def test_a_split_brings_in_more_people(town):
    crowd = await town.crowd(2)
    id = await town.ask()
    for choice, device in enumerate(crowd):
        await town.answer(device, id, choice)
    third = await town.person(CANTEEN)
    await town.route()
    assert (town.shown(id).verdict.support, town.inbox(third)) == ("split", [id])


async def test_feedback_after_closing_counts_and_can_be_changed(town):
    asker, witness = await town.crowd(2)
    id = await town.ask(by=asker)
    await town.answer(witness, id)
    await town.close(id)
    with pytest.raises(Forbidden):
        await town.services.reputation.give_feedback(witness, id, True)
    for right, expected in (True, (1, 0, 10, 1)), (True, (1, 0, 10, 1)), (False, (0, 1, 0, 0)):
        await town.services.reputation.give_feedback(asker, id, right)
        await town.services.reputation.grade_closed()
        standing = await town.standing(witness)
        assert (standing.right, standing.wrong, standing.points, standing.helped) == expected


async def test_a_test_question_judges_by_what_the_operator_knows(town):
    right, *wrong = await town.newcomers(3, "campus")
    ask = Ask("Is the door red?", place_id=town.places["Harbour Canteen"].id)
    id = (await town.services.asking.plant(ask, 1, town.now)).question.id
    await town.all_answer(wrong, id, 0)
    await town.answer(right, id, 1)
    await town.close(id)
    assert [(await town.standing(each)).answers[0].outcome for each in (right, *wrong)] == ["right", "wrong", "wrong"]


async def test_an_answerer_sees_thanks_once_and_everyone_they_helped(town):
    asker, witness, reader = await town.crowd(3)
    id = await town.ask(by=asker)
    await town.ask()
    await town.answer(witness, id)
    for _ in range(2):
        await town.services.reputation.thank(asker, id, town.shown(id).answers[0].id)
        await town.services.reputation.note_helped(reader, id, town.now)
    assert town.shown(id).answers[0].thanks == 1
    while_open = await town.standing(witness)
    assert (while_open.thanks, while_open.points, while_open.helped, while_open.answers[0].helped) == (1, 3, 3, 3)
    await town.close(id)
    assert await town.standing(witness) == while_open


async def test_answering_on_site_earns_more_questions(town):
    person = await town.person(CANTEEN)
    for number in range(ALLOWANCE):
        await town.ask(f"Is stall {number} open?", by=person)
    with pytest.raises(TooMany, match="each answer"):
        await town.ask("Is it loud?", by=person)
    await town.answer(person, await town.ask())
    assert (await town.standing(person)).allowance.left == MORE_FOR_AN_ANSWER
    await town.ask("Is it loud?", by=person)


async def test_written_answers_come_best_first_with_the_useless_folded_and_feed_a_refit(town):
    asker = await town.person()
    id = await town.ask("How long is the wait for a table?", by=asker, choices=())
    for text in "haha no clue", "10 min":
        await town.answer(await town.person(CANTEEN), id, None, text)
    assert not town.shown(id).settled
    await town.answer(await town.person(CANTEEN), id, None, "I like turtles")
    best, *rest = town.shown(id).answers
    assert (best.text, best.folded, [answer.folded for answer in rest]) == ("10 min", False, [True, True])
    await town.services.reputation.give_feedback(asker, id, True)
    ((thread, good, _),) = await town.services.database.read(from_feedback)
    assert (thread.replies[0].text, good) == ("10 min", [True])


async def test_a_note_from_someone_on_site_shows_in_searches_until_it_expires(town):
    there, away, notes = await town.person(CANTEEN), await town.person(), town.services.notes
    draft = NoteDraft(town.places["Harbour Canteen"].id, "Lift B is out")
    with pytest.raises(Forbidden):
        await notes.post(away, draft, town.now)
    note = await notes.post(there, draft, town.now)
    await notes.post(there, NoteDraft(draft.place_id, "No soup left"), town.now + 1)

    async def found(now):
        result = await town.services.search.run("is the lift working at harbour canteen", now, place_id=draft.place_id)
        return [each.text for each in result.notes]

    assert await found(town.now) == ["Lift B is out", "No soup left"]
    assert note.text not in await found(note.expires_at.timestamp() + 1)
    await town.services.people.erase(there, town.now)
    await notes.refresh(town.now)
    assert await found(town.now) == []


async def test_notes_are_posted_and_withdrawn_without_reading_them_all_even_during_a_reading(town, monkeypatch):
    there, services, place = await town.person(CANTEEN), town.services, town.places["Harbour Canteen"].id
    old = await services.notes.post(there, NoteDraft(place, "Lift B is out"), town.now)
    read, readings = services.database.read, []

    async def overtaken(*work):
        readings.append(await read(*work))
        await services.notes.withdraw(there, old.id, town.now)
        await services.notes.post(there, NoteDraft(place, "No soup left"), town.now)
        return readings[-1]

    monkeypatch.setattr(services.database, "read", overtaken)
    services.bus.publish(NotesChanged())
    await services.notes.refresh(town.now)
    await services.notes.refresh(town.now)
    assert len(readings) == 1
    assert [note.text for note in services.notes.at(place, town.now)] == ["No soup left"]
