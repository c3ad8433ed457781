"""The order in which written answers are shown, and which are folded away."""

from collections.abc import Sequence
from operator import attrgetter

from closeup.domain import Answer

ALPHA = 0.5  # Pelleg and others fold what scores this far below the best


def best_first(answers: Sequence[Answer], fresh_s: float) -> list[Answer]:
    """`answers` come newest first. However well put, a stale answer comes after the fresh ones."""
    return sorted(answers, key=lambda answer: (_is_stale(answer, answers, fresh_s), -(answer.score or 0)))


def folded(answers: Sequence[Answer], fresh_s: float) -> set[str]:
    """The ids of those far worse than the best fresh one. An answer that carries a vote is never folded."""
    if not any(map(attrgetter("score"), answers)):
        return set()
    best = max((answer.score or 0 for answer in answers if not _is_stale(answer, answers, fresh_s)), default=0)
    return {a.id for a in answers if a.choice is None and a.score is not None and a.score < best - ALPHA}


def _is_stale(answer: Answer, answers: Sequence[Answer], fresh_s: float) -> bool:
    return answers[0].created_at - answer.created_at > fresh_s
