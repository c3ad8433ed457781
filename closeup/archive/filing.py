"""Taking closed questions into the archive: a report for what is usual, and an entry for the latest of each topic."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection

from closeup.archive.usual import lots_of
from closeup.domain import Question
from closeup.questions.public import public
from closeup.store import archive, questions
from closeup.understanding import gist


def visible(connection: Connection, ids: Sequence[str]) -> dict[str, Question]:
    """These questions as they stand now, but for any that have been erased or hidden."""
    return {question.id: question for question in questions.get_many(connection, ids)}


def file(connection: Connection, ids: Sequence[str]) -> None:
    topics = set()
    for id in sorted(ids):
        version, before = archive.version_of(connection, id), archive.filing_of(connection, id)
        if version is None:
            continue
        question = visible(connection, [id]).get(id)
        facts = _facts(connection, question) if question else {}
        archive.file(connection, id, version, **facts)
        topics |= {facts.get("topic"), before.topic if before else None}
    elect(connection, [topic for topic in topics if topic])


def elect(connection: Connection, topics: Sequence[str]) -> None:
    """Let each topic be found by its latest question, so that one asked every day does not crowd out the rest."""
    for topic in sorted(topics):
        if latest := archive.latest_of(connection, topic):
            entry = latest._asdict()
            archive.save_entries(connection, [{"id": topic, "title": entry.pop("text"), **entry}])
        else:
            archive.remove_entries(connection, [topic])


def _facts(connection: Connection, question: Question) -> dict[str, Any]:
    shown = public(question)
    if not shown.answers:
        return {}
    asks = question.spot, gist(question.text, question.site.place_name), [one.casefold() for one in question.choices]
    topic = blake2b(repr(asks).encode(), digest_size=10).hexdigest()
    facts = {"topic": topic, "at": max(answer.created_at for answer in shown.answers).timestamp()}
    # One part of a very large place says little about the whole.
    if shown.verdict and question.spot == question.site.place_id:
        backing = [answer for answer in shown.answers if answer.on_site and answer.choice == shown.verdict.choice]
        if lots := lots_of(archive.authors(connection, [answer.id for answer in backing])):
            facts |= {"place_id": question.site.place_id, "choice": shown.verdict.choice, "lots": lots}
    return facts
