"""A person's own side: their wishes, their whereabouts, their questions, and taking it all away."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import msgspec
from sqlalchemy import Connection

from closeup import geo
from closeup.bus import Bus, DeviceErased, Event, LocationOff, QuestionRemoved, QuestionSaved, TokensRevoked
from closeup.devices.identities import Caller, belongs_to_key
from closeup.devices.preferences import Preferences
from closeup.domain import MINUTE, Invitation, NotFound, Point, Question
from closeup.places import Places
from closeup.questions import inviting, routing
from closeup.questions.answering import take_back
from closeup.questions.board import Board, Posting
from closeup.questions.leads import WALK_M, lead_for, proof
from closeup.questions.progress import is_settled
from closeup.questions.sites import known_place, site_of
from closeup.store import answers, cases, devices, invitations, questions, retention, whereabouts
from closeup.store.database import Database
from closeup.store.whereabouts import CheckIn

LISTED = 50  # of a person's own questions, the latest
OFFERS_CONSIDERED = 50


class People:
    def __init__(self, database: Database, bus: Bus, board: Board, places: Places, presence: geo.Presence) -> None:
        self._database, self._bus, self._board, self._places, self._presence = database, bus, board, places, presence
        bus.subscribe(DeviceErased, lambda event: presence.forget(event.device, event.at))
        bus.subscribe(LocationOff, lambda event: presence.forget(event.device, event.at))

    async def preferences(self, device: str) -> Preferences:
        return await self._database.read(_preferences, device)

    async def save_preferences(self, device: str, given: Preferences, now: float) -> Preferences:
        wishes = given.fit_to_store()
        usual = {place.id for place in wishes.usual_places}
        await self._database.write(devices.save_preferences, device, msgspec.to_builtins(wishes), usual)
        self._presence.rest(device, 0)
        await self._withdraw(device, now, lambda asked, _: wishes.is_paused(now) or wishes.mutes(asked.site.place_id))
        return wishes

    async def switch_location_off(self, device: str, now: float) -> None:
        event = LocationOff(device, now)
        self._bus.publish(event)  # first, so that the position goes even if the database is away

        def record(connection: Connection) -> None:
            devices.switch_location_off(connection, device, now)
            self._bus.remember(connection, event)

        await self._database.write(record)
        await self._withdraw(device, now, lambda _, invitation: invitation.basis == "fix")

    async def check_in(self, device: str, place_id: str, minutes: int, now: float) -> CheckIn:
        stay = CheckIn(device, site_of(known_place(self._places, place_id)), now, now + minutes * MINUTE)

        def arrive(connection: Connection) -> None:
            devices.require(connection, device)
            whereabouts.check_in(connection, [stay])

        await self._database.write(arrive)
        await self._withdraw(
            device, now, lambda asked, sent: sent.basis == "check_in" and asked.site.venue != stay.site.venue
        )
        return stay

    async def name_visitors(self, key: Caller, place_id: str, names: list[str], minutes: int, now: float) -> None:
        """Check a service key's users in at a place, and its others there out."""
        place = known_place(self._places, place_id)
        site, ids = site_of(place), sorted(set(map(key.device, names)))

        def replace_visitors(connection: Connection) -> None:
            whereabouts.check_out_all(connection, site, key.prefix)
            devices.ensure(connection, ids)
            whereabouts.check_in(connection, [CheckIn(id, site, now, now + minutes * MINUTE) for id in ids])

        await self._database.write(replace_visitors)
        there = self._board.at(place, now)
        for device in {device for p in there for device in p.invitations if device.startswith(key.prefix)} - set(ids):
            await self._withdraw(device, now, lambda asked, sent: sent.basis == "check_in" and asked.site == site)

    async def check_out(self, device: str, now: float) -> None:
        await self._database.write(whereabouts.check_out, device)
        await self._withdraw(device, now, lambda _, invitation: invitation.basis == "check_in")

    async def checked_in(self, device: str, now: float) -> CheckIn | None:
        return await self._database.read(whereabouts.check_in_of, device, now)

    async def followed(self, device: str) -> list[Posting]:
        return await self._board.fetch_many(await self._database.read(questions.followed_by, device, LISTED))

    async def answered(self, device: str) -> list[Posting]:
        return await self._board.fetch_many(await self._database.read(answers.answered_by, device, LISTED))

    async def offer(self, device: str, now: float) -> Posting | None:
        """One open question from where a person stands. It interrupts nobody, so it spends no budget."""
        stay, wishes = await self.checked_in(device, now), await self.preferences(device)
        centre = stay.site if stay else self._presence.position(device, now)
        if centre is None or wishes.is_paused(now):
            return None
        fitting = []
        for posting in self._board.near(Point(centre.lat, centre.lon), WALK_M, OFFERS_CONSIDERED, now):
            site = posting.question.site
            lead = lead_for(device, site, self._presence, stay, now)
            if lead and proof(lead) and routing.is_welcome(site, lead, wishes) and not is_settled(posting.question):
                fitting.append(posting)
        untouched = await self._database.read(_untouched, device, fitting)
        return min(untouched, key=lambda posting: len(posting.question.answers), default=None)

    async def export(self, device: str) -> dict[str, list[dict[str, Any]]]:
        return await self._database.read(retention.everything_about, device)

    async def erase(self, device: str, now: float) -> None:
        """Remove a device with its answers and the questions that it alone asked, from the files' free space too."""
        invited_to = [posting.question.id for posting in self._board.inbox(device, now)]
        await self._bus.commit(self._database, _erase, device, invited_to, now)
        await self._database.scrub()

    async def _withdraw(self, device: str, now: float, no_longer: Callable[[Question, Invitation], bool]) -> None:
        inbox = self._board.inbox(device, now)
        if ids := [each.question.id for each in inbox if no_longer(each.question, each.invitations[device])]:
            await self._bus.commit(self._database, uninvite, device, ids, now)


def uninvite(connection: Connection, device: str, ids: Iterable[str], now: float) -> list[Event]:
    """Withdraw a device's invitations to these questions."""
    events: list[Event] = []
    for id in sorted(ids):
        with suppress(NotFound):  # hidden or erased since the board last heard of it, and so in no inbox
            question = inviting.end(connection, questions.get(connection, id, lock=True), [device], "withdrawn", now)
            events.append(QuestionSaved(questions.save(connection, question, shows=False)))
    return events


def _preferences(connection: Connection, device: str) -> Preferences:
    rows = devices.rows(connection, [device])
    return msgspec.convert(rows[0].preferences if rows else {}, Preferences)


def _untouched(connection: Connection, device: str, postings: list[Posting]) -> list[Posting]:
    """Those that a device has not asked, answered, let go by or blocked."""
    done = invitations.involved(connection, [posting.question.id for posting in postings], [device])
    new = (each for each in postings if (each.question.id, device) not in done or device in each.invitations)
    return [posting for posting in new if not cases.blocking(connection, posting.question.id, [device])]


def _erase(connection: Connection, device: str, invited_to: list[str], now: float) -> list[Event]:
    events: list[Event] = [TokensRevoked(devices.remove_tokens(connection, device)), DeviceErased(device, now)]
    for id in sorted({*invited_to, *questions.asked_by(connection, device), *answers.answered_by(connection, device)}):
        question = questions.get(connection, id, lock=True, even_hidden=True)
        if questions.askers(connection, id) == {device}:
            questions.remove(connection, question)
            inviting.end(connection, question, [sent.device for sent in question.invitations], "withdrawn", now)
            events.append(QuestionRemoved(id))
        else:
            after = inviting.end(connection, take_back(connection, question, device), [device], "withdrawn", now)
            after = inviting.end_if_settled(connection, after, now)
            shows = (after.answers, after.tally) != (question.answers, question.tally)
            saved = questions.save(connection, after, shows=shows)
            events += [] if saved.hidden else [QuestionSaved(saved)]
    # Only a service key's user can come back under the same id.
    devices.erase(connection, device, keep_ban=belongs_to_key(device))
    return events
