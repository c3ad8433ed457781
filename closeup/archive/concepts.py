"""What a long query is about: its best terms, key concepts and telling sentences (after Bendersky and Croft)."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from closeup.archive.index import Index, Scores, Weighted
from closeup.archive.terms import Phrase, phrases, sentences_of, terms
from closeup.archive.texts import Text

FEATURES = ("constant", "rarity", "known", "repeats", "in title", "lateness", "capitalised", "words")
BEST_TERMS = 30  # of a whole page; on Cranfield's abstracts, taking the rest as well finds no more
KEY_CONCEPTS = 2  # the paper finds one or two best
LONG_QUERY = 5  # terms; in a shorter query every one is key
DIGEST_CHARACTERS = 700  # about what the encoder reads


def counted(text: str) -> dict[str, float]:
    """Each term, weighted by how often it is said."""
    return {term: 1 + math.log(count) for term, count in Counter(terms(text)).items()}


def best_terms(query: Weighted, index: Index) -> Weighted:
    """The terms that are common in the query, and rare but not unknown in the archive."""
    if len(query) <= BEST_TERMS:
        return query
    ranked = sorted(query, key=lambda term: (index.rarity(term) == 1, -query[term] * index.rarity(term)))
    return {term: query[term] for term in ranked[:BEST_TERMS]}


def digest(text: Text, query: Weighted, index: Index) -> Text:
    """A page cut down to the sentences that hold most of its best terms."""
    if len(text.body) <= DIGEST_CHARACTERS:
        return text

    def worth(sentence: str) -> float:
        held = sum(query[term] * index.rarity(term) for term in query.keys() & terms(sentence))
        return held / math.sqrt(len(sentence))

    ranked = sorted(dict.fromkeys(sentences_of(text.body)), key=worth, reverse=True)
    return Text(text.title, " ".join(ranked)[:DIGEST_CHARACTERS])


def candidates(text: Text, query: Weighted, index: Index) -> tuple[list[Phrase], Scores]:
    """The phrases that could be key concepts, and a row of FEATURES for each."""
    whole, title = text.whole, set(terms(text.title))
    first: dict[tuple[str, ...], Phrase] = {}
    for phrase in phrases(whole):
        if not query.keys().isdisjoint(phrase.terms):
            first.setdefault(phrase.terms, phrase)

    def describe(phrase: Phrase) -> list[float]:
        size, rarities = len(phrase.terms), [index.rarity(term) for term in phrase.terms]
        return [
            1,
            sum(rarities) / size,
            sum(rarity < 1 for rarity in rarities) / size,
            sum(query.get(term, 1) - 1 for term in phrase.terms) / size,
            len(title.intersection(phrase.terms)) / size,
            phrase.start / len(whole),
            phrase.start > 0 and phrase.text[0].isupper(),
            math.log(size),
        ]

    return list(first.values()), np.array([describe(phrase) for phrase in first.values()]).reshape(-1, len(FEATURES))


def key_concepts(text: Text, query: Weighted, index: Index, weights: Sequence[float]) -> list[tuple[Phrase, float]]:
    """Each phrase with the chance that a related question has it too, the likeliest first."""
    found, features = candidates(text, query, index)
    chances: list[float] = (1 / (1 + np.exp(-features @ np.array(weights)))).tolist()
    return sorted(zip(found, chances, strict=True), key=lambda pair: -pair[1])


def emphasised(text: Text, query: Weighted, index: Index, weights: Sequence[float]) -> Weighted:
    """The query with each term weighted by its best phrase, and with the key concepts added once more."""
    if len(query) < LONG_QUERY:
        return query
    ranked = key_concepts(text, query, index, weights)
    weighted = {term: chance for phrase, chance in reversed(ranked) for term in phrase.terms if term in query}
    for phrase, chance in ranked[:KEY_CONCEPTS]:
        for term in phrase.terms:
            weighted[term] = weighted.get(term, 0) + chance / KEY_CONCEPTS
    return weighted
