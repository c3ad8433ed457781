"""How well a place answers a query: by its words first, then by nearness and prominence.

The weights were set by reading the misses on half of the name variants in the benchmark; the other half checks them.
"""

import math

from rapidfuzz.distance.Indel import normalized_similarity as likeness

from closeup.places.index import Entry
from closeup.places.reading import Reading

# The shares of a perfect match: the query is explained, the name is used up, and the two are spelt alike.
EXPLAINED, USED_UP, SPELT_ALIKE = 0.5, 0.2, 0.3
BY_KIND, BY_ADDRESS = 0.8, 0.65  # the worth of a word found there rather than in the name
ENOUGH = 0.4  # of the query explained; below that, nothing is the better answer
NEARLY_THE_NAME = 0.8  # likeness at which a name is taken although its words are not the query's
NEARNESS = 0.08  # lost each time that the distance grows e-fold
WALK_M = 1000  # distances well under this are all "here"
TOWN_M = 30_000  # past this a place is elsewhere, and further costs little more
PROMINENCE = 0.1


def match(reading: Reading, entry: Entry) -> tuple[float, int]:
    """How well the words fit, from 0 to 1, and which of the query's words the name answers."""
    senses, best, best_covered = reading.senses, 0.0, 0
    for name in entry.names:
        covered, gain, fill = 0, 0.0, 0.0
        for word in name.terms:
            if word in senses:
                covers, gained, filled = senses[word]
                if not covers & covered:
                    covered |= covers
                    gain += gained
                    fill += filled
        by_name = covered
        if covered != reading.everything:
            for spaced, covers, gained in reading.elsewhere:
                if not covers & covered:
                    if spaced in entry.kind:
                        covered |= covers
                        gain += gained * BY_KIND
                    elif spaced in entry.address:
                        covered |= covers
                        gain += gained * BY_ADDRESS
        explained, alike = gain / reading.weight, likeness(reading.letters, name.letters)
        if explained >= ENOUGH or alike >= NEARLY_THE_NAME:
            fit = EXPLAINED * explained + name.standing * (USED_UP * fill / name.weight + SPELT_ALIKE * alike)
            if fit > best:
                best, best_covered = fit, by_name
    return best, best_covered


def remoteness(away_m: float) -> float:
    """What a distance costs."""
    if away_m <= TOWN_M:
        return NEARNESS * math.log1p(away_m / WALK_M)
    return NEARNESS * (math.log1p(TOWN_M / WALK_M) + math.log(away_m / TOWN_M) / 4)
