"""The encoder, answer quality and the two `eval` commands."""

import json
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from closeup.cli import main
from closeup.domain import Invalid
from closeup.sentences import Sentences
from closeup.settings import SHIPPED_MODELS
from closeup.training.quality import fit, written_examples
from closeup.trust.features import Reply, Thread
from closeup.trust.quality import Quality, Weights


@pytest.fixture(scope="module")
def sentences():
    return Sentences(SHIPPED_MODELS)


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def run(*words, **environment):
    return CliRunner().invoke(main, list(map(str, words)), env=environment, catch_exceptions=False)


def test_the_encoder_compares_meanings_and_takes_any_text(tmp_path):
    texts = ["Is the lift working?", "Does the elevator run?", "Is the soup hot?", "", "\ud83d\0", "a " * 50_000]
    vectors = Sentences(tmp_path).embed(texts)  # a folder without the model falls back to the shipped one
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


@pytest.mark.parametrize(
    ("question", "good", "bad"),
    [
        ("How long is the wait for a haircut?", "15 min", "lol who knows"),
        ("What colour is the flag on the beach?", "Red", "I have not been to a beach in years, sorry"),
        ("How much is a day ticket?", "8.50", "why do you want to know?"),
    ],
)
def test_a_short_answer_beats_chatter(sentences, question, good, bad):
    score = Quality(Weights.load(SHIPPED_MODELS), sentences).score
    (of_good,), (of_bad,) = (score(Thread(question, [Reply(a), Reply(b)]), 1) for a, b in [(good, bad), (bad, good)])
    assert of_bad < 0.5 < of_good


def test_the_shipped_weights_are_those_of_the_written_examples(sentences):
    refitted, shipped = fit(list(written_examples()), sentences), Weights.load(SHIPPED_MODELS)
    assert refitted.language.common == shipped.language.common
    assert np.corrcoef(refitted.slopes, shipped.slopes)[0, 1] > 0.99  # int8 arithmetic differs a little by processor


def test_an_operators_labels_change_what_is_good(tmp_path):
    comments = [{"id": 1, "text": "lol", "label": "Good"}, {"id": 2, "text": "Room 12", "label": "Bad"}]
    threads = [{"subject": "Where is the party?", "comments": order} for order in (comments, comments[::-1])]
    file, few = write(tmp_path / "labels.jsonl", threads * 50), write(tmp_path / "few.jsonl", threads)
    assert "AUC  0.000" in run("eval", "quality", few).output
    run("train", "quality", file, "--out", tmp_path / "models")
    assert "AUC  1.000" in run("eval", "quality", few, CLOSEUP_MODELS=str(tmp_path / "models")).output


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "quality").mkdir()
    (tmp_path / "quality/weights.npz").write_text("half a download")
    with pytest.raises(Invalid, match="closeup train quality"):
        Weights.load(tmp_path)


def test_verdicts_beat_the_majority_where_most_voters_guess(tmp_path):
    chance, truths = Random(0), [number % 2 for number in range(300)]
    skills = {"ann": 0.95, "bo": 0.9, "cy": 0.8} | {f"guesser {number}": 0.5 for number in range(6)}
    votes = [[[who, truth ^ (chance.random() > skill)] for who, skill in skills.items()] for truth in truths]
    items = [{"item": at, "votes": each} for at, each in enumerate([*votes, []])]
    run("eval", "consensus", write(tmp_path / "votes.jsonl", items), "--predictions", tmp_path / "out")
    *found, unvoted = map(json.loads, (tmp_path / "out").read_text().splitlines())
    ours = sum(row["choice"] == truth for row, truth in zip(found, truths, strict=True))
    majority = sum((sum(said for _, said in each) > 4) == truth for each, truth in zip(votes, truths, strict=True))
    assert ours > majority + 15
    assert unvoted == {"item": 300, "choice": None, "confidence": 0}


@pytest.mark.parametrize("name", ["consensus", "quality"])
@pytest.mark.parametrize("content", ["", "not json", '{"item": 1, "subject": 1}'])
def test_a_file_of_the_wrong_kind_is_refused_in_a_sentence(tmp_path, name, content):
    (file := tmp_path / "file.jsonl").write_text(content)
    result = run("eval", name, file)
    assert (result.exit_code, str(file) in result.output, len(result.output.splitlines())) == (1, True, 1)
