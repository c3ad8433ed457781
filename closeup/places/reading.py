"""What a query may mean: for each of its words, the terms that would answer it, and how well."""

from collections.abc import Sequence
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from closeup.places.kinds import BY_PHRASE
from closeup.places.vocabulary import Vocabulary
from closeup.places.words import FEWEST_INITIALS, MOST_INITIALS, initials, telling, term, words

MOST_WORDS = 16  # longer than any name; the rest of a query is not read
MOST_GUESSES = 4  # terms tried for one mistyped or unfinished word
RARE = 2  # uses up to which a term may itself be someone's slip, and is corrected too
# How much of a word's worth a term earns when it is not the word itself.
SLIP = {1: 0.8, 2: 0.6}
UNFINISHED, RESPACED, INITIALS = 0.8, 0.95, 0.6
UNKNOWN_SHARE = 0.8  # of the weight of the rarest term: what no place bears is as often noise as a name


class Sense(NamedTuple):
    """What finding a term in a place is worth."""

    covers: int  # two bits for each word of the query, so that a term can answer half of one
    gain: float  # of the query's weight
    fill: float  # of the name's weight


class Reading:
    def __init__(self, text: str, vocabularies: Sequence[Vocabulary]) -> None:
        self._vocabularies, self._weigh = vocabularies, vocabularies[0].weight
        typed = words(text)[:MOST_WORDS]
        kept = telling(typed)
        self.terms = list(map(term, kept))
        self.letters = "".join(self.terms)
        self.kind = BY_PHRASE.get(" ".join(self.terms))
        self.senses: dict[str, Sense] = {}
        self.weights: list[float] = []
        self.initials = ""
        for at, word in enumerate(kept):
            self._read(word, 3 << 2 * at, last=at == len(kept) - 1)
        self._join(typed, kept)
        self.weight = sum(self.weights)
        if len(kept) == 1 and FEWEST_INITIALS <= len(kept[0]) <= MOST_INITIALS and kept[0].isalpha():
            self.initials = kept[0]
        self.everything = (1 << 2 * len(kept)) - 1
        for letters in initials(typed):
            self._add(letters, self.everything, self.weight, INITIALS)
        self.elsewhere = [(f" {meant} ", sense.covers, sense.gain) for meant, sense in self.senses.items()]

    def uses(self, meant: str) -> int:
        count = 0
        for vocabulary in self._vocabularies:
            count += vocabulary.named.get(meant, 0) + vocabulary.described.get(meant, 0)
        return count

    def _read(self, word: str, covers: int, *, last: bool) -> None:
        meant = term(word)
        uses, weight = self.uses(meant), self._weigh(meant)
        if meant in self.senses and self.senses[meant].gain == self.senses[meant].fill:  # said twice
            self.weights.append(0)
            return
        doubtful = uses <= RARE and word.isalpha()
        guesses = self._guesses(word, last=last) if doubtful else []
        halves = self._halves(word, meant, uses)
        if not uses:
            weight = self._weigh(guesses[0][0]) if guesses else weight * (1 if halves else UNKNOWN_SHARE)
        self.weights.append(weight)
        self._add(meant, covers, weight, 1)
        for guess, worth in guesses:
            self._add(guess, covers, weight, worth)
        if halves:
            left, right = halves
            share = self._weigh(left) / (self._weigh(left) + self._weigh(right))
            self._add(left, covers & covers >> 1, weight * share, RESPACED)
            self._add(right, covers & covers << 1, weight * (1 - share), RESPACED)

    def _guesses(self, word: str, *, last: bool) -> list[tuple[str, float]]:
        worths: dict[str, float] = {}
        for vocabulary in self._vocabularies:
            for spelling, slips in vocabulary.corrections(word):
                if slips:
                    worths[term(spelling)] = max(SLIP[slips], worths.get(term(spelling), 0))
            if last:
                worths |= dict.fromkeys(map(term, vocabulary.completions(word)), UNFINISHED)
        worths.pop(term(word), None)
        return nlargest(MOST_GUESSES, worths.items(), key=lambda guess: (guess[1], self.uses(guess[0]), guess[0]))

    def _halves(self, word: str, meant: str, uses: int) -> list[str]:
        if uses:
            return self._vocabularies[0].halves.get(meant, "").split()
        cuts = ([term(word[:at]), term(word[at:])] for at in range(1, len(word) - 1) if word.isalpha())
        known = [cut for cut in cuts if self.uses(cut[0]) and self.uses(cut[1])]
        return max(known, key=lambda cut: min(map(len, cut)), default=[])

    def _join(self, typed: list[str], kept: list[str]) -> None:
        """Neighbours that a name writes as one word, and the whole query likewise."""
        for run in [*pairwise(typed), *([typed] if len(typed) > 2 else [])]:
            if self.uses(joined := term("".join(run))) and not run[0].isdigit():
                places = {kept.index(word) for word in run if word in kept}
                covers = sum(3 << 2 * at for at in places)
                self._add(joined, covers, sum(self.weights[at] for at in places), RESPACED)

    def _add(self, meant: str, covers: int, weight: float, worth: float) -> None:
        if covers and self.uses(meant) and (worth == 1 or meant not in self.senses):
            self.senses[meant] = Sense(covers, weight * worth, self._weigh(meant) * worth)
