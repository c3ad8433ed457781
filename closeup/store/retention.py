"""What is kept about a device, and forgetting it on time."""

from typing import Any

from sqlalchemy import Connection, delete, select, update

from closeup.domain import DAY
from closeup.store import cases, devices, floods, notes, replies, whereabouts
from closeup.store.recipients import push_subscriptions
from closeup.store.tables import answers, check_ins, followers, invitations, questions, spots
from closeup.store.tables import devices as device_table

LINKS_KEPT_S = DAY  # after a question closes; budgets count a day's invitations, so it can be no shorter
QUESTIONS_AT_ONCE = 500  # keeps the transaction to a few milliseconds


def forget_expired(connection: Connection, now: float) -> int:
    """Cut old questions off from their devices, and drop what has expired. Call it until it returns 0."""
    old = select(questions.c.id).where(questions.c.linked, questions.c.expires_at <= now - LINKS_KEPT_S)
    ids = list(connection.scalars(old.limit(QUESTIONS_AT_ONCE)))
    if ids:
        connection.execute(delete(followers).where(followers.c.question.in_(ids)))
        connection.execute(delete(invitations).where(invitations.c.question.in_(ids)))
        connection.execute(update(answers).where(answers.c.question.in_(ids)).values(device=None, lesson=None))
        connection.execute(update(questions).where(questions.c.id.in_(ids)).values(linked=False))
        connection.execute(delete(questions).where(questions.c.id.in_(ids), questions.c.text == ""))  # erased ones
    connection.execute(delete(spots).where(spots.c.locked_at < now - DAY))
    cases.cut_links(connection, now - LINKS_KEPT_S, now)
    notes.remove_expired(connection, now - LINKS_KEPT_S)
    floods.remove_whole(connection, now)
    replies.remove_older(connection, now - DAY)
    devices.remove_expired_codes(connection, now)
    return len(ids) + whereabouts.remove_expired(connection, now)


def everything_about(connection: Connection, device: str) -> dict[str, list[dict[str, Any]]]:
    """Every row that names a device, but for its tokens, with the text of each question concerned."""
    selects = {
        "device": select(device_table).where(device_table.c.id == device),
        "check_ins": select(check_ins).where(check_ins.c.device == device),
        "push_subscriptions": select(push_subscriptions).where(push_subscriptions.c.device == device),
        "notes": select(notes.notes).where(notes.notes.c.device == device),
        "reports": select(cases.reports).where(cases.reports.c.device == device),
        "cases": select(cases.cases).where(cases.cases.c.device == device),
        # Whom they blocked, and who blocked them, would identify someone else.
        "blocks": select(cases.blocks.c.id).where(cases.blocks.c.device == device),
    }
    for table in (followers, invitations, answers):
        # A cohort would show which other answers came from the same network.
        own = [column for column in table.c if column is not answers.c.cohort]
        with_text = select(*own, questions.c.text.label("question_text")).join_from(table, questions)
        selects[table.name] = with_text.where(table.c.device == device)
    return {
        name: [{str(column): value for column, value in row.items()} for row in connection.execute(query).mappings()]
        for name, query in selects.items()
    }
