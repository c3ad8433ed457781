"""Near copies, found sentence by sentence: a reposted question keeps its sentences, and gains a greeting or a typo."""

from functools import cached_property
from typing import NamedTuple

from closeup.archive.terms import sentences_of, stems, terms
from closeup.archive.texts import Entry

# Of two sentences' words, shared over all. One changed word in nine passes; in a shorter one it changes the question.
SAME_SENTENCE = 0.8
REUSED = 0.8  # of each one's words have to lie in sentences that the other has too
MOST_SENTENCES = 20  # are compared, each with each
_PASSED_OVER = frozenset(stems("a an the please pls hi hello thanks right now currently"))
_NEGATIONS = frozenset(stems("no not t never without"))


class Sentence(NamedTuple):
    words: frozenset[str]
    exact: frozenset[str]  # numbers and negations: gate 3 is not gate 4, however long the sentence

    def matches(self, other: "Sentence") -> bool:
        shared = len(self.words & other.words)
        return self.exact == other.exact and shared >= SAME_SENTENCE * (len(self.words) + len(other.words) - shared)


class Print:
    """What is compared of an entry."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry

    @cached_property
    def _sentences(self) -> list[Sentence]:
        said = (sentence for sentence in sentences_of(self._entry.whole)[:MOST_SENTENCES] if terms(sentence))
        return [
            Sentence(words, frozenset(word for word in words if word in _NEGATIONS or not word.isalpha()))
            for words in {frozenset(stems(sentence)) - _PASSED_OVER for sentence in said}
        ]

    def is_copy_of(self, other: "Print") -> bool:
        """The same words about another place are another question."""
        return self._entry.place == other._entry.place and self._lies_in(other) and other._lies_in(self)

    def _lies_in(self, other: "Print") -> bool:
        reused = sum(len(one.words) for one in self._sentences if any(map(one.matches, other._sentences)))
        return reused > 0 and reused >= REUSED * sum(len(one.words) for one in self._sentences)
