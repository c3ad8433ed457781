"""What a query may mean: for each of its words, the terms that would answer it, and how well."""

from collections.abc import Sequence
from itertools import chain, pairwise

from rapidfuzz.distance.OSA import normalized_similarity as likeness

from closeup.places.kinds import BY_PHRASE, kind_in
from closeup.places.vocabulary import Vocabulary
from closeup.places.words import FEWEST_INITIALS, MOST_INITIALS, initials, telling, term, words

MOST_WORDS = 16  # longer than any name; the rest of a query is not read
MOST_GUESSES = 6  # terms tried for one mistyped or unfinished word
RARE = 2  # uses up to which a term may itself be someone's slip
MISSPELT = 0.66  # likeness from which two words are taken for one: a slip in three letters
SHORTEST_START = 3  # letters that stand for a longer word in the middle of a query
# How much of a word's worth a term earns when it is not the word itself.
SLIP = {1: 0.85, 2: 0.65}
UNFINISHED, RESPACED = 0.85, 0.97
SECOND_GUESS = 0.85  # and less again where the word as typed is some place's too
RIVAL = 0.6  # of the weight of the query's heaviest word, from which a name's own word contradicts it

# What finding a term in a place is worth: the words that it covers, then its part of the query's weight and of the
# name's. A word has two bits, so that a term can cover half of it.
Sense = tuple[int, float, float]


def bits(first: int, end: int) -> int:
    """The bits of a run of words."""
    return (1 << 2 * end) - (1 << 2 * first)


class Reading:
    def __init__(self, text: str, vocabularies: Sequence[Vocabulary]) -> None:
        self._vocabularies, self._weigh = vocabularies, vocabularies[0].weight
        self._typed = words(text)[:MOST_WORDS]
        kept = telling(self._typed)
        self.letters = "".join(map(term, kept))
        spelt = {term(word): word for word in kept}
        self._words, self.terms = list(spelt.values()), list(spelt)
        self.everything = bits(0, len(spelt))
        self.family = kind_in(self.terms).family
        self.senses: dict[str, Sense] = {}
        self.elsewhere: list[tuple[str, int, float]] = []  # the senses that an address or a category may hold
        self.choices: list[list[str]] = [[] for _ in spelt]  # the terms that may stand for each word
        self.weights: list[float] = []
        self._unguessed: list[int] = []
        self._resembling: dict[str, Sense | None] = {}
        for at in range(len(spelt)):
            self._read(at)
        self.has_guessed = len(self._unguessed) < len(spelt)  # at a word that no place has
        self.weight = sum(self.weights)
        self._join()
        likeliest = " ".join([choice[0] for choice in self.choices if choice]) if all(self.choices) else ""
        self.kind = BY_PHRASE.get(" ".join(self.terms)) or BY_PHRASE.get(likeliest)  # if the query is only a kind
        short = len(kept) == 1 and FEWEST_INITIALS <= len(kept[0]) <= MOST_INITIALS and kept[0].isalpha()
        self.as_initials = kept[0] if short else ""
        self._heaviest = max(self.weights, default=0)
        self._numbers = self._telling = 0
        for at, word in enumerate(self.terms):
            self._numbers |= word.isdigit() * 3 << 2 * at
            self._telling |= (word.isdigit() or self.weights[at] == self._heaviest) * 3 << 2 * at

    def uses(self, meant: str) -> int:
        count = 0
        for vocabulary in self._vocabularies:
            count += vocabulary.named.get(meant, 0) + vocabulary.described.get(meant, 0)
        return count

    def widen(self) -> bool:
        """Doubt words that some place does bear, once no name has fitted them. True if that gave more senses."""
        known = len(self.senses)
        for at in self._unguessed:
            for guess, worth in self._guesses(at):
                self._add(guess, at, self.weights[at], worth * SECOND_GUESS)
        self._unguessed = []
        return len(self.senses) > known

    def initials(self) -> list[str]:
        """The query's initials, where a place is called by them."""
        return [letters for letters in initials(self._typed) if self.uses(letters)]

    def is_told_apart_by(self, covered: int, spare: list[str]) -> bool:
        """Whether a name has a telling word of its own in place of the query's most telling word or its number."""
        if not self._telling & ~covered:
            return False
        return any(word.isdigit() or self._weigh(word) >= self._heaviest * RIVAL for word in spare)

    def is_a_form_of(self, covered: int, name: Sequence[str]) -> bool:
        """Whether a name is the query with words added, or with some dropped that are not its first or a number."""
        kept = covered & 3 and not self._numbers & ~covered
        return covered == self.everything or (bool(kept) and all(word in self.senses for word in name))

    def resembling(self, found: str) -> Sense | None:
        """The sense of a term that was not looked for, but that a word of the query misspells or begins."""
        if found not in self._resembling:
            self._resembling[found] = None
            for at, meant in enumerate(self.terms if found.isalpha() else ()):  # 12 is no slip for 13
                if found[0] != meant[0] and found[-1] != meant[-1]:
                    continue  # a slip leaves one end whole
                begun = found.startswith(meant) and (len(meant) >= SHORTEST_START or at == len(self.terms) - 1)
                if worth := UNFINISHED * (begun or likeness(meant, found, score_cutoff=MISSPELT)):
                    self._resembling[found] = 3 << 2 * at, self.weights[at] * worth, self._weigh(found) * worth
        return self._resembling[found]

    def _read(self, at: int) -> None:
        meant = self.terms[at]
        if self.uses(meant):
            guesses, halves = [], self._vocabularies[0].halves.get(meant, "").split()
            weight = self._weigh(meant)
            self._note(meant, at, (3 << 2 * at, weight, weight))
            self._unguessed.append(at)
        else:
            guesses, halves = self._guesses(at), self._cut(self._words[at])
            weight = self._weigh(guesses[0][0] if guesses else meant)
        self.weights.append(weight)
        for guess, worth in guesses:
            self._add(guess, at, weight, worth)
        if halves:
            parts = list(map(self._weigh, halves))
            for side in (0, 1):
                self._add(halves[side], at, weight * parts[side] / sum(parts), RESPACED, 1 << 2 * at + side)

    def _guesses(self, at: int) -> list[tuple[str, float]]:
        word = self._words[at]
        worths: dict[str, float] = {}
        for vocabulary in self._vocabularies if word.isalpha() else ():
            if self.uses(self.terms[at]) <= RARE:
                for spelling, slips in chain.from_iterable(map(vocabulary.corrections, {word, word.removesuffix("s")})):
                    worths[term(spelling)] = max(SLIP[slips], worths.get(term(spelling), 0))
            if at == len(self.terms) - 1:
                completed = map(term, vocabulary.completions(word, MOST_GUESSES + 1))
                worths |= dict.fromkeys(filter(str.isalpha, completed), UNFINISHED)
        worths.pop(self.terms[at], None)
        ranked = sorted([(worth, self.uses(guess), guess) for guess, worth in worths.items()], reverse=True)
        return [(guess, worth) for worth, _, guess in ranked[:MOST_GUESSES]]

    def _cut(self, word: str) -> list[str]:
        """The two known words, as equal in length as can be, that an unknown one is made of."""
        known = [
            [left, right]
            for at in (range(1, len(word) - 1) if word.isalpha() and len(word) > 3 else ())
            if self.uses(left := term(word[:at])) and self.uses(right := term(word[at:]))
        ]
        return max(known, key=lambda cut: min(map(len, cut)), default=[])

    def _join(self) -> None:
        """Neighbours that a name writes as one word, and the whole query likewise."""
        for run in [*pairwise(self._typed), *([self._typed] if len(self._typed) > 2 else [])]:
            if not run[0][0].isdigit() and self.uses(joined := term("".join(run))):
                places = {at for at, word in enumerate(self._words) if word in run}
                if places:
                    covers = sum(bits(at, at + 1) for at in places)
                    self._add(joined, min(places), sum(self.weights[at] for at in places), RESPACED, covers)

    def _add(self, meant: str, at: int, weight: float, worth: float, covers: int = 0) -> None:
        if meant not in self.senses and meant not in self.terms and self.uses(meant):
            self._note(meant, at, (covers or 3 << 2 * at, weight * worth, self._weigh(meant) * worth))

    def _note(self, meant: str, at: int, sense: Sense) -> None:
        self.senses[meant] = sense
        self.elsewhere.append((f" {meant} ", sense[0], sense[1]))
        self.choices[at].append(meant)
