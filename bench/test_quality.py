"""Answer quality: what it costs, and how it ranks forum answers that people labelled.

Fitting on SemEval encodes 14,000 texts and takes minutes, so it is left to `closeup eval quality --train`.
"""

import time
from statistics import median, quantiles

import pytest

from closeup.sentences import Sentences
from closeup.settings import Settings
from closeup.training.quality import measure, read_threads, written_examples
from closeup.trust.features import Thread
from closeup.trust.quality import Quality, Weights


@pytest.fixture
def quality():
    models = Settings.read().models
    return Quality(Weights.load(models), Sentences(models))


def test_the_time_to_score_an_answer_as_it_arrives(quality, capsys):
    first_ms, later_ms = [], []
    for (question, replies, _), _, _ in written_examples():
        for at in range(len(replies)):
            start = time.perf_counter()
            quality.score(Thread(question, replies[at::-1]), 1)
            (later_ms if at else first_ms).append(1000 * (time.perf_counter() - start))
    with capsys.disabled():
        print(f"\nan answer: median {median(later_ms):.1f} ms, p95 {quantiles(later_ms, n=20)[-1]:.1f} ms")
        print(f"the first one, which also encodes its question: median {median(first_ms):.1f} ms")


def test_the_shipped_weights_on_semeval(quality, capsys):
    folder = Settings.read().public_data
    if not (folder and (file := folder / "cqa/semeval-A.test2016.jsonl.gz").exists()):
        pytest.skip("needs cqa/ in the folder that CLOSEUP_PUBLIC_DATA names")
    threads = read_threads(file)
    ours = measure(threads, [quality.score(each.thread) for each in threads])
    by_time = measure(threads, [[-at for at in range(len(each.ids))] for each in threads])
    with capsys.disabled():
        for name, figures in {"oldest first": by_time, "as shipped": ours}.items():
            print(f"\n{name}: AUC {figures['AUC']:.3f}, MAP {100 * figures['MAP']:.1f}", end="")
    assert ours["AUC"] > by_time["AUC"]
