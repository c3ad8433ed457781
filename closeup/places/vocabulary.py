"""Every term of an index: how telling it is, and which terms a mistyped or unfinished word may stand for."""

import math
from bisect import bisect_left
from pathlib import Path

import msgspec
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from closeup.places.kinds import KIND_TERMS
from closeup.places.words import SPELLINGS

# A campus has too few names to show that "hall" says less than "Zebra". Weighing as if there were this many more
# keeps the rare terms of a small index as telling as those of a large one.
UNSEEN_PLACES = 2000
KIND_SHARE = 0.5  # of its weight by rarity, for a word such as "restaurant" that people add and drop at will
ONE_SLIP_FROM, TWO_SLIPS_FROM = 4, 8  # letters; in shorter words a slip makes another word
SLICE = 10_000  # terms, decoded in a millisecond or two
MOST_SCANNED = 4000  # terms compared with one word, which bounds its time in any index


class Vocabulary(msgspec.Struct):
    places: int
    named: dict[str, int]  # how many places have the term in a name
    described: dict[str, int]  # and how many in their address or category
    halves: dict[str, str]  # terms that some names write as two words, and those two
    forwards: list[str]
    uses: list[int]  # of each of those, in names
    backwards: list[str]  # the same spellings, each reversed

    @classmethod
    def of(cls, places: int, named: dict[str, int], described: dict[str, int]) -> "Vocabulary":
        known = named.keys() | described.keys()
        known |= {word for word, meant in SPELLINGS.items() if meant in known}
        spellings = sorted(filter(str.isalpha, known))
        uses = [named.get(SPELLINGS.get(word, word), 0) for word in spellings]
        return cls(places, named, described, {}, spellings, uses, sorted(word[::-1] for word in spellings))

    def save(self, file: Path) -> None:
        """In slices, because decoding one holds the interpreter's lock, and a server is answering meanwhile."""
        slices = [
            (field, msgspec.Raw(msgspec.msgpack.encode(items[at : at + SLICE])))
            for field in ("named", "described", "halves", "forwards", "uses", "backwards")
            for whole in [getattr(self, field)]
            for items in [list(whole.items()) if isinstance(whole, dict) else whole]
            for at in range(0, len(items), SLICE)
        ]
        file.write_bytes(msgspec.msgpack.encode((self.places, slices)))

    @classmethod
    def load(cls, file: Path) -> "Vocabulary":
        places, slices = msgspec.msgpack.decode(file.read_bytes(), type=tuple[int, list[tuple[str, msgspec.Raw]]])
        vocabulary = cls(places, {}, {}, {}, [], [], [])
        for field, items in slices:
            whole = getattr(vocabulary, field)
            (whole.update if isinstance(whole, dict) else whole.extend)(msgspec.msgpack.decode(items))
        return vocabulary

    def in_names(self, term: str) -> int:
        return self.named.get(term, 0)

    def weight(self, term: str) -> float:
        """Inverse document frequency. An address counts for less, or a town's main street would mean nothing."""
        uses = self.named.get(term, 0) + self.described.get(term, 0) / 4
        rarity = math.log((self.places + UNSEEN_PLACES) / (uses + 2))
        return rarity * KIND_SHARE if term in KIND_TERMS else rarity

    def completions(self, start: str, limit: int) -> list[str]:
        """The commonest spellings that begin so."""
        first, end = _span(self.forwards, start)
        if end - first <= limit:
            return self.forwards[first:end]
        return [self.forwards[at] for at in sorted(range(first, end), key=self.uses.__getitem__)[-limit:]]

    def corrections(self, word: str) -> list[tuple[str, int]]:
        """Spellings within a slip or two of a word, with the number of slips.

        One slip leaves either the start or the end of a word whole, so only spellings that share one are compared.
        Two slips are found unless both ends are hit.
        """
        if len(word) < ONE_SLIP_FROM:
            return []
        slips = 1 if len(word) < TWO_SLIPS_FROM else 2
        head, tail = min(len(word) // 2, 3), min((len(word) - 1) // 2, 4)
        found = _within(word, self.forwards, head, slips)
        mirrored = _within(word[::-1], self.backwards, max(tail, 2), slips)
        return list({*found, *((spelling[::-1], count) for spelling, count in mirrored)})


def _span(spellings: list[str], start: str) -> tuple[int, int]:
    first = bisect_left(spellings, start)
    return first, bisect_left(spellings, start + "\U0010ffff", first, min(first + MOST_SCANNED, len(spellings)))


def _within(word: str, spellings: list[str], shared: int, slips: int) -> list[tuple[str, int]]:
    first, end = _span(spellings, word[:shared])
    close = extract(word, spellings[first:end], scorer=OSA.distance, score_cutoff=slips, limit=None)
    return [(spelling, int(count)) for spelling, count, _ in close if count]
