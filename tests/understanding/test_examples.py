"""The example files, the generator, and the files that operators bring."""

import gzip
import json
from random import Random
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from closeup.cli.evaluate import evaluate
from closeup.cli.train import train
from closeup.domain import Invalid
from closeup.training.corpus import Corpus
from closeup.training.licence import to_words
from closeup.training.paper import PaperGenerator
from closeup.training.patterns import EXAMPLES, read_patterns
from closeup.training.pointers import to_target
from closeup.training.public import PublicData
from closeup.training.wordgraph import Mined, annotate, count_pairs
from closeup.understanding.evaluation import read_cases
from closeup.understanding.writer import POINTERS, from_target

MINED = Mined(
    described={"long queue": 9, "clean towels": 4, "hot water": 3, "friendly service": 5, "odd queue": 1},
    linked={"queue at door": 2},
    tagged={
        "queue": {"NN": 9, "DETERMINED": 5},
        "door": {"NN": 4, "DETERMINED": 4},
        "towels": {"NNS": 4},
        "water": {"NN": 6, "BARE": 4},
        "service": {"NN": 5, "BARE": 3},
        "long": {"JJ": 9},
    },
)
LABELLED = {"query": "zoo café queue now", "live": True, "place": "zoo café", "question": "Is there a queue at <POI>?"}


@pytest.fixture(scope="module")
def corpus():
    return Corpus(annotate(MINED), PublicData(None), [])


def test_every_example_marks_its_place_and_survives_the_pointers(corpus):
    chance = Random(0)
    for _ in range(2000):
        example = corpus.example(chance)
        assert example.text.strip()
        assert example.place is None or example.text[slice(*example.place)].strip()
        query, question = to_words(*corpus.wording(chance)[1:])
        assert query.count("@") == question.count("@") == 1
        assert len(query) > len(POINTERS) or from_target(to_target(query, question), query) == question


def test_the_validation_set_shares_no_pattern_with_training(corpus):
    chance = Random(0)
    written = {pattern.draw(chance)[0].lower() for pattern in corpus.live + corpus.generic for _ in range(10)}
    cases = read_cases(EXAMPLES / "validation.jsonl")
    unseen = {(case.query.replace(case.place, "@") if case.place else case.query).lower().rstrip("?") for case in cases}
    assert not written & unseen


def test_mining_finds_adjectives_before_and_after_their_nouns():
    def token(word, tag, role, *children):
        made = SimpleNamespace(lower_=word, tag_=tag, dep_=role, children=children, is_alpha=True, is_ascii=True)
        for child in children:
            child.head = made
        return made

    rooms = token("in", "IN", "prep", token("rooms", "NNS", "pobj"))
    wifi = token("wifi", "NN", "nsubj", token("free", "JJ", "amod"), rooms)
    mined = count_pairs([[wifi, token("was", "VBD", "ROOT", wifi, token("slow", "JJ", "acomp"))]])
    assert (mined.described, mined.linked) == ({"free wifi": 1, "slow wifi": 1}, {"wifi in rooms": 1})


def test_the_papers_questions_agree_with_their_nouns_and_say_now_only_of_what_passes():
    generator, chance = PaperGenerator(annotate(MINED)), Random(0)
    questions = {generator.draw(chance, faithful=False)[1] for _ in range(500)}
    assert questions >= {
        "Is there a long queue at the door at @ right now?",
        "Are the towels at @ clean right now?",
        "Does @ have hot water right now?",
        "Is the service at @ friendly?",
    }
    assert not any("odd" in question for question in questions)


def test_the_steps_of_training_feed_each_other(tmp_path):
    counts, graph, examples = (str(tmp_path / name) for name in ("counts.json", "graph.json", "examples.jsonl"))
    (tmp_path / "counts.json").write_text(json.dumps({name: getattr(MINED, name) for name in MINED.__struct_fields__}))
    runner = CliRunner(env={"CLOSEUP_PUBLIC_DATA": None})
    assert runner.invoke(train, ["annotate", counts, "--out", graph]).exit_code == 0
    assert runner.invoke(train, ["generate", graph, "--out", examples, "--count", "50"]).exit_code == 0
    assert len(read_patterns(tmp_path / "examples.jsonl")) == 50
    assert "closeup train annotate" in str(runner.invoke(train, ["generate", counts, "--out", examples]).exception)


def test_an_operators_examples_are_drawn_often_with_their_own_names(tmp_path):
    patterns, labelled = tmp_path / "own.txt", tmp_path / "own.jsonl"
    patterns.write_bytes("\ufeff$x = zorb\r\n@ $x {up|running} => Is the $x up at @?\r\n".encode())
    labelled.write_text(json.dumps(LABELLED))
    corpus, chance = Corpus(None, PublicData(None), read_patterns(patterns) + read_patterns(labelled)), Random(0)
    drawn = " ".join(corpus.example(chance).text.lower() for _ in range(10_000))
    assert drawn.count("zorb") > 3
    assert "zoo café" in drawn


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.txt", b"@ $x => Is $x at @?", "line 1: define \\$x"),
        ("a.txt", b"# note\n{@ queue => Is @ busy?", "line 2: braces"),
        ("a.txt", b"queue => Is @ busy?", "write @"),
        ("a.txt", b"{@|here} queue => Is @ busy?", "write @"),
        ("a.TXT", b"@ queue -> Is @ busy?", "put =>"),
        ("a.txt", b"[queue: castle]", "no kind of place"),
        ("a.txt", b"caf\xe9", "UTF-8"),
        ("a.txt", b"", "no examples"),
        ("a.jsonl", b'{"query": "a"}\n{"query": 3}', "line 2"),
        ("a.jsonl", b'{"query": "zoo open", "live": true}', "question"),
        ("a.jsonl", json.dumps(LABELLED | {"place": "park"}).encode(), "stretch"),
        ("a.jsonl.gz", gzip.compress(b'{"query": "a"}\n' * 99)[:-9], "gzip"),
        ("a.jsonl", b"[" * 1_000_001, "characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, name, content, complaint):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Invalid, match=complaint):
        read_patterns(tmp_path / name)


@given(
    st.lists(st.sampled_from(["@", " ", "{", "}", "|", "=>", "$x", "$x = a", "\n", "[a: bar]", "b", "?"])).map("".join)
)
def test_a_pattern_file_is_refused_or_can_be_drawn_from(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "patterns.txt").write_text(text)
    try:
        patterns = read_patterns(path)
    except Invalid:
        return
    for query, question in (pattern.draw(Random(0)) for pattern in patterns):
        assert not {"{", "}"} & set(query)
        assert question is None or (question.count("@") == 1 and (not query or query.count("@") == 1))


def test_eval_scores_a_file_and_writes_one_result_a_query(tmp_path):
    rows = [
        {"query": "is changi airport crowded now", "live": True, "place": "changi airport"},
        {"query": "egg recipe"},
    ]
    (tmp_path / "q.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    words = ["queries", str(tmp_path / "q.jsonl.gz"), "--predictions", str(tmp_path / "out")]
    done = CliRunner(env={"CLOSEUP_DATA": str(tmp_path / "data")}).invoke(evaluate, words)
    results = [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]
    assert [(result["query"], result["live"]) for result in results] == [
        (rows[0]["query"], True),
        ("egg recipe", False),
    ]
    assert done.output.splitlines()[-1].split() == ["all", "right", "100.0"]
