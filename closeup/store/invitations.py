"""Invitations, and the totals that they leave on each device."""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal

from msgspec.structs import asdict
from sqlalchemy import Connection, bindparam, insert, select, union, update

from closeup.domain import Invitation
from closeup.store.database import upsert
from closeup.store.prepared import Prepared
from closeup.store.tables import answers, devices, followers, invitations

Ending = Literal["answered", "cant_tell", "not_here", "withdrawn", "ignored"]

_STANDING = select(*(invitations.c[name] for name in Invitation.__struct_fields__)).where(
    invitations.c.question == bindparam("question"), invitations.c.state == "standing"
)
_SPEND = (
    update(devices)
    .where(devices.c.id == bindparam("key"), devices.c.invited == bindparam("seen"))
    .values(invited=devices.c.invited + 1)
)
_END = Prepared(
    update(invitations).where(
        invitations.c.question == bindparam("of"), invitations.c.device.in_(bindparam("to", expanding=True))
    )
)
_OF_DEVICES = update(devices).where(devices.c.id.in_(bindparam("to", expanding=True)))
_RESPONDED = Prepared(_OF_DEVICES.values(responded=devices.c.responded + 1, ignored_in_a_row=0))
_IGNORED = Prepared(_OF_DEVICES.values(ignored=devices.c.ignored + 1, ignored_in_a_row=devices.c.ignored_in_a_row + 1))
_SENT = select(invitations.c.device, invitations.c.created_at).where(
    invitations.c.device.in_(bindparam("to", expanding=True)),
    invitations.c.created_at > bindparam("since"),
    invitations.c.basis.is_not(None),
)
_LINKS = (
    select(invitations.c.question, invitations.c.device),
    select(answers.c.question, answers.c.device),
    select(followers.c.question, followers.c.device).where(followers.c.asked),
)
_INVOLVED = union(
    *(
        link.where(
            link.selected_columns.question.in_(bindparam("of", expanding=True)),
            link.selected_columns.device.in_(bindparam("to", expanding=True)),
        )
        for link in _LINKS
    )
)


def standing(connection: Connection, question: str) -> tuple[Invitation, ...]:
    return tuple(Invitation(*row) for row in connection.execute(_STANDING, {"question": question}))


def standing_of(connection: Connection, questions: Collection[str]) -> dict[str, list[Invitation]]:
    all_standing = select(invitations.c.question, *_STANDING.selected_columns).where(invitations.c.state == "standing")
    found = defaultdict(list)
    for question, *fields in connection.execute(all_standing.where(invitations.c.question.in_(questions))):
        found[question].append(Invitation(*fields))
    return found


def add(connection: Connection, question: str, invitation: Invitation, *, invited_before: int) -> bool:
    """Invite a device, unless another transaction has spent from its budget since `invited_before` was read."""
    if not connection.execute(_SPEND, {"key": invitation.device, "seen": invited_before}).rowcount:
        return False
    connection.execute(insert(invitations), asdict(invitation) | {"question": question, "state": "standing"})
    return True


def end(connection: Connection, question: str, to: Collection[str], ending: Ending) -> None:
    _END.all(connection, {"of": question, "to": list(to), "state": ending})
    if ending != "withdrawn":
        (_IGNORED if ending == "ignored" else _RESPONDED).all(connection, {"to": list(to)})


def forestall(connection: Connection, question: str, device: str, ending: Ending, now: float) -> None:
    """Note that a device passed on a question without being invited, so that it never is."""
    row = {"question": question, "device": device, "created_at": now, "promise": 0, "state": ending}
    connection.execute(upsert(connection, invitations).on_conflict_do_nothing(), row)


def sent_since(connection: Connection, to: Collection[str], since: float) -> dict[str, list[float]]:
    times: dict[str, list[float]] = defaultdict(list)
    for device, created_at in connection.execute(_SENT, {"to": list(to), "since": since}):
        times[device].append(created_at)
    return times


def involved(connection: Connection, of: Collection[str], to: Collection[str]) -> set[tuple[str, str]]:
    """The pairs of these questions and devices in which the device has asked, answered or been invited."""
    return {(question, device) for question, device in connection.execute(_INVOLVED, {"of": list(of), "to": list(to)})}
