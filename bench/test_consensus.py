"""Verdicts on nine public crowds, beside the majority and Dawid and Skene's method."""

from random import Random

import numpy as np
import pytest

from closeup.settings import Settings
from closeup.trust.crowd import Ruling, majority_accuracy, marks, one_at_a_time, read_items, with_hindsight


@pytest.fixture(scope="module")
def crowds():
    folder, chance = Settings.read().public_data, Random(0)
    if not (files := sorted(folder.glob("crowd/*.jsonl*")) if folder else []):
        pytest.skip("needs crowd/ in the folder that CLOSEUP_PUBLIC_DATA names")
    found = {file.name.partition(".")[0]: read_items(file) for file in files}
    for items in found.values():
        for order in (items, *(item.votes for item in items)):
            chance.shuffle(order)  # in some sets the order hints at the truth
    return found


def dawid_skene(items):
    item, voter, said = np.array([(at, int(who), vote) for at, one in enumerate(items) for who, vote in one.votes]).T
    chances = np.zeros((len(items), said.max() + 1))
    np.add.at(chances, (item, said), 1)
    for _ in range(50):
        chances /= chances.sum(axis=1, keepdims=True)
        tables = np.full((voter.max() + 1, said.max() + 1, said.max() + 1), 0.01)  # [voter, said, truth]
        np.add.at(tables, (voter, said), chances[item])
        log_odds = np.tile(np.log(chances.mean(axis=0)), (len(items), 1))
        np.add.at(log_odds, item, np.log(tables / tables.sum(axis=1, keepdims=True))[voter, said])
        chances = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    return [Ruling(row.argmax(), row.max() / row.sum()) for row in chances]


def table(capsys, head, rows):
    means = np.mean(list(rows.values()), axis=0)
    lines = [
        f"| {name} | " + " | ".join(f"{x:.1f}" for x in row) + " |" for name, row in (rows | {"mean": means}).items()
    ]
    with capsys.disabled():
        print("", "| " + " | ".join(["crowd", *head]) + " |", "|---" * (len(head) + 1) + "|", *lines, sep="\n")
    return means


def test_with_all_the_votes(crowds, capsys):
    rows = {
        name: (majority_accuracy(items), *marks(items, dawid_skene(items)), *marks(items, with_hindsight(items)))
        for name, items in crowds.items()
    }
    majority, _, _, ours, _ = table(capsys, ["majority", "Dawid-Skene", "off by", "ours", "off by"], rows)
    assert ours > majority


def test_one_vote_at_a_time(crowds, capsys):
    def replay(items):
        rulings, taken = one_at_a_time(items, 3)
        return majority_accuracy(items, 1), majority_accuracy(items, 3), *marks(items, rulings), taken

    rows = {name: replay(items) for name, items in crowds.items()}
    first, _, ours, _, _ = table(capsys, ["first vote", "majority of 3", "ours", "off by", "votes taken"], rows)
    assert ours > first
