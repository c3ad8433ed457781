"""Where messages go: browsers' push subscriptions, and service keys' webhooks."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Double,
    Executable,
    ForeignKey,
    Index,
    Row,
    Table,
    Text,
    bindparam,
    delete,
    exists,
    literal,
    select,
    true,
    union_all,
)

from closeup.domain import Unauthorized
from closeup.store import devices
from closeup.store.database import upsert
from closeup.store.prepared import Prepared
from closeup.store.schema import metadata
from closeup.store.tables import answers, device_link, followers, service_keys
from closeup.store.tables import devices as device_table

SUBSCRIPTIONS_KEPT = 5  # a person's browsers; past that the oldest goes, since some die without a word

push_subscriptions = Table(
    "push_subscriptions",
    metadata,
    Column("id", Text, primary_key=True),  # the endpoint's digest
    device_link(primary_key=False),
    Column("origin", Text, nullable=False),
    Column("endpoint", Text, nullable=False),
    Column("p256dh", Text, nullable=False),
    Column("auth", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Index(None, "device"),
)

push_keys = Table("push_keys", metadata, Column("id", Text, primary_key=True), Column("pem", Text, nullable=False))

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, ForeignKey("service_keys.id", ondelete="CASCADE"), primary_key=True),
    # The key that set it. Whoever stole a key must not go on hearing once it is revoked and made anew.
    Column("digest", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),
)

Channel = Literal["push", "webhook"]


class Recipient(NamedTuple):
    device: str
    channel: Channel
    target: str  # the id of a subscription or a webhook
    lane: str  # those in one lane share a server, and so are slow together


_Test = ColumnElement[bool]
_IN_FORCE = (webhooks.c.id == service_keys.c.id) & (webhooks.c.digest == service_keys.c.digest)


def _reaching(device: Column[str], among: _Test, *, pushed: _Test, hooked: _Test) -> Executable:
    subscribed = push_subscriptions.c
    pushes = select(device, literal("push"), subscribed.id, subscribed.origin)
    hooks = select(device, literal("webhook"), webhooks.c.id, webhooks.c.id.label("lane"))
    return union_all(
        pushes.where(among, pushed, subscribed.device == device),
        hooks.where(among, hooked, _IN_FORCE, device.startswith(webhooks.c.id + ":")),
    )


_OF_DEVICES = Prepared(
    _reaching(device_table.c.id, device_table.c.id.in_(bindparam("to", expanding=True)), pushed=true(), hooked=true())
)
_FOLLOWING = followers.c.question == bindparam("of")
_OF_FOLLOWERS = Prepared(
    _reaching(followers.c.device, _FOLLOWING, pushed=followers.c.notify, hooked=followers.c.following)
)
_GAVE_IT = exists().where(answers.c.id == bindparam("answer"), answers.c.device == followers.c.device)
_TO_HEAR = _reaching(
    followers.c.device,
    _FOLLOWING & followers.c.device.in_(bindparam("to", expanding=True)),
    pushed=followers.c.notify & ~_GAVE_IT,
    hooked=followers.c.following,
)


def of_devices(connection: Connection, to: Collection[str]) -> list[Recipient]:
    return list(map(Recipient._make, _OF_DEVICES.all(connection, {"to": list(to)}))) if to else []


def of_followers(connection: Connection, question: str) -> list[Recipient]:
    """The subscriptions of those who want to be notified, and the webhooks of all who follow."""
    return list(map(Recipient._make, _OF_FOLLOWERS.all(connection, {"of": question})))


def to_hear(connection: Connection, question: str, answer: str, among: list[str]) -> list[Recipient]:
    """As `of_followers`, for some devices. Whoever gave the answer saw it and all before it, and needs no push."""
    return list(map(Recipient._make, connection.execute(_TO_HEAR, {"of": question, "answer": answer, "to": among})))


def subscribe(connection: Connection, /, id: str, device: str, now: float, **fields: str) -> None:
    """A browser belongs to the device that registered it last."""
    devices.require(connection, device)
    row = {"device": device, "created_at": now, **fields}
    connection.execute(
        upsert(connection, push_subscriptions)
        .values(id=id, **row)
        .on_conflict_do_update(index_elements=["id"], set_=row)
    )
    theirs = select(push_subscriptions.c.id).where(push_subscriptions.c.device == device)
    oldest = theirs.order_by(push_subscriptions.c.created_at.desc()).offset(SUBSCRIPTIONS_KEPT)
    connection.execute(delete(push_subscriptions).where(push_subscriptions.c.id.in_(oldest)))


def unsubscribe(connection: Connection, device: str, id: str | None = None) -> None:
    """One of a device's subscriptions, or else all."""
    theirs = delete(push_subscriptions).where(push_subscriptions.c.device == device)
    connection.execute(theirs.where(push_subscriptions.c.id == id) if id else theirs)


def subscription(connection: Connection, id: str, device: str) -> Row[Any] | None:
    theirs = select(push_subscriptions).where(push_subscriptions.c.device == device)
    return connection.execute(theirs.where(push_subscriptions.c.id == id)).first()


def first_push_key(connection: Connection, pem: str) -> str:
    """The installation's key, which is this one only if it had none."""
    connection.execute(upsert(connection, push_keys).values(id="vapid", pem=pem).on_conflict_do_nothing())
    return str(connection.scalar(select(push_keys.c.pem)))


def webhook(connection: Connection, key: str) -> Row[Any] | None:
    return connection.execute(select(webhooks).where(webhooks.c.id == key, _IN_FORCE)).first()


def set_webhook(connection: Connection, key: str, url: str, spare_secret: str) -> Row[Any]:
    """A webhook that moves keeps its secret."""
    digest = connection.scalar(select(service_keys.c.digest).where(service_keys.c.id == key))
    if digest is None:
        raise Unauthorized("This key has been revoked; ask the operator for a new one.")
    before = webhook(connection, key)
    row = {"digest": digest, "url": url, "secret": before.secret if before else spare_secret}
    setting = upsert(connection, webhooks).values(id=key, **row).on_conflict_do_update(index_elements=["id"], set_=row)
    return connection.execute(setting.returning(webhooks)).one()


def remove_webhook(connection: Connection, key: str, url: str | None = None) -> None:
    """With `url`, only if it still leads there."""
    theirs = delete(webhooks).where(webhooks.c.id == key)
    connection.execute(theirs.where(webhooks.c.url == url) if url else theirs)
