import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis
from hypothesis import strategies as st

from closeup.archive import concepts, subqueries, translation, vectors
from closeup.archive.copies import Print
from closeup.archive.subqueries import Token
from closeup.archive.terms import phrases, terms
from closeup.archive.texts import Entry, Text
from closeup.archive.weights import stages_named
from closeup.domain import Invalid
from tests.support.past import FAQ

QUESTIONS = [Entry(question, id=question, key=key, answers=(answer,)) for key, (question, answer) in enumerate(FAQ)]


def found(engine, query, places=()):
    return [hit.id for hit in engine.search(Text.of(query), 10, places)]


def test_other_words_with_the_same_meaning_are_found_only_by_embeddings(engine_of):
    assert found(engine_of(*QUESTIONS), "bring puppy to seaside") == ["Are dogs allowed on the beach?"]
    assert found(engine_of(*QUESTIONS, stages="bm25"), "bring puppy to seaside") == []


def test_a_subject_that_the_archive_lacks_finds_nothing(engine_of):
    assert found(engine_of(*QUESTIONS), "who won the chess championship") == []


def test_a_question_is_found_by_a_word_of_its_answer(engine_of):
    assert found(engine_of(*QUESTIONS), "dairy")[0] == "Where can I park my car cheaply?"


def test_a_page_finds_what_its_end_is_about(engine_of):
    preamble = " ".join(f"Item {number} of the minutes was noted without comment." for number in range(60))
    page = f"{preamble} Residents may appeal any parking fine. An appeal against a fine goes to the council."
    assert found(engine_of(*QUESTIONS), page)[0] == "How do I appeal a parking fine?"


def test_the_place_asked_for_comes_before_a_better_match_elsewhere(engine_of):
    here = Entry("Is the elevator out of order?", id="here", key=1, place="a")
    others = [Entry("Is the lift working?", id=str(n), key=10 + n, place=f"b{n}") for n in range(60)]
    engine = engine_of(here, *others)
    assert found(engine, "is the lift working", ["a"])[0] == "here"
    assert "here" not in found(engine, "is the lift working")


def test_a_script_without_spaces_is_matched_by_its_characters(engine_of):
    assert found(engine_of("图书馆几点关门", "食堂在哪里", stages="bm25"), "图书馆") == ["图书馆几点关门"]


def test_a_removed_entry_is_gone_and_its_row_serves_the_next(engine_of, encoder):
    engine = engine_of(*QUESTIONS)
    engine.index.remove([7])
    assert found(engine, "dogs beach") == []
    engine.commit()
    new = Entry("Where can I hire a canoe?", id="canoe", key=99)
    engine.index.add([new], vectors.packed(encoder, [new]))
    engine.commit()
    assert (found(engine, "dogs beach"), found(engine, "canoe hire")) == ([], ["canoe"])


def test_near_copies_are_shown_once_and_counted(engine_of):
    copies = ["Where can I park cheaply? I come by car.", "Hi! I come by car. WHERE can I park cheaply?? Thanks"]
    assert [hit.copies for hit in engine_of(*copies).search(Text("cheap parking"), 10)] == [1]
    assert len(found(engine_of(*copies, stages="embeddings"), "cheap parking")) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("When is the market?", "Where is the market?"),
        (
            "Is the long moving walkway that leads to gate 3 in use?",
            "Is the long moving walkway that leads to gate 4 in use?",
        ),
        (
            "Which of the lifts in the old east wing of this hall are working?",
            "Which of the lifts in the old east wing of this hall are not working?",
        ),
        ("Help. My bicycle was stolen from the rack.", "Help. My printer has run out of toner."),
    ],
)
def test_questions_that_differ_in_what_matters_are_not_copies(one, other):
    assert not Print(Entry(one, id="", key=0)).is_copy_of(Print(Entry(other, id="", key=1)))


def test_the_subject_of_a_long_question_outweighs_its_chatter(engine_of):
    text = Text("Parking fine", "My cousin visited yesterday, lovely weather, and now I have a parking fine to appeal.")
    engine = engine_of(*QUESTIONS)
    weights = engine.read(text).concepts
    assert min(weights["park"], weights["fine"]) > max(weights["cousin"], weights["weather"])


def test_translation_bridges_words_that_answer_each_other(engine_of):
    pairs = [
        ("Toothache again", "See a dentist"),
        ("Toothache at night", "Call a dentist"),
        ("Flat tyre", "Call a garage"),
    ]
    taught = [Entry(question, id="", key=key, answers=(answer,)) for key, (question, answer) in enumerate(pairs)]
    assert next(iter(translation.learn(taught)["dentist"])) == "toothach"
    engine = engine_of(*taught, Entry("Toothache", id="a", key=8), Entry("Tyre", id="b", key=9), stages="translation")
    toothache, tyre = engine.score(engine.read(Text("dentist")), [engine.index.row_of[8], engine.index.row_of[9]])
    assert toothache > tyre


def test_subqueries_are_connected_in_the_graph_of_all_the_sentences():
    # "buy oil in Doha" and "need massage", with the stop word between "oil" and "Doha" bridged
    said = [("buy", 0), ("oil", 0), ("", 1), ("doha", 2), ("need", 4), ("massag", 4)]
    queries = subqueries.walks(subqueries.graph([Token(term, head, "", False) for term, head in said]))
    assert {("doha", "oil"), ("buy", "need", "oil"), ("buy", "doha", "massag", "need", "oil")} <= set(queries)
    assert ("doha", "massag") not in queries


def test_a_parsed_question_is_cut_down_to_short_queries(engine_of, monkeypatch):
    """The parser is an extra whose model no package index serves, so its parse is written out; bench/ runs it."""
    text = Text("Parking fine", "My cousin visited. How can I appeal?")
    parse = [
        ("park", 1, "NOUN"),
        ("fine", 1, "NOUN"),
        ("cousin", 3, "NOUN"),
        ("visit", 3, "VERB"),
        ("appeal", 4, "VERB"),
    ]
    monkeypatch.setattr(subqueries, "parser", lambda: None)
    monkeypatch.setattr(subqueries, "parse", lambda _: [Token(*word, False) for word in parse])
    chosen = engine_of(*QUESTIONS, stages="subqueries").read(text).subqueries
    assert all(2 <= len(query) <= 5 for query in chosen)
    assert {"park", "fine"} <= set(chosen[0])


def test_the_score_is_the_weighted_sum_of_the_features_that_training_sees(engine_of):
    engine, rows = engine_of(*QUESTIONS, stages="concepts,translation,embeddings,ranker"), list(range(8))
    query = engine.read(Text("Cheap car park", "Near the north station, for a whole day, and no fine."))
    features, weights = engine.features(query, rows), engine.weights.ranker(engine.stages)
    assert engine.score(query, rows) == pytest.approx(sum(weights[name] * features[name] for name in weights), abs=1e-5)


def test_an_unknown_stage_is_named():
    with pytest.raises(Invalid, match="no stage 'embedings'"):
        stages_named("concepts, embedings")


def test_the_scan_by_signs_finds_what_a_full_scan_does():
    chance = np.random.default_rng(0)
    centres = chance.normal(size=(100, 384))
    points = vectors.unit((centres[chance.integers(100, size=5000)] + chance.normal(size=(5000, 384))).astype("f"))
    cloud = vectors.Cloud()
    cloud.put(range(5000), [vectors.pack(point) for point in points])
    for query in points[:20]:
        assert cloud.nearest(query, 10) == np.argsort(-cloud.at(range(5000)) @ query)[:10].tolist()


@hypothesis(max_examples=60)
@given(st.text(st.characters() | st.sampled_from(' .?\n-"(:*\ud800'), max_size=400))
def test_any_text_can_be_looked_up(engine_of, query):
    text = Text.of(query)
    assert all(text.whole[phrase.start :].startswith(phrase.text) for phrase in phrases(text.whole))
    assert set(concepts.counted(text.whole)) == set(terms(text.whole))
    engine = engine_of(*QUESTIONS[:2], stages="concepts,translation,copies,ranker")
    assert all(np.isfinite(hit.score) for hit in engine.search(text, 5))
