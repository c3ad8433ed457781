"""Putting news in the outbox, within the transaction that makes it true. With nobody to tell, each is one query."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from closeup.domain import HOUR, Invitation, Question
from closeup.store import outbox, recipients

LATE_NEWS_S = HOUR  # after a question closes: an answer still interests its asker, but not by the next morning


def invited(connection: Connection, question: Question, invitations: Sequence[Invitation], now: float) -> None:
    to = recipients.of_devices(connection, [invitation.device for invitation in invitations])
    # The courier drops it once the invitation ends, which may be later than planned if someone joins the question.
    outbox.add(connection, question.id, "invitation", to, now, question.expires_at + LATE_NEWS_S)


def withdrawn(connection: Connection, question: Question, devices: Collection[str], now: float) -> None:
    """Only webhooks hear of it: a push has to show a notification, and this deserves none."""
    if to := recipients.of_devices(connection, devices):
        outbox.cancel(connection, question.id, "invitation", devices)
        hooks = [recipient for recipient in to if recipient.channel == "webhook"]
        outbox.add(connection, question.id, "withdrawn", hooks, now, max(now, question.expires_at) + LATE_NEWS_S)


def answered(connection: Connection, question: Question, now: float) -> None:
    to = recipients.of_followers(connection, question.id)
    outbox.add(connection, question.id, "answer", to, now, question.expires_at + LATE_NEWS_S)
