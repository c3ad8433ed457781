"""Sending and ending invitations: the routing rules, applied to a locked question within one transaction."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from closeup import geo
from closeup.delivery import notices
from closeup.devices.identities import belongs_to_key
from closeup.devices.preferences import Preferences
from closeup.domain import DAY, Invitation, Question, Reach
from closeup.questions import routing
from closeup.questions.leads import Lead
from closeup.questions.progress import is_settled
from closeup.store import cases, devices, invitations, questions
from closeup.store.invitations import Ending


class Outcome(NamedTuple):
    question: Question
    invited: Collection[str] = ()
    passed_over: Collection[str] = ()  # will never be invited to this question
    unavailable: Collection[str] = ()  # cannot be invited to any just now


def advance(
    connection: Connection,
    seen: Question,
    leads: list[Lead],
    departed: Collection[str],
    presence: geo.Presence,
    now: float,
) -> Outcome:
    """Do whatever is due: close the question, or withdraw from those who have left and send the next wave."""
    before = questions.lock(connection, seen.id, seen)
    if before.closed:
        return Outcome(before)
    if not before.is_open(now):
        return Outcome(questions.save(connection, replace(end_all(connection, before, now), closed=True), shows=True))
    outcome = _send_wave(connection, end(connection, before, departed, "withdrawn", now), leads, presence, now)
    frequented = presence.frequented(before.site.lat, before.site.lon, now)
    after = replace(outcome.question, reach=reach(outcome.question, frequented))
    if after != before:
        after = questions.save(connection, after, shows=after.reach != before.reach, newly_invited=len(outcome.invited))
    return outcome._replace(question=after)


def reach(question: Question, frequented: bool) -> Reach:
    """Away from indexed places, only whether the area is frequented counts: never who is at home just now."""
    if question.site.place_id is None:
        return "asking" if frequented else "nobody_nearby"
    if is_settled(question):
        return question.reach
    # A service key can put a place on anyone's home, so at its own places only its own users count.
    owner = "".join(question.site.place_id.partition(":")[:2]) if belongs_to_key(question.site.place_id) else ""
    return "asking" if any(sent.device.startswith(owner) for sent in question.invitations) else "nobody_nearby"


def end(connection: Connection, question: Question, to: Collection[str], ending: Ending, now: float) -> Question:
    """End whichever of these devices' invitations still stand."""
    ended = [invitation.device for invitation in question.invitations if invitation.device in to]
    if not ended:
        return question
    invitations.end(connection, question.id, ended, ending)
    if ending in ("withdrawn", "ignored"):
        notices.withdrawn(connection, question, ended, now)
    return replace(question, invitations=tuple(sent for sent in question.invitations if sent.device not in ended))


def end_all(connection: Connection, question: Question, now: float) -> Question:
    ignoring = [sent.device for sent in question.invitations if routing.was_ignored(sent, now)]
    question = end(connection, question, ignoring, "ignored", now)
    return end(connection, question, [sent.device for sent in question.invitations], "withdrawn", now)


def end_if_settled(connection: Connection, question: Question, now: float) -> Question:
    return end_all(connection, question, now) if question.invitations and is_settled(question) else question


def _send_wave(
    connection: Connection, question: Question, leads: list[Lead], presence: geo.Presence, now: float
) -> Outcome:
    if not leads or routing.shortfall(question, now) <= 0:
        return Outcome(question)
    ids = {lead.device for lead in leads}
    passed_over = {device for _, device in invitations.involved(connection, [question.id], ids)}
    passed_over |= cases.blocking(connection, question.id, ids)
    devices.ensure(connection, sorted(filter(belongs_to_key, ids - passed_over)))
    rows = {row.id: row for row in devices.rows(connection, ids - passed_over)}
    passed_over |= {id for id, row in rows.items() if row.banned_at is not None}
    times = invitations.sent_since(connection, rows, now - DAY)
    people = {
        id: routing.Person(
            msgspec.convert(row.preferences, Preferences), times[id], row.responded, row.ignored, row.ignored_in_a_row
        )
        for id, row in rows.items()
        if id not in passed_over
    }

    def still_holds(lead: Lead) -> bool:
        """This node may not have heard yet that someone has switched location off."""
        off_at = rows[lead.device].location_off_at
        if lead.basis != "fix" or off_at is None:
            return True
        position = presence.position(lead.device, now)
        return position is not None and position.time > off_at

    candidates = [(lead, people[lead.device]) for lead in leads if lead.device in people and still_holds(lead)]

    def spend(invitation: Invitation) -> bool:
        return invitations.add(connection, question.id, invitation, invited_before=rows[invitation.device].invited)

    # In the order of their ids, so that two waves never each hold a device that the other waits for.
    wave = list(filter(spend, sorted(routing.next_wave(question, candidates, now), key=lambda sent: sent.device)))
    notices.invited(connection, question, wave, now)
    invited = {invitation.device for invitation in wave}
    muting = {id for id, person in people.items() if person.preferences.mutes(question.site.place_id)}
    unavailable = [
        lead.device
        for lead, person in candidates
        if not routing.can_be_disturbed(person, now) or routing.is_in_private(lead, person.preferences)
    ]
    question = replace(question, invitations=(*question.invitations, *wave))
    return Outcome(question, invited, passed_over | invited | muting, unavailable)
