"""A query as a row of words, each of which remembers where it was typed."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

Span = tuple[int, int]
"""The first word of a place's name, and the one after its last."""

# `\w` leaves out the accents and vowel signs that combine with a letter, which would cut such words apart.
_LETTERS = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff])+"
_WORD = re.compile(rf"[$£€]?{_LETTERS}(?:(?:['’&/-]|(?<=\d)[.:,](?=\d)){_LETTERS})*[%+]?|[,?&@:-]")
MOST_ADDED = 2  # words on either side that the tagger may have left off a name
MARKS = frozenset(",?:-")
# After these, "a" is a label and no article.
_LABELLED = frozenset(
    "gate exit lift elevator block level hall terminal zone lot park carpark court stand bay platform entrance door "
    "tower section wing room concourse deck pier stall counter row building car coach".split()
)


class Word(NamedTuple):
    plain: str
    """In lower case, and rightly spelt."""
    typed: str
    start: int


def split(text: str, respell: Callable[[str], str] = str) -> list[Word]:
    words: list[Word] = []
    for found in _WORD.finditer(text):
        plain = found[0].lower()
        if not plain.isascii():
            plain = unicodedata.normalize("NFKC", plain).replace("’", "'").replace(" ", "").lower()
        is_label = plain == "a" and words and words[-1].plain in _LABELLED
        words.append(Word("A" if is_label else respell(plain), found[0], found.start()))
    return words


def stretch(text: str, words: list[Word], span: Span) -> str:
    last = words[span[1] - 1]
    return text[words[span[0]].start : last.start + len(last.typed)]


def longer_names(query: str, name: str) -> list[tuple[str, str, str]]:
    """The ways to cut a query around a name with some of its neighbouring words, the longest name first.

    >>> longer_names("smart art busy", "art")
    [('', 'smart art', ' busy'), ('smart ', 'art busy', '')]
    """
    edges = [(word.start, word.start + len(word.typed)) for word in split(query)]
    at = next(start for start, _ in edges if query.startswith(name, start))
    starts = [start for start, _ in edges if start <= at][-1 - MOST_ADDED :]
    ends = [end for _, end in edges if end >= at + len(name)][: 1 + MOST_ADDED]
    cuts = [(query[:start], query[start:end], query[end:]) for start in starts for end in ends]
    longer = [cut for cut in cuts if cut[1] != name and _WORD.search(cut[0] + cut[2])]
    return sorted(longer, key=lambda cut: -len(cut[1]))


def is_latin(word: str) -> bool:
    # Latin letters with their accents end at U+036F, apart from the Vietnamese ones.
    return word.isascii() or all(letter <= "\u036f" or "\u1e00" <= letter <= "\u20ac" for letter in word)
