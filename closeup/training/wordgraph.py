"""The paper's word graph: which adjectives and nouns reviewers put together, and what kind of word each is."""

import html
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from tqdm import tqdm

from closeup.domain import Invalid
from closeup.understanding.forms import answer_form

PARSER = "en_core_web_sm"
# A pair seen once is as often the parser's mistake as a reviewer's thought.
LEAST_COUNT = 2
# A word has a class when it is that four times in five; "queue" has one, "light" has none.
CLASS_SHARE = 0.8
# Singular count nouns nearly always have a determiner, so one that is bare this often is a mass noun.
BARE_SHARE = 0.45

WordClass = Literal["count", "mass", "plural", "adjective"]


class Mined(msgspec.Struct):
    """Counts only: no sentence of a review is kept."""

    described: dict[str, int]
    """'adjective noun'"""
    linked: dict[str, int]
    """'noun preposition noun'"""
    tagged: dict[str, dict[str, int]]
    """For each word, its Penn tags; BARE marks a singular noun that stood without a determiner."""


class Noun(msgspec.Struct):
    form: WordClass
    abstract: bool
    synonyms: list[str]


class Pair(msgspec.Struct):
    adjective: str
    noun: str
    count: int
    fresh_minutes: float | None
    """How long an answer holds; none for a standing quality."""
    attribute: str | None
    """What a searcher would type for the adjective: `length` for `long`."""


class WordGraph(msgspec.Struct):
    nouns: dict[str, Noun]
    pairs: list[Pair]
    links: dict[str, list[str]]
    """For a noun, the phrases that follow it: `wifi` has `in rooms`."""
    classes: dict[str, WordClass]


Step = TypeVar("Step", Mined, WordGraph)


def load(path: Path, step: type[Step]) -> Step:
    try:
        return msgspec.json.decode(path.read_bytes(), type=step)
    except (ValueError, RecursionError) as error:
        command = "mine" if step is Mined else "annotate"
        raise Invalid(f"{path} is not what `closeup train {command}` writes ({error}); run that first.") from None


def mine(reviews: list[str]) -> Mined:
    import spacy

    try:
        parser = spacy.load(PARSER, exclude=["ner", "lemmatizer"])
    except OSError:
        raise Invalid(f"spaCy's English parser is missing; run `python -m spacy download {PARSER}`.") from None
    parsed = parser.pipe(map(html.unescape, reviews), batch_size=64)
    return count_pairs(tqdm(parsed, "Mining reviews", len(reviews), unit="review"))


def count_pairs(documents: Iterable[Iterable[Any]]) -> Mined:
    described, linked = Counter[str](), Counter[str]()
    tagged: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for token in document:
            if not (token.is_alpha and token.is_ascii):
                continue
            tagged[token.lower_][token.tag_] += 1
            if token.tag_ not in ("NN", "NNS") or token.dep_ == "compound":
                continue
            if token.tag_ == "NN" and token.dep_ in ("dobj", "attr", "pobj"):
                determined = any(child.dep_ in ("det", "poss", "nummod") for child in token.children)
                tagged[token.lower_]["DETERMINED" if determined else "BARE"] += 1
            described.update(f"{adjective.lower_} {token.lower_}" for adjective in _adjectives(token))
            linked.update(
                f"{token.lower_} {preposition.lower_} {other.lower_}"
                for preposition in token.children
                if preposition.dep_ == "prep" and preposition.lower_ in ("in", "at", "on", "for")
                for other in preposition.children
                if other.tag_ in ("NN", "NNS") and other.is_alpha
            )
    return Mined(dict(described), dict(linked), {word: dict(tags) for word, tags in tagged.items()})


def _adjectives(noun: Any) -> Iterator[Any]:
    """Those before the noun ("a long queue") and those said of it ("the queue was long")."""
    yield from (child for child in noun.children if child.dep_ == "amod" and child.tag_ == "JJ" and child.is_alpha)
    if noun.dep_ == "nsubj":
        yield from (word for word in noun.head.children if word.dep_ == "acomp" and word.tag_ == "JJ" and word.is_alpha)


# Model-labelled: the adjectives whose truth changes within a day, with the noun that a searcher types for each.
PASSING = {
    adjective: attribute or None
    for line in (
        "length: long short, crowd: crowded busy packed empty full, noise: noisy loud quiet, "
        "temperature: hot cold warm cool chilly freezing, speed: slow fast quick, "
        "cleanliness: clean dirty filthy messy, "
        "availability: available free vacant, smell: smelly smoky stuffy, "
        ": open closed broken wet dry dark bright ready fresh slippery heavy rough calm lively dead damp late sticky"
    ).split(", ")
    for attribute, adjectives in [line.split(":")]
    for adjective in adjectives.split()
}
_SYNONYMS = (
    "queue line, lift elevator, toilet restroom bathroom, shop store, lobby foyer, wifi internet, taxi cab, "
    "patio terrace, hallway corridor, waiter server, seats chairs, garage carpark"
)
_ABSTRACT_ENDINGS = ("tion", "ness", "ity", "ment", "ence", "ance", "ism", "ship", "phere")


def annotate(mined: Mined) -> WordGraph:
    classes = {word: found for word, tags in mined.tagged.items() if (found := _word_class(tags))}
    synonyms = {word: group.split() for group in _SYNONYMS.split(", ") for word in group.split()}
    nouns = {
        word: Noun(form, word.endswith(_ABSTRACT_ENDINGS), [other for other in synonyms.get(word, []) if other != word])
        for word, form in classes.items()
        if form != "adjective"
    }
    pairs = []
    for words, count in tqdm(mined.described.items(), "Annotating", unit="pair"):
        adjective, noun = words.split()
        if count >= LEAST_COUNT and noun in nouns:
            passing = adjective in PASSING and not nouns[noun].abstract
            fresh_minutes = answer_form(f"Is the {noun} {adjective}?").fresh_s / 60 if passing else None
            pairs.append(Pair(adjective, noun, count, fresh_minutes, PASSING.get(adjective)))
    links: defaultdict[str, list[str]] = defaultdict(list)
    for words, count in mined.linked.items():
        noun, preposition, other = words.split()
        if count >= LEAST_COUNT and noun in nouns and other in nouns:
            links[noun].append(f"{preposition} {'the ' if nouns[other].form == 'count' else ''}{other}")
    return WordGraph(nouns, pairs, dict(links), classes)


def _word_class(tags: dict[str, int]) -> WordClass | None:
    counts = Counter(tags)
    bare, determined = counts.pop("BARE", 0), counts.pop("DETERMINED", 0)
    tag, count = counts.most_common(1)[0]
    if count < LEAST_COUNT or count < CLASS_SHARE * counts.total():
        return None
    if tag == "NN" and bare + determined >= LEAST_COUNT:
        return "mass" if bare >= BARE_SHARE * (bare + determined) else "count"
    return "plural" if tag == "NNS" else "adjective" if tag == "JJ" else None
