"""Each way to abuse CloseUp, played out on the real services."""

import asyncio

import pytest

from closeup.devices.identities import Caller
from closeup.devices.preferences import Preferences
from closeup.domain import DAY, HOUR, MINUTE, Conflict, Forbidden, NotFound, Refused, TooMany
from closeup.questions.answering import Reply
from closeup.questions.authors import FLOOD
from closeup.questions.moderation import Report, Subject
from closeup.questions.notes import NoteDraft
from closeup.store import cases, questions, retention
from tests.support.town import CANTEEN, north_of

YES, NO = 0, 1


async def test_a_farm_of_newcomers_settles_a_question_unopposed_and_gains_nothing(town):
    farm = await town.newcomers(6, "farm")
    (asker,) = await town.newcomers(1, "farm", at=None)
    id = await town.ask(by=asker)
    await town.all_answer(farm, id, NO)
    assert town.shown(id).settled
    await town.services.reputation.give_feedback(asker, id, True)
    await town.services.reputation.thank(asker, id, town.shown(id).answers[-1].id)
    assert town.shown(id).answers[-1].id not in str(await town.services.people.export(farm[-1]))
    await town.close(id)
    assert {((each := await town.standing(device)).points, each.right) for device in farm} == {(0, 0)}


async def test_a_flood_of_newcomers_cannot_outvote_three_proven_people_even_once_the_links_are_gone(town):
    id = await town.ask()
    await town.all_answer(await town.proven(3), id, YES)
    farm = await town.newcomers(105, "farm")
    await asyncio.gather(*(town.services.answering.answer(device, id, Reply(NO), town.now) for device in farm))
    shown = town.shown(id)
    assert (shown.tally, shown.verdict.choice, len(shown.answers)) == ((3, 105), YES, 100)

    await town.close(id)
    await town.services.database.write(retention.forget_expired, town.now + 2 * DAY)
    (stored,) = await town.services.database.read(questions.get_many, [id])
    assert stored == await town.services.database.read(questions.get, id) == town.services.board.get(id).question


async def test_newcomers_from_one_source_cannot_flood_a_district_even_by_erasing_themselves(town):
    async def ask(number, source="farm", at=CANTEEN):
        (device,) = await town.newcomers(1, source, at=None)
        await town.ask(f"Is stall {number} open?", place=None, at=at, by=device)
        return device

    await town.services.people.erase(await ask(0), town.now)
    for number in range(1, FLOOD):
        await ask(number)
    with pytest.raises(TooMany, match="your network"):
        await ask(100)
    await ask(1)  # joining is free
    await ask(101, source="elsewhere")
    await ask(102, at=north_of(CANTEEN, 9000))
    town.now += HOUR / FLOOD + 1
    await ask(103)


async def test_a_position_that_jumps_is_not_on_site_until_it_has_settled(town):
    jumper, traveller = await town.crowd(2, at=north_of(CANTEEN, 50_000))
    id = await town.ask(ttl_minutes=120)

    async def on_site(device):
        town.move(device, CANTEEN, activity="walking")
        await town.answer(device, id)
        return town.shown(id).answers[0].on_site

    town.now += 10
    assert not await on_site(jumper)
    town.now += 40 * MINUTE
    assert await on_site(traveller)
    assert await on_site(jumper)


async def test_check_ins_cannot_carry_someone_across_town_in_a_moment(town):
    hopper, seen = await town.person(), []
    for name in "Harbour Canteen", "Sky Cinema":
        await town.services.people.check_in(hopper, town.places[name].id, 60, town.now)
        await town.answer(hopper, id := await town.ask("Is it busy?", place=name))
        seen.append(town.shown(id).answers[0].on_site)
    assert seen == [True, False]


async def test_harmful_words_reach_nobody_by_any_way_in(town):
    witness = await town.person(CANTEEN)
    with pytest.raises(Refused, match="particular person"):
        await town.ask("Is my ex there?")
    with pytest.raises(Refused, match="Links"):
        await town.ask("Which is better?", choices=("example.com", "Neither"))
    assert not town.inbox(witness)
    id = await town.ask()
    with pytest.raises(Refused, match="Phone"):
        await town.answer(witness, id, YES, "call 9123 4567")
    with pytest.raises(Refused, match="hurt"):
        await town.services.notes.post(witness, NoteDraft(town.places["Harbour Canteen"].id, "you idiot"), town.now)
    assert not town.shown(id).answers

    await town.services.places.save(None, name="Bitchin Burgers Bitch Bar", lat=CANTEEN.lat, lon=CANTEEN.lon)
    await town.answer(witness, id, YES, "shorter at Bitchin Burgers Bitch Bar")


async def test_reports_hide_a_question_only_from_three_sources_and_the_operator_has_the_last_word(town):
    witness, moderation = await town.person(CANTEEN), town.services.moderation
    id = await town.ask()

    async def report(devices):
        for device in devices:
            await moderation.report(device, Report("question", id, "spam"), town.now)

    await report(await town.newcomers(5, "farm", at=None))
    assert town.inbox(witness) == [id]
    await report(await town.crowd(2, at=None))
    assert not town.inbox(witness)
    await town.services.board.catch_up(town.now)
    with pytest.raises(NotFound):
        await town.services.board.fetch(id)

    (case,) = await town.services.database.read(cases.listed, "open", 10)
    assert (case.id, case.reports, case.hidden) == (id, 7, True)
    await moderation.decide(id, "restore", "Harmless", town.now + 1)
    await report(await town.crowd(3, at=None))
    assert town.shown(id).state == "open"
    log = await town.services.database.read(cases.logged, 10)
    assert [(entry.action, entry.automatic) for entry in log] == [("restore", False), ("hide", True)]


async def test_a_hidden_answer_leaves_the_verdict_and_cannot_be_posted_again(town):
    troll, moderation = await town.person(CANTEEN), town.services.moderation
    id = await town.ask()
    await town.answer(troll, id, NO, "something nasty")
    case = await moderation.open_case(Subject("answer", town.shown(id).answers[0].id), town.now)
    await moderation.decide(case.id, "hide", "", town.now)
    assert (town.shown(id).answers, town.shown(id).tally, town.shown(id).verdict) == ([], (0, 0), None)
    with pytest.raises(Forbidden):
        await town.answer(troll, id, NO, "something nasty")
    await moderation.decide(case.id, "restore", "", town.now)
    assert town.shown(id).tally == (0, 1)

    await moderation.decide(case.id, "hide", "", town.now)
    await town.services.people.erase(troll, town.now)
    assert town.shown(id).tally == (0, 0)
    assert not any(entry.text for entry in await town.services.database.read(cases.logged, 10))


async def test_a_ban_hides_everything_stops_everything_and_can_be_lifted(town):
    troll, services, canteen = await town.person(CANTEEN), town.services, town.places["Harbour Canteen"].id
    own, answered = await town.ask("Is it loud?", by=troll), await town.ask()
    await town.ask("Is it cold?")
    await town.answer(troll, answered, NO, "something nasty")
    await services.notes.post(troll, NoteDraft(canteen, "More nastiness"), town.now)
    nasty = town.shown(answered).answers[0].id
    await services.moderation.report(await town.person(), Report("answer", nasty, "abuse"), town.now)
    await town.answer(troll, answered, NO, "nothing to see")

    case = await services.moderation.decide(nasty, "ban", "Harassment", town.now)

    await services.notes.refresh(town.now)
    assert "something nasty" in case.text
    assert services.board.get(own) is None
    assert town.shown(answered).answers == services.notes.at(canteen, town.now) == []
    assert not town.inbox(troll)
    town.now += 2 * HOUR
    town.move(troll, CANTEEN)
    pending = await town.ask("Is it dark?")
    assert not town.inbox(troll)
    for attempt in town.answer(troll, pending), town.ask("Is it wet?", by=troll):
        with pytest.raises(Forbidden, match="barred"):
            await attempt
    ((ban, _, reason),) = await services.database.read(cases.bans)
    assert reason == "Harassment"
    await services.moderation.lift_ban(ban, town.now)
    await town.answer(troll, pending)
    await services.people.erase(troll, town.now)


async def test_erasing_a_keys_user_keeps_their_ban_and_nothing_else(town):
    services, key = town.services, Caller("key", "app")
    troll, anonymous = await services.identities.user_of(key, "troll"), await town.person()
    await services.people.save_preferences(troll, Preferences(per_day=7), town.now)
    for device, text in (troll, "Is it loud?"), (anonymous, "Is it cold?"):
        case = await services.moderation.open_case(Subject("question", await town.ask(text, by=device)), town.now)
        await services.moderation.decide(case.id, "ban", "Spam", town.now)
        await services.people.erase(device, town.now)

    ((table, [row]),) = [(table, rows) for table, rows in (await services.people.export(troll)).items() if rows]
    assert (table, {name for name in row if row[name]}) == ("device", {"id", "ban_id", "banned_at", "ban_reason"})
    with pytest.raises(Forbidden, match="barred"):
        await town.ask(by=await services.identities.user_of(key, "troll"))
    ((ban, _, _),) = await services.database.read(cases.bans)
    await services.moderation.lift_ban(ban, town.now)
    await town.ask(by=troll)


async def test_a_case_loses_its_author_and_its_reporters_with_the_other_links(town):
    author, reporter = await town.crowd(2)
    id = await town.ask(by=author)
    await town.services.moderation.report(reporter, Report("question", id), town.now)
    await town.close(id)
    await town.services.database.write(retention.forget_expired, town.now + DAY)
    assert id not in str([await town.services.people.export(device) for device in (author, reporter)])
    with pytest.raises(Conflict, match="only be hidden"):
        await town.services.moderation.decide(id, "ban", "", town.now)


async def test_blocking_an_answer_does_not_show_which_questions_its_author_wrote(town):
    curious, author = await town.crowd(2)
    answered = await town.ask(by=curious)
    await town.answer(author, answered, YES)
    before = await town.ask("Is it loud?", by=author)
    await town.services.moderation.block(curious, Subject("answer", town.shown(answered).answers[0].id), town.now)
    after = await town.ask("Is it cold?", by=author)
    assert set(town.inbox(curious)) == {before, after}


async def test_a_block_keeps_an_author_away_without_naming_them(town):
    victim, pest = await town.person(CANTEEN), await town.person()
    first = await town.ask("Is it loud?", by=pest)
    assert town.inbox(victim) == [first]
    await town.services.moderation.block(victim, Subject("question", first), town.now)
    await town.ask("Is it cold?", by=pest)
    assert not town.inbox(victim)
    assert await town.services.people.offer(victim, town.now) is None

    own = await town.ask(by=victim)
    await town.answer(pest, own, YES, "I see you")
    assert [(answer.choice, answer.text) for answer in town.shown(own).answers] == [(YES, None)]
    assert pest not in str(await town.services.people.export(victim))
    assert victim not in str(await town.services.people.export(pest))
