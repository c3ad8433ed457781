"""A translation language model: which words stand for which, learnt from the archive's own questions and answers.

After Xue, Jeon and Croft. IBM model 1 is fitted to the pairs in both directions, and mixed with query likelihood.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from closeup.archive.index import Index, Scores, Weighted
from closeup.archive.terms import terms
from closeup.archive.texts import Entry

TERMS_A_SIDE = 25  # the cost of a pair is the product of its two sides
MOST_LINKS = 4_000_000  # between a question's term and an answer's, which bounds the time and memory of learning
ROUNDS = 5  # of expectation-maximisation; more only fit the rare words closer
LEAST_CHANCE = 0.01  # the rest of the table is noise, and most of its size
# The shares of a question's own words, of their translations and of its answers, and then of the archive's language.
OWN, TRANSLATED, ANSWERED, BACKGROUND = 0.3, 0.5, 0.2, 0.5
TERMS_A_QUESTION = 20  # turns the share of questions that hold a term into a rough share of all words
EXPANSIONS = 3  # for each term of a query
TYPICAL_BEST = 4.0  # the log likelihood ratio a term of a close match, which scales the score to about 1

Table = dict[str, dict[str, float]]  # table[wanted][said] is the chance that `said` stands for `wanted`


def learn(entries: Iterable[Entry]) -> Table:
    numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers))

    def numbered(text: str) -> list[int]:
        return [numbers[term] for term in list(dict.fromkeys(terms(text)))[:TERMS_A_SIDE]]

    # One link for each wanted word and each word said on the other side; a slot is one wanted word in one pair.
    said: list[int] = []
    wanted: list[int] = []
    widths: list[int] = []
    for entry in entries:
        if len(said) >= MOST_LINKS:
            break
        question, answer = numbered(entry.whole), numbered(" ".join(entry.answers))
        for source, target in ((question, answer), (answer, question)):
            said += source * len(target)
            wanted += target
            widths += [len(source)] * len(target)
    if not said:
        return {}
    slots = np.repeat(np.arange(len(widths)), widths)
    pairs, links = np.unique(np.array(said) * len(numbers) + np.array(wanted)[slots], return_inverse=True)
    sources, targets = np.divmod(pairs, len(numbers))
    chances = np.ones(len(pairs))
    for _ in range(ROUNDS):
        shares = chances[links]
        counts = np.bincount(links, shares / np.bincount(slots, shares)[slots])
        # The 1 keeps a word that was seen once from being sure of everything that stood beside it.
        chances = counts / (np.bincount(sources, counts) + 1)[sources]
    words, table = list(numbers), defaultdict[str, dict[str, float]](dict)
    for at in sorted(np.flatnonzero(chances >= LEAST_CHANCE).tolist(), key=lambda at: -chances[at]):
        table[words[targets[at]]][words[sources[at]]] = float(chances[at])
    return dict(table)


def expanded(query: Weighted, table: Table) -> Weighted:
    """Other words in which the same may have been asked."""
    others: defaultdict[str, float] = defaultdict(float)
    for term, weight in query.items():
        for other, chance in list(table.get(term, {}).items())[:EXPANSIONS]:
            others[other] += weight * chance
    return others


def likelihoods(query: Weighted, entries: Sequence[Entry], table: Table, index: Index) -> Scores:
    """How much likelier each entry makes the query than the archive's language does."""
    usual = {term: (index.share(term) + 1 / (len(index) + 1)) / TERMS_A_QUESTION for term in query}

    def likelihood(entry: Entry) -> float:
        asked, answered = _language(entry.whole), _language(" ".join(entry.answers))
        total = 0.0
        for term, weight in query.items():
            row = table.get(term, {})
            translated = sum(row[said] * asked[said] for said in row.keys() & asked.keys())
            chance = OWN * asked.get(term, 0) + TRANSLATED * translated + ANSWERED * answered.get(term, 0)
            total += weight * math.log1p((1 - BACKGROUND) * chance / (BACKGROUND * usual[term]))
        return total

    scale = TYPICAL_BEST * (sum(query.values()) or 1)
    return np.array([likelihood(entry) / scale for entry in entries])


def _language(text: str) -> dict[str, float]:
    said = terms(text)
    return {term: count / len(said) for term, count in Counter(said).items()}
