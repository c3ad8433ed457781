"""The labels as files: TREC qrels for any evaluation tool, and cases for `closeup train related`."""

import re
from urllib.parse import quote

import msgspec
from sqlalchemy import Connection

from closeup.archive.evaluation import Candidate, Case, Comment
from closeup.archive.stored import with_answers
from closeup.store import archive, labels


def qrels(connection: Connection) -> str:
    """Spaces part the columns, so any in an id are percent-encoded."""
    return "".join(
        f"{need.id} 0 {_unspaced(label.entry)} {label.relevant:d}\n"
        for need in labels.all_needs(connection)
        for label in labels.given(connection, need.id)
    )


def cases(connection: Connection) -> bytes:
    """Each entry stands as the index has it, so that what is learnt fits what is searched."""
    found = []
    for need in labels.all_needs(connection):
        relevant = {label.key: label.relevant for label in labels.given(connection, need.id)}
        stored = with_answers(connection, archive.by_key(connection, list(relevant)))
        candidates = [
            Candidate(
                id=entry.id,
                subject=entry.title,
                body=entry.body,
                comments=tuple(map(Comment, entry.answers)),
                label="Relevant" if relevant[entry.key] else "Irrelevant",
            )
            for entry in (one.entry(key) for key, one in stored.items())
        ]
        if candidates:
            found.append(Case(id=need.id, subject=need.text, body="", related=candidates))
    return msgspec.json.Encoder().encode_lines(found)


def _unspaced(id: str) -> str:
    return re.sub(r"[\s%]", lambda found: quote(found[0]), id)
