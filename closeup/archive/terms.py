"""From text to the terms that are compared, and to the phrases that they come in."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

# Function words, the pieces that contractions fall into, and the courtesies of a forum.
STOP_WORDS = """
    a an the this that these those some any each every all both such no not nor other another own same and or but if
    so as than then because while also too very just only even of at by for with about into onto to from in on up out
    over i me my mine we us our you your he him his she her it its they them their there here is am are was were be
    been being have has had having do does did doing done can could will would shall should may might must what which
    who whom whose when where why how s t d m ll re ve don doesn didn isn aren wasn won im dont anyone anybody someone
    somebody anything something hi hello dear guys folks please pls plz thanks thank thx regards advance kindly now
"""
LONGEST_WORD = 60  # bytes; what is longer is a hash or a link
LONGEST_PHRASE = 3  # words; a longer run of them is taken two at a time

# Scripts written without spaces are matched a character at a time.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PIECES = re.compile(r"\w+|[^\w \t-]")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])|\n")


def _folded() -> TextAnalyzerBuilder:
    tokenizer = Tokenizer.regex(rf"[{_UNSPACED}]|[\p{{L}}\p{{N}}\p{{M}}--[{_UNSPACED}]]+")
    short = TextAnalyzerBuilder(tokenizer).filter(Filter.remove_long(LONGEST_WORD))
    return short.filter(Filter.lowercase()).filter(Filter.ascii_fold())


ANALYZER = _folded().filter(Filter.custom_stopword(STOP_WORDS.split())).filter(Filter.stemmer("english")).build()
terms = ANALYZER.analyze
stems = _folded().filter(Filter.stemmer("english")).build().analyze  # of every word, stop words too


class Phrase(NamedTuple):
    terms: tuple[str, ...]
    text: str
    start: int


def sentences_of(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def phrases(text: str) -> Iterator[Phrase]:
    """The runs of words between stop words and punctuation, which stand in for noun phrases without a parser.

    >>> [phrase.text for phrase in phrases("Is there a long queue at the north gate?")]
    ['long queue', 'north gate']
    """
    run: list[re.Match[str]] = []
    for piece in _PIECES.finditer(text + "."):
        if _terms_of_word(piece[0]):
            run.append(piece)
        elif run:
            size = len(run) if len(run) <= LONGEST_PHRASE else 2
            for at in range(len(run) - size + 1):
                words = run[at : at + size]
                found = tuple(term for word in words for term in _terms_of_word(word[0]))
                yield Phrase(found, text[words[0].start() : words[-1].end()], words[0].start())
            run = []


@lru_cache(maxsize=1 << 12)
def _terms_of_word(word: str) -> tuple[str, ...]:
    return tuple(terms(word))
