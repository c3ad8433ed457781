"""Other ways to put a need, and the pool of what they find."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from msgspec import Struct

from closeup.archive.engine import Engine
from closeup.archive.terms import phrases, terms
from closeup.archive.texts import Text

READ = 10  # of the need's own results, for phrases to add
EACH_KIND = 2
BROADER_PHRASES = 2, 4  # how many of the need's phrases each broader form keeps
LONGEST = 1000  # characters of a need or an aspect
POOL_DEPTH = 10
# A result's vote falls with its rank as 1 / (this + rank), so two aspects' tenth outvotes one's first.
RANK_OFFSET = 5

AspectKind = Literal["need", "broader", "narrower", "reworded", "yours"]


class Aspect(Struct, frozen=True):
    text: str
    kind: AspectKind


def found_by(engine: Engine, text: str, depth: int) -> list[int]:
    return list(engine.rank(engine.read(Text.of(text)), depth))[:depth]


def propose(engine: Engine, need: str) -> list[Aspect]:
    """The need; those of its phrases that its results share most; it with another that they share; and their titles."""
    index, own = engine.index, {phrase.terms: phrase for phrase in phrases(need)}
    results = [index[row] for row in found_by(engine, need, READ)]
    holders = Counter(term for entry in results for term in set(terms(entry.whole)))

    def support(key: tuple[str, ...]) -> float:
        return fmean(holders[term] * index.rarity(term) for term in key)

    def core(count: int) -> str:
        kept = sorted(own, key=support, reverse=True)[: min(count, len(own) - 1)]
        return " ".join(dict.fromkeys(word for key in own if key in kept for word in own[key].text.split()))

    asked = set(terms(need))
    said = [{phrase.terms: phrase.text.lower() for phrase in phrases(entry.whole)} for entry in results]
    wordings = {key: wording for one in reversed(said) for key, wording in one.items()}
    shared = Counter(key for one in said for key in one if not asked.issuperset(key))
    telling = sorted(shared, key=lambda key: -(shared[key] - 1) * sum(map(index.rarity, key)))
    proposed = [
        Aspect(need, "need"),
        *(Aspect(core(count), "broader") for count in BROADER_PHRASES),
        *(Aspect(f"{need} {wordings[key]}"[-LONGEST:], "narrower") for key in telling[:EACH_KIND] if shared[key] > 1),
        *(Aspect(entry.title[:LONGEST], "reworded") for entry in results[:EACH_KIND]),
    ]
    distinct: dict[frozenset[str], Aspect] = {}
    for aspect in proposed:
        if (its_terms := frozenset(terms(aspect.text))) or aspect.kind == "need":
            distinct.setdefault(its_terms, aspect)
    return list(distinct.values())


def pool(results: Sequence[Sequence[int]]) -> dict[int, float]:
    """The pseudo-judgments: the union of each aspect's top results, with how much the aspects agree on each."""
    votes: defaultdict[int, float] = defaultdict(float)
    for rows in results:
        for rank, row in enumerate(rows[:POOL_DEPTH]):
            votes[row] += 1 / (RANK_OFFSET + rank)
    return dict(votes)
