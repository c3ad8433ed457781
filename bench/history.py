"""What a server holds after a year in a made-up city, written straight into its database."""

import time

from sqlalchemy import insert

from closeup.domain import DAY, HOUR, digest_of
from closeup.store import archive
from closeup.store.cases import cases
from closeup.store.database import in_batches
from closeup.store.notes import notes
from closeup.store.tables import answers, devices, followers, questions

ASKED = "Is there a long queue at {} right now?", "Is {} crowded right now?", "Is the lift working at {} right now?"
ANSWERS_EACH = 3


def write_history(connection, places, chance, past):
    """So many closed questions and devices, a fifth as many open questions, and a hundredth as many notes and cases."""
    now = time.time()

    def add(table, rows):
        for some in in_batches(list(rows)):
            connection.execute(insert(table), some)

    def question(number, at):
        place, closed = chance.choice(places), number < past
        return (
            {"id": f"q{number}", "text": chance.choice(ASKED).format(place.name), "spot": place.id}
            | {"place_id": place.id, "place_name": place.name, "lat": place.lat, "lon": place.lon, "extent_m": 30}
            | {"kind": "yes_no", "choices": ["Yes", "No"], "tally": [ANSWERS_EACH * closed, 0], "fresh_s": 900}
            | {"created_at": at, "wanted_at": at, "expires_at": at + HOUR, "closed": closed, "linked": not closed}
            | {"reach": "nobody_nearby", "version": 1, "revision": 1, "first_answer_at": at + 60 if closed else None}
        )

    closed = [question(number, now - DAY * (2 + 363 * (1 - number / past))) for number in range(past)]
    asked = [question(past + number, now) for number in range(past // 5)]
    add(devices, ({"id": f"d{number}"} for number in range(past)))
    add(questions, closed + asked)
    add(
        followers,
        ({"question": q["id"], "device": f"d{n}", "asked": True, "following": True} for n, q in enumerate(asked)),
    )
    for turn in range(ANSWERS_EACH):
        said = {"choice": 0, "basis": "fix"}
        add(
            answers,
            (
                said | {"id": f"{q['id']}a{turn}", "question": q["id"], "created_at": q["first_answer_at"] + turn}
                for q in closed
            ),
        )
    facts = [{"question": q["id"], "place_id": q["place_id"], "at": q["first_answer_at"]} for q in closed]
    filed = list(zip(closed, facts, strict=True))
    add(
        archive.filings,
        (its | {"topic": digest_of(q["text"]), "version": 1, "choice": 0, "lots": 255} for q, its in filed),
    )
    latest = {digest_of(q["text"]): its | {"title": q["text"], "place_name": q["place_name"]} for q, its in filed}
    archive.save_entries(connection, [entry | {"id": topic} for topic, entry in latest.items()])
    few = asked[: past // 100]
    report = {"kind": "question", "linked_until": now + DAY, "context": "", "reports": 1, "created_at": now}
    add(cases, (report | {"id": q["id"], "question": q["id"], "text": q["text"]} for q in few))
    note = {"text": "The side door is shut", "created_at": now, "expires_at": now + HOUR}
    add(notes, (note | {"id": f"n{q['id']}", "place_id": q["place_id"], "place_name": q["place_name"]} for q in few))
