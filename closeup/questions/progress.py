"""How far a question has got: whether its answers are fresh, and whether they are enough."""

from collections.abc import Iterator

from closeup.domain import Answer, Question
from closeup.trust.ordering import best_first, folded
from closeup.trust.verdict import SURE, Verdict, verdict

ENOUGH_TEXTS = 2  # free text cannot be counted, so a second witness is the only check on the first


def fresh_until(question: Question) -> float | None:
    """A remark, or a vote from elsewhere, does not make the witnesses' answers any newer."""
    newest = next(_from_witnesses(question), None) or next(iter(question.answers), None)
    return newest.created_at + question.fresh_s if newest else None


def _from_witnesses(question: Question) -> Iterator[Answer]:
    return (
        answer for answer in question.answers if answer.basis and (answer.choice is not None or not question.choices)
    )


def is_fresh(question: Question, now: float) -> bool:
    return now < (fresh_until(question) or 0)


def witnesses(question: Question) -> int:
    """How many have answered on site, lately enough for whoever wanted to know last."""
    since = question.wanted_at - question.fresh_s
    useless = () if question.choices else folded(question.answers, question.fresh_s)
    return sum(answer.created_at > since and answer.id not in useless for answer in _from_witnesses(question))


def leading_answer(question: Question) -> Answer | None:
    """The one that an asker would act on: the newest for the verdict, or else the best written one."""
    if found := verdict(question.answers, len(question.choices), question.fresh_s):
        return next(answer for answer in question.answers if answer.choice == found.choice)
    return next(iter(best_first(question.answers, question.fresh_s)), None)


def is_settled(question: Question) -> bool:
    """Whether to stop asking. Time alone does not unsettle a question: that takes a new asker or a new answer."""
    return settles(question, verdict(question.answers, len(question.choices), question.fresh_s))


def settles(question: Question, found: Verdict | None) -> bool:
    """`is_settled`, for a caller that has the verdict already."""
    if not question.choices:
        from_venue = any(a.by_venue and a.created_at > question.wanted_at - question.fresh_s for a in question.answers)
        return from_venue or witnesses(question) >= ENOUGH_TEXTS
    return found is not None and found.confidence >= SURE and witnesses(question) > 0
