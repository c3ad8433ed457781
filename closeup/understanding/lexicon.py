"""What training learnt about single words, and the mending of typing mistakes."""

from collections import defaultdict
from os.path import commonprefix

import msgspec

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
NEAR_KEYS = {
    key: "".join(other[max(0, at - (number >= line)) : at + 1 + (number <= line)] for number, other in rows).replace(
        key, ""
    )
    for line, row in enumerate(_KEY_ROWS)
    for rows in [[(number, other) for number, other in enumerate(_KEY_ROWS) if abs(number - line) <= 1]]
    for at, key in enumerate(row)
}
_SOUNDS_ALIKE = frozenset(
    pair for group in ("aeiouy", "ck", "cs", "sz") for pair in ((a, b) for a in group for b in group)
)
_ENDINGS = ("s", "es", "ed", "d", "ing", "er", "ers", "y")
# Shorter words lie one slip from too many others, and no English word in a search is longer.
SHORTEST, LONGEST = 3, 20
# From this length on, two slips still leave no doubt.
TWO_SLIPS_FROM = 8
# A target this frequent is what was meant even by a short word, or by one that passes for an inflection ("crowed").
FREQUENT = 1000


class Lexicon(msgspec.Struct):
    nameness: dict[str, int]
    """Every known word, from 1 (met in sentences only) to 5 (met in names only)."""
    targets: dict[str, int]
    """The words to which a mistake may be mended, and how likely each is to be meant."""
    capitals: dict[str, str]


class Speller:
    """Finds near words by their shared deletions, which takes microseconds whatever the size of the lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._known, self._targets = lexicon.nameness, lexicon.targets
        self._by_deletion: defaultdict[str, list[str]] = defaultdict(list)
        for target in lexicon.targets:
            for deletion in _deletions(target):
                self._by_deletion[deletion].append(target)

    def respell(self, word: str) -> str:
        if word in self._known or not (SHORTEST <= len(word) <= LONGEST and word.isascii() and word.isalpha()):
            return word
        meant = self.nearest(word)
        if meant is None or self._targets[meant] >= FREQUENT:
            return meant or word
        # A short word may well be a dish or a brand ("lapis"), unless its letters were only swapped or doubled.
        too_short = len(word) < (5 if set(word) == set(meant) else 6)
        return word if too_short or self._inflected(word) else meant

    def nearest(self, word: str) -> str | None:
        near = {target for deletion in _deletions(word) for target in self._by_deletion.get(deletion, ())} - {word}
        ranked = [(_one_slip(word, target), self._targets[target], target) for target in near]
        if not ranked:
            return None
        one_slip, _, target = max(ranked)
        return target if one_slip or (len(word) >= TWO_SLIPS_FROM and word[:2] == target[:2]) else None

    def _inflected(self, word: str) -> bool:
        stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
        return any(len(stem) > 3 and self._known.get(stem, 5) < 4 for stem in stems)


def _deletions(word: str) -> set[str]:
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


def _one_slip(typed: str, meant: str) -> bool:
    """Whether a finger or an ear could make the one of the other: "otah" is no slip for "utah"."""
    at = len(commonprefix([typed, meant]))  # noqa: RUF071
    if len(typed) < len(meant):
        # A last letter is seldom left out, whereas many words begin with another ("moo", "tamale").
        return at > 0 and typed[at:] == meant[at + 1 :] and (at < len(typed) or (at > 3 and meant[at] != "s"))
    if len(typed) > len(meant):
        beside = typed[at - 1] + typed[at + 1 : at + 2]
        likely = typed[at] in "aeiou" + beside or any(typed[at] in NEAR_KEYS[key] for key in beside)
        return at > 0 and likely and typed[at + 1 :] == meant[at:]
    if typed[at + 1 :] == meant[at + 1 :]:
        return (
            len(typed) > 3 and at > 0 and (typed[at] in NEAR_KEYS[meant[at]] or (typed[at], meant[at]) in _SOUNDS_ALIKE)
        )
    return typed[at : at + 2] == meant[at : at + 2][::-1] and typed[at + 2 :] == meant[at + 2 :]
