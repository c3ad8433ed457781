"""What a closed question teaches about those who answered it.

Nobody is judged by anyone from their own source, so devices made together gain nothing by agreeing.
"""

from collections.abc import Sequence
from typing import NamedTuple

from closeup.domain import Answer
from closeup.trust.record import Lesson
from closeup.trust.verdict import CHANGE_GAP, SURE, verdict

# Answers are public, so a late one may be a copy. Routing seldom needs more than three.
EARNING = 5


class Witness(NamedTuple):
    answer: Answer
    source: str


class Feedback(NamedTuple):
    """An asker's word on the answer that led at the time."""

    answer: Answer
    right: bool
    source: str


def grade(
    witnesses: Sequence[Witness],
    choices: int,
    fresh_s: float,
    feedback: Sequence[Feedback] = (),
    truth: int | None = None,
) -> dict[str, Lesson]:
    """Lessons by answer id. `witnesses` answered on site and come oldest first; `truth` is a test question's."""
    lessons, heard = {}, set[str]()
    for witness in [witness for witness in witnesses if not witness.answer.by_venue][:EARNING]:
        answer = witness.answer
        if truth is not None and answer.choice is not None:
            lessons[answer.id] = Lesson(answer.choice, _certain(truth, choices), answer.choice == truth)
        elif witness.source in heard:
            lessons[answer.id] = Lesson(answer.choice, [], None)
        else:
            by_peers, by_askers = (
                _by_peers(witness, witnesses, choices, fresh_s),
                _by_askers(witness, feedback, choices, fresh_s),
            )
            # An asker with a grudge cannot overrule the witnesses, nor can they an asker who went and looked.
            disputed = by_askers and by_peers.right is not None and by_peers.right != by_askers.right
            lessons[answer.id] = Lesson(answer.choice, [], None) if disputed else by_askers or by_peers
        heard.add(witness.source)
    return lessons


def _by_peers(witness: Witness, witnesses: Sequence[Witness], choices: int, fresh_s: float) -> Lesson:
    own = witness.answer

    def bears_on_it(other: Answer) -> bool:
        # Someone who disagrees much later may have seen a change.
        return abs(other.created_at - own.created_at) <= fresh_s * (1 if other.choice == own.choice else CHANGE_GAP)

    others = [other for other, source in reversed(witnesses) if source != witness.source and bears_on_it(other)]
    theirs = verdict(others, choices, fresh_s)
    everyones = verdict(sorted([own, *others], key=lambda answer: -answer.created_at), choices, fresh_s)
    if own.choice is None or theirs is None or everyones is None:
        return Lesson(own.choice, [], None)
    agreed = theirs.choice == own.choice
    decided = (everyones if agreed else theirs).confidence >= SURE and not (agreed and theirs.support == "split")
    return Lesson(own.choice, [round(chance, 2) for chance in everyones.chances], agreed if decided else None)


def _by_askers(witness: Witness, feedback: Sequence[Feedback], choices: int, fresh_s: float) -> Lesson | None:
    own, said = witness.answer, dict[str, bool]()
    for about, right, source in feedback:
        if source == witness.source or abs(about.created_at - own.created_at) > fresh_s * CHANGE_GAP:
            continue
        if about.id == own.id or (own.choice is not None and about.choice == own.choice):
            said[source] = right
        elif own.choice is not None and about.choice is not None and (right or choices == 2):
            said[source] = not right
    if 2 * sum(said.values()) == len(said):
        return None
    right = 2 * sum(said.values()) > len(said)
    if own.choice is None:
        return Lesson(None, [], right)
    named = _certain(own.choice, choices)
    return Lesson(own.choice, named if right else [(1 - each) / (choices - 1) for each in named], right)


def _certain(truth: int, choices: int) -> list[float]:
    return [float(choice == truth) for choice in range(choices)]
