"""What a notification says."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from closeup.domain import Basis, Question

# At four bytes a character, these and five choices stay under the 3,993 bytes that every push service takes.
TITLE_CHARACTERS, BODY_CHARACTERS, CHOICE_CHARACTERS = 150, 400, 60


class Notification(Struct, frozen=True):
    kind: Literal["invitation", "answer"]
    question_id: str
    title: str
    body: str
    choices: list[str]  # for buttons
    url: str


def invitation(question: Question, basis: Basis) -> Notification:
    place, choices = question.site.place_name, [_clip(choice, CHOICE_CHARACTERS) for choice in question.choices]
    title = _clip(place or "A question near you", TITLE_CHARACTERS)
    if basis == "usual":
        # No buttons: a "Yes" under this title would not be an answer to the question.
        title, choices = f"Are you at {title} now?", []
    body = _clip(question.text, BODY_CHARACTERS)
    return Notification("invitation", question.id, title, body, choices, f"/app/q/{question.id}")


def answer(question: Question, verdict: Mapping[str, Any] | None) -> Notification:
    """The verdict so far, and the newest answer's own words."""
    newest, lines = question.answers[0], []
    if verdict:
        agreeing, votes = question.tally[verdict["choice"]], sum(question.tally)
        count = f"{agreeing} of {votes} answers" if votes > 1 else "1 answer"
        remote = (
            "" if any(each.basis for each in question.answers if each.choice == verdict["choice"]) else ", not on site"
        )
        lines.append(f"{question.choices[verdict['choice']]} ({count}{remote})")
    if newest.text:
        lines.append(f"“{newest.text}”" if newest.basis else f"Not on site: “{newest.text}”")
    title, body = _clip(question.text, TITLE_CHARACTERS), _clip("\n".join(lines), BODY_CHARACTERS)
    return Notification("answer", question.id, title, body, [], f"/q/{question.id}")


def _clip(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
