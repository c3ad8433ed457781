import asyncio
from datetime import UTC, datetime

from closeup.devices.preferences import Hours, MutedPlace, Preferences, PrivateZone, UsualPlace
from closeup.domain import HOUR, MINUTE
from closeup.questions.asking import Ask
from closeup.questions.router import Router
from closeup.store import devices, questions
from tests.support.town import CANTEEN, north_of

SUBJECTS = ["lift working", "toilet clean", "wifi down", "floor wet", "music loud", "gate locked"]


async def prefer(town, device, **wishes):
    return await town.services.people.save_preferences(device, Preferences(**wishes), town.now)


async def check_in(town, place):
    device = await town.person()
    await town.services.people.check_in(device, town.places[place].id, 60, town.now)
    return device


async def test_only_someone_who_is_there_and_free_is_invited(town):
    asker, there, off = await town.crowd(3)
    await town.person(north_of(CANTEEN, 3000))
    await town.person(CANTEEN, activity="vehicle", speed=14)
    await town.services.people.switch_location_off(off, town.now)
    assert town.invited(await town.ask(by=asker)) == {there}


async def test_a_crowd_is_asked_in_waves_until_the_answers_agree(town):
    await town.crowd(40)
    id = await town.ask()
    first = town.invited(id)
    assert 3 <= len(first) <= 10
    await town.wait(6 * MINUTE)
    assert town.invited(id) > first
    for witness in list(first)[:3]:
        await town.answer(witness, id)
    assert town.shown(id).settled
    assert not town.invited(id)


async def test_a_question_waits_for_whoever_comes_by(town):
    id = await town.ask()
    assert town.shown(id).reach == "nobody_nearby"
    newcomer = await town.person(CANTEEN)
    await town.route()
    assert town.inbox(newcomer) == [id]
    assert town.shown(id).reach == "asking"


async def test_an_invitation_is_withdrawn_on_leaving_on_location_off_and_on_expiry(town):
    leaver, off, stayer = await town.crowd(3)
    id = await town.ask(ttl_minutes=30)
    assert town.invited(id) == {leaver, off, stayer}
    await town.services.people.switch_location_off(off, town.now)
    town.now += 15 * MINUTE
    town.move(leaver, north_of(CANTEEN, 900))
    await town.route()
    assert town.invited(id) == {stayer}
    await town.wait(16 * MINUTE)
    assert not town.invited(id)
    assert town.shown(id).state == "closed"


async def test_a_pass_brings_in_the_next_person_and_is_not_held_against_anyone(town):
    await town.crowd(20)
    id = await town.ask()
    first = town.invited(id)
    for device in first:
        await town.services.answering.decline(device, id, "cant_tell", town.now)
    await town.route()
    assert town.invited(id)
    assert not town.invited(id) & first
    assert not any(row.ignored for row in await town.services.database.read(devices.rows, first))


async def test_an_invitation_left_to_expire_counts_as_ignored(town):
    device = await town.person(CANTEEN)
    await town.ask(ttl_minutes=30)
    await town.wait(31 * MINUTE)
    [row] = await town.services.database.read(devices.rows, [device])
    assert row.ignored_in_a_row == 1


async def test_two_nodes_routing_at_once_keep_to_the_budget_and_invite_nobody_twice(town):
    services, local = town.services, await town.person(CANTEEN)
    for subject in SUBJECTS:
        await services.asking.ask(await town.person(), Ask(f"Is the {subject}?", None, *CANTEEN), town.now)
    rival = Router(services.database, services.bus, services.board, services.presence)
    for _ in range(4):
        due = [posting.question for posting in services.board.open(town.now)]
        await asyncio.gather(services.router.look_at(due, town.now), rival.look_at(due, town.now))
    [row] = await services.database.read(devices.rows, [local])
    assert 1 <= row.invited == len(town.inbox(local)) <= 3


async def test_a_node_that_missed_location_off_still_does_not_invite(town):
    device = await town.person(CANTEEN)
    await town.services.database.write(devices.switch_location_off, device, town.now + 1)
    await town.wait(2)
    assert not town.invited(await town.ask())


async def test_pause_quiet_hours_muting_and_private_zones_are_each_respected(town):
    willing, paused, asleep, muting, at_home = await town.crowd(5)
    await prefer(town, paused, paused_until=datetime.fromtimestamp(town.now + HOUR, UTC))
    await prefer(town, asleep, quiet_hours=Hours("00:00", "00:00"))
    await prefer(town, muting, muted_places=(MutedPlace(town.places["Harbour Canteen"].id),))
    saved = await prefer(town, at_home, private_zones=(PrivateZone(*CANTEEN),))
    assert town.invited(await town.ask()) == {willing}
    assert (saved.private_zones[0].lat, saved.private_zones[0].lon) != CANTEEN


async def test_a_check_in_is_enough_to_be_asked_and_settles_the_floor(town):
    there, next_door, upstairs = [await check_in(town, name) for name in ("Paper Moon", "Copper Kettle", "Sky Cinema")]
    shop = town.places["Paper Moon"]
    town.move(upstairs, (shop.lat, shop.lon))
    id = await town.ask("Is it busy?", place="Paper Moon")
    assert town.invited(id) == {there, next_door}
    await town.services.people.check_out(there, town.now)
    assert town.invited(id) == {next_door}


async def test_someone_who_is_usually_there_is_asked_last(town):
    present, regular = await town.person(CANTEEN), await town.person()
    always = UsualPlace("00:00", "00:00", town.places["Harbour Canteen"].id, tuple(range(7)))
    await prefer(town, regular, usual_places=(always,))
    id = await town.ask()
    assert town.invited(id) == {present}
    await town.wait(8 * MINUTE)
    assert town.services.board.get(id).invitations[regular].basis == "usual"


async def test_whoever_opens_the_app_is_offered_a_question_from_where_they_stand(town):
    asker = await town.person(CANTEEN)
    id = await town.ask(by=asker)
    visitor, elsewhere = await town.person(CANTEEN), await town.person(north_of(CANTEEN, 2000))
    offers = [await town.services.people.offer(device, town.now) for device in (visitor, elsewhere, asker)]
    assert [offer and offer.question.id for offer in offers] == [id, None, None]
    await town.services.answering.decline(visitor, id, "cant_tell", town.now)
    assert await town.services.people.offer(visitor, town.now) is None


async def test_an_invitation_ends_with_the_check_in_that_brought_it(town):
    visitor = await check_in(town, "Linden Library")
    id = await town.ask("Is it busy?", place="Linden Library", ttl_minutes=120)
    assert town.invited(id) == {visitor}
    await town.wait(61 * MINUTE)
    assert not town.invited(id)


async def test_a_wish_is_granted_even_if_a_question_in_the_inbox_has_just_been_erased(town):
    person, services = await town.person(CANTEEN), town.services
    gone, kept = await town.ask(), await town.ask("Is it loud?")
    await services.database.write(questions.remove, services.board.get(gone).question)  # by another node
    await services.people.switch_location_off(person, town.now)
    assert person not in town.invited(kept)
