import pytest

from closeup.archive.evaluation import Posed, mean_average_precision, predict
from closeup.archive.texts import Entry, Text
from closeup.domain import Invalid
from closeup.labelling import aspects, rules
from closeup.labelling.rules import Item, Label, Line
from closeup.training.related import fit, pose_examples

NEED = "cheap parking near the station for commuters"


@pytest.fixture(scope="module")
def engine(engine_of):
    subjects = ["Cheap parking", "Parking fines", "Bicycle parking", "Left luggage", "Coffee", "Taxis", "Toilets"]
    return engine_of(
        *(f"{what} {where}" for what in subjects for where in ("at the station", "by the market", "in town"))
    )


def test_aspects_start_with_the_need_and_come_in_every_kind(engine):
    proposed = aspects.propose(engine, NEED)
    assert proposed[0].text == NEED
    assert {aspect.kind for aspect in proposed} == {"need", "broader", "narrower", "reworded"}


def test_a_label_shrinks_the_bars_and_only_a_training_label_moves_its_likes(engine):
    asked, key = aspects.propose(engine, NEED), {entry.id: entry.key for entry in engine.index}

    def after(label):
        dealt = rules.deal(engine, NEED, asked, {key["Parking fines at the station"]: label} if label else {}, Line())
        like = next(item for item in dealt.items if item.id == "Parking fines in town")
        return like.x - like.y, dealt.aspects[0].unseen

    before, unseen = after(None)
    assert after(Label(False, "training"))[0] < before < after(Label(True, "training"))[0]
    assert after(Label(False, "validation")) == (before, unseen - 1)


def test_the_score_rewards_finds_and_a_line_that_parts_the_validation_points():
    items = [Item("a", 0.8, 0.1, True, True, "validation"), Item("b", 0.2, 0.4, True, False, "validation")]
    assert rules.score(items, Line(1, 0)) == rules.Score(found=1, validated=2, right=2, points=60)
    assert rules.score(items, Line(1, 0.5)).points == 35


def test_labels_teach_the_ranker_what_counts_in_an_archive(engine_of):
    """Here the subject of a question is in its answer, and its title misleads."""
    things = ["bicycle", "laptop", "kettle", "guitar", "ladder", "tent", "printer", "piano"]
    entries = [
        Entry(title, id="", key=2 * n + wanted, answers=(answer,))
        for n, thing in enumerate(things)
        for wanted, (title, answer) in enumerate(
            [(f"{thing} and so on", "No idea."), ("Borrowing", f"A {thing} is free.")]
        )
    ]
    engine = engine_of(*entries, stages="ranker")
    cases = [Posed(Text(thing), [2 * n, 2 * n + 1], [False, True]) for n, thing in enumerate(things)]
    before = mean_average_precision(cases[6:], predict(engine, cases[6:]))
    engine.weights = fit(engine, cases[:6] * 5)
    assert (before, mean_average_precision(cases[6:], predict(engine, cases[6:]))) == (50, 100)
    with pytest.raises(Invalid, match="both a relevant and an irrelevant"):
        fit(engine, [Posed(Text("tent"), [0], [True])])


def test_the_shipped_ranker_beats_bm25_on_the_examples(engine_of, encoder):
    ranked, plain = engine_of(), engine_of(stages="bm25")
    ranked.index, cases = pose_examples(encoder, ranked.weights)
    plain.index = ranked.index
    assert (
        mean_average_precision(cases, predict(ranked, cases))
        > mean_average_precision(cases, predict(plain, cases)) + 10
    )
