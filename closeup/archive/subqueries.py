"""Short queries made from a question's dependency graph, and chosen by a learnt ranker (after Figueroa)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from closeup.archive.index import Index, Scores
from closeup.archive.terms import terms
from closeup.archive.texts import Text
from closeup.domain import Invalid

PARSER = "en_core_web_sm"
FEATURES = ("terms", "nouns", "names", "verbs", "adjectives", "entities", "in title", "title covered", "rarity")
FEWEST_TERMS, MOST_TERMS = 2, 5
CHOSEN = 3
PARSED_CHARACTERS = 1000  # the parser takes about 40 ms for these


class Token(NamedTuple):
    term: str  # empty for a stop word or punctuation
    head: int  # its own position, for the root of a sentence
    part_of_speech: str
    is_entity: bool


@cache
def parser() -> Any:
    try:
        import spacy

        return spacy.load(PARSER, exclude=["lemmatizer"])
    except (ImportError, OSError):
        raise Invalid(
            "The stage `subqueries` needs spaCy's English parser; run `pip install 'closeup[parser]'`, "
            f"then `python -m spacy download {PARSER}`."
        ) from None


def parse(text: Text) -> list[Token]:
    document = parser()(f"{text.title.rstrip('.')}. {text.body}"[:PARSED_CHARACTERS])
    return [Token("".join(terms(word.text)[:1]), word.head.i, word.pos_, bool(word.ent_type)) for word in document]


def graph(tokens: Sequence[Token]) -> dict[str, list[str]]:
    """Each term's neighbours. Stop words are bridged; sentences are joined at their roots and their shared terms."""
    neighbours: defaultdict[str, list[str]] = defaultdict(list)
    roots, arcs = [], []
    for at, token in enumerate(tokens):
        if token.term:
            above = at
            while (above == at or not tokens[above].term) and tokens[above].head != above:
                above = tokens[above].head
            if above != at and tokens[above].term:
                arcs.append((token.term, tokens[above].term))
            else:
                roots.append(token.term)
    for one, other in [*arcs, *pairwise(roots)]:
        if one != other and other not in neighbours[one]:
            neighbours[one].append(other)
            neighbours[other].append(one)
    return dict(neighbours)


def walks(neighbours: dict[str, list[str]]) -> list[tuple[str, ...]]:
    """The first two to five terms of a breadth-first walk from each term."""

    def walk(start: str) -> Iterator[str]:
        reached = [start]
        for term in reached:
            yield term
            reached += [other for other in neighbours[term] if other not in reached]

    starts = (list(islice(walk(start), MOST_TERMS)) for start in neighbours)
    return sorted({tuple(sorted(found[:size])) for found in starts for size in range(FEWEST_TERMS, len(found) + 1)})


def candidates(text: Text, index: Index) -> tuple[list[tuple[str, ...]], Scores]:
    """The queries that a question could be cut down to, and a row of FEATURES for each."""
    tokens, title = parse(text), set(terms(text.title))
    token_of = {token.term: token for token in reversed(tokens)}

    def describe(query: tuple[str, ...]) -> list[float]:
        size, parts = len(query), [token_of[term].part_of_speech for term in query]
        return [
            size / MOST_TERMS,
            *(parts.count(part) / size for part in ("NOUN", "PROPN", "VERB", "ADJ")),
            sum(token_of[term].is_entity for term in query) / size,
            len(title.intersection(query)) / size,
            len(title.intersection(query)) / max(len(title), 1),
            sum(map(index.rarity, query)) / size,
        ]

    queries = walks(graph(tokens))
    return queries, np.array([describe(query) for query in queries]).reshape(-1, len(FEATURES))


def chosen(text: Text, index: Index, weights: Sequence[float]) -> list[tuple[str, ...]]:
    queries, features = candidates(text, index)
    return [queries[at] for at in np.argsort(-features @ np.array(weights), kind="stable")[:CHOSEN]]
