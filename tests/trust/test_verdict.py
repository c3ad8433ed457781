import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.domain import MINUTE, Answer, new_id
from closeup.trust.grading import Feedback, Witness, grade
from closeup.trust.record import Lesson, Record
from closeup.trust.verdict import SURE, verdict

FRESH_S = 20 * MINUTE
YES, NO = 0, 1


def vote(choice, minute=0, basis="fix", **more):
    return Answer(new_id(), choice, None, minute * MINUTE, basis, **more)


def judge(*votes, choices=2):
    return verdict(sorted(votes, key=lambda each: each.created_at)[::-1], choices, FRESH_S)


def learnt(*pairs):
    record = Record()
    for truth, said in pairs:
        record = record.taught("yes_no", Lesson(said, [1 - truth, truth], truth == said))
    return record


def vote_by(record, choice):
    return vote(choice, halvings=record.halvings("yes_no", 2, choice), proven=record.proven)


@pytest.mark.parametrize("choices", [2, 3, 4, 5])
def test_one_newcomer_is_shown_as_just_that_and_two_are_sure(choices):
    one = judge(vote(1), choices=choices)
    assert (one.choice, one.support, one.confidence < SURE) == (1, "one_newcomer", True)
    two = judge(vote(1, basis="check_in"), vote(1, basis="check_in"), choices=choices)
    assert (two.support, two.confidence >= SURE) == ("agreed", True)


def test_a_split_is_shown_as_a_split():
    found = judge(vote(YES), vote(NO))
    assert (found.support, found.confidence) == ("split", 0.5)


def test_two_newer_answers_overturn_many_older_ones_but_one_does_not():
    old = [vote(YES) for _ in range(20)]
    assert judge(*old, vote(NO, 8)).choice == YES
    found = judge(*old, vote(NO, 8), vote(NO, 9))
    assert (found.choice, found.support, found.as_of) == (NO, "changed", 9 * MINUTE)


def test_one_source_cannot_stage_a_change_against_several():
    honest = [vote(YES, cohort=str(number)) for number in range(4)]
    assert judge(*honest, *(vote(NO, 8, cohort="farm") for _ in range(50))).choice == YES


def test_one_person_on_site_outweighs_any_number_elsewhere():
    assert judge(vote(YES), *(vote(NO, basis=None) for _ in range(50))).choice == YES


def test_a_good_record_is_sure_alone_and_outweighs_a_newcomer():
    reliable = vote_by(learnt(*[(YES, YES), (NO, NO)] * 5), YES)
    assert (judge(reliable).support, judge(reliable).confidence >= SURE) == ("one_proven", True)
    assert judge(reliable, vote(NO)).choice == YES


def test_someone_who_leans_to_yes_says_more_with_a_no():
    leaning = learnt(*[(YES, YES)] * 14, *[(NO, YES), (NO, NO)] * 4)
    assert judge(vote_by(leaning, YES)).confidence + 0.1 < judge(vote_by(leaning, NO)).confidence


def test_a_liar_counts_for_nothing_rather_than_for_the_opposite():
    liar = learnt(*[(YES, NO), (NO, YES)] * 10)
    found = judge(vote_by(liar, YES))
    assert (found.choice, found.confidence < 0.55) == (YES, True)


@given(
    st.lists(st.tuples(st.integers(0, 2), st.floats(0, 20), st.integers(0, 30)), max_size=60),
    st.lists(st.tuples(st.sampled_from(["fix", "check_in"]), st.integers(0, 6)), min_size=3, max_size=3),
)
def test_no_newcomers_outvote_three_proven_people_whose_answers_are_fresh(newcomers, trio):
    proven = [vote(0, basis=basis, proven=True, halvings=[0, weight, weight]) for basis, weight in trio]
    others = [vote(choice, minute, cohort=str(source)) for choice, minute, source in newcomers]
    assert judge(*proven, *others, choices=3).choice == 0


def outcomes(votes, sources, **more):
    lessons = grade([Witness(*pair) for pair in zip(votes, sources, strict=True)], 2, FRESH_S, **more)
    return [lessons[each.id].right if each.id in lessons else None for each in votes]


def test_agreement_counts_only_between_sources_and_once_for_each():
    assert outcomes([vote(YES), vote(YES)], "aa") == [None, None]
    assert outcomes([vote(YES), vote(YES), vote(YES)], "abb") == [True, True, None]


def test_it_takes_two_to_call_someone_wrong_and_a_later_change_does_not():
    assert outcomes([vote(YES), vote(NO)], "ab") == [None, None]
    assert outcomes([vote(YES), vote(NO), vote(NO)], "abc")[0] is False
    assert outcomes([vote(YES), vote(NO, 10), vote(NO, 10)], "abc") == [None, True, True]


def test_an_asker_can_judge_a_lone_answer_but_not_overrule_two_witnesses():
    first = vote(YES)
    assert outcomes([first], "a", feedback=[Feedback(first, False, "z")]) == [False]
    assert outcomes([first], "a", feedback=[Feedback(first, True, "a")]) == [None]
    assert outcomes([first, vote(YES)], "ab", feedback=[Feedback(first, False, "z")]) == [None, None]
