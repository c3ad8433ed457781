"""Writing a question as the writer is to learn it: with a pointer for each word that it takes from the query."""

import re

from closeup.understanding.wording import PLACE
from closeup.understanding.writer import PLURAL, POINTERS, plural

# Always spelt out, so that the usual endings ("at @ right now") are one piece whatever the query says.
_SPELT = frozenset((PLACE, "now"))
# These count as copied only where they stand in the same company as in the query.
_SMALL = frozenset("the a an is are at in on of for to there it right".split())
_SPACED_POINTER = re.compile(rf" ?([{POINTERS}]\{PLURAL}?) ?")


def to_target(query: list[str], question: list[str]) -> str:
    """The inverse of `from_target`.

    >>> to_target(["@", "lift", "working"], ["is", "the", "lift", "working", "at", "@"])
    'is theⒷⒸat @'
    """
    unused, last = dict(enumerate(query)), -1
    written = []
    for word, following in zip(question, [*question[1:], ""], strict=True):
        found = [at for at, other in unused.items() if other == word]
        if word in _SPELT or (word, following) in (("at", PLACE), ("right", "now")):
            found = []
        elif word in _SMALL:
            found = [at for at in found if at == last + 1 or unused.get(at + 1) == following]
        singular = [at for at, other in unused.items() if len(other) > 2 and plural(other) == word != other]
        if found or singular:
            last = min(found or singular, key=lambda at: (at <= last, at))
            del unused[last]
            written.append(POINTERS[last] + ("" if found else PLURAL))
        else:
            written.append(word)
    return _SPACED_POINTER.sub(r"\1", " ".join(written))
