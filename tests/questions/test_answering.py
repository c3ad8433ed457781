import asyncio

import pytest

from closeup.domain import MINUTE, Conflict, Forbidden, Invalid
from closeup.questions.answering import Reply
from closeup.questions.board import Board
from tests.support.town import CANTEEN, north_of


async def test_a_second_answer_replaces_the_first(town):
    witness = await town.person(CANTEEN)
    id = await town.ask()
    await town.answer(witness, id, 1)
    await town.answer(witness, id, 0, "about ten people")
    assert [(answer.choice, answer.text) for answer in town.shown(id).answers] == [(0, "about ten people")]
    assert town.shown(id).tally == (1, 0)
    assert not town.inbox(witness)


async def test_an_answer_says_whether_it_came_from_the_place(town):
    there, far, unknown = await town.person(CANTEEN), await town.person(north_of(CANTEEN, 900)), await town.person()
    id = await town.ask()
    for device in (there, far, unknown):
        await town.answer(device, id)
    assert sorted(answer.on_site for answer in town.shown(id).answers) == [False, False, True]


async def test_answers_from_elsewhere_never_settle_a_question(town):
    id = await town.ask()
    for device in await town.crowd(12, at=None):
        await town.answer(device, id)
    assert not town.shown(id).settled


async def test_an_asker_cannot_answer_even_after_unfollowing_but_a_follower_can(town):
    asker, follower = await town.crowd(2)
    id = await town.ask(by=asker)
    await town.services.asking.unfollow(asker, id)
    await town.services.asking.follow(follower, id, notify=None)
    await town.answer(follower, id)
    with pytest.raises(Forbidden):
        await town.answer(asker, id)


async def test_a_late_empty_or_unoffered_answer_is_refused(town):
    witness = await town.person(CANTEEN)
    id = await town.ask(ttl_minutes=1)
    for choice, text in [(None, " "), (2, None)]:
        with pytest.raises(Invalid):
            await town.answer(witness, id, choice, text)
    town.now += 2 * MINUTE
    with pytest.raises(Conflict):
        await town.answer(witness, id)


async def test_answers_given_at_once_are_all_counted_and_the_newest_hundred_shown(town):
    id = await town.ask()
    crowd = await town.crowd(110, at=None)
    await asyncio.gather(*(town.services.answering.answer(device, id, Reply(1), town.now) for device in crowd))
    assert town.shown(id).tally == (0, 110)
    assert len(town.shown(id).answers) == 100


async def test_a_board_loaded_from_the_database_equals_one_that_followed_the_events(town):
    witness, _ = await town.crowd(2)
    id = await town.ask()
    await town.answer(witness, id, 1, "short")
    fresh = Board(town.services.database, town.services.bus)
    await fresh.load(town.now)
    assert fresh.get(id).question == town.services.board.get(id).question


async def test_saying_the_same_again_keeps_the_answer_that_feedback_and_reports_point_at(town):
    witness, id = await town.person(CANTEEN), await town.ask()
    ids = []
    for choice in (0, 0, 1):
        await town.answer(witness, id, choice)
        ids.append(town.shown(id).answers[0].id)
    assert ids[0] == ids[1] != ids[2]


async def test_a_question_that_an_erasure_settles_leaves_every_inbox(town):
    dissenter, *agreeing = await town.crowd(3)
    id = await town.ask()
    await town.crowd(5)
    for device, choice in [(dissenter, 1), *((each, 0) for each in agreeing)]:
        await town.answer(device, id, choice)
    assert town.invited(id)
    await town.services.people.erase(dissenter, town.now)
    assert not town.invited(id)
