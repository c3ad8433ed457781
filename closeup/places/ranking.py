"""How badly a place answers a query. Costs add up; 0 is the very name, right here.

The scale is set by distance: a difference in wording costs as much as the distance that a searcher would rather go.
A dropped "Restaurant" is worth about twice the distance, a missing half of the name more than the whole town. The
weights were then set by trial on the three sets of queries in `bench/test_places.py`.
"""

import math

from rapidfuzz.distance.Indel import normalized_similarity as likeness

from closeup.places.index import Entry
from closeup.places.kinds import KIND_TERMS
from closeup.places.merging import NAMED_AFTER, differ
from closeup.places.reading import Reading

UNEXPLAINED = 0.45  # the whole query, if nothing of the place answered it
UNUSED = 0.2  # the whole name; cheaper, since people shorten names far more often than they lengthen them
SPELLING = 0.45  # nothing alike, letter by letter: this is what minds the order of words
HEADLESS = 0.08  # the first word of the query, or of the name, unmatched: it is the one that says which place
WRONG_FAMILY = 0.15  # a library was asked for, and this is a station
CUT_SHORT = 0.7
DRAWN_OUT = 0.75  # of the cost, where one merely goes on after the other has ended: the commonest way to differ
BORROWED = 0.1  # a stop or a car park, which is seldom meant by the name that it borrows
# Failing that, a name is judged by its letters alone, if they are nearly the query's.
NEARLY_THE_NAME, WORDS_APART, MISSPELT = 0.78, 0.1, 1.3
BY_KIND, BY_ADDRESS = 0.95, 0.8  # the worth of a word found there rather than in the name
WORTH_A_CLOSER_LOOK = 0.2  # of the query explained, from which the name's other words are examined for slips

# A place is no answer at all with more of the query unexplained than this; the second where its whole name is there.
MOST_UNEXPLAINED, MOST_ADDED = 0.6, 0.75

NEARNESS = 0.3  # each time that the distance grows e-fold
POWER = 4
WALK_M = 1300  # distances well under this are all "here"
TOWN_M = 30_000  # past this a place is elsewhere, and further costs a quarter as much
# Between these lie ordinary places, which only distance tells apart. Below are bus stops; above, landmarks.
MINOR, NOTABLE = 0.1, 0.3
PROMINENCE = 0.2
DRAW = 4  # the distance to a landmark counts e^(DRAW * its prominence above NOTABLE) times less

VERBATIM = 0.005  # a cost that is only rounding
NO_MATCH = math.inf, 0


def mismatch(reading: Reading, entry: Entry, vouched: int = 0, vouched_gain: float = 0) -> tuple[float, int]:
    """The cost of the wording, and which of the query's words the name answers.

    `vouched` are words that the place's surroundings answer, for so much of the query's weight.
    """
    senses, everything, best = reading.senses, reading.everything, NO_MATCH
    for name in entry.names:
        covered, gain, fill, spare = 0, 0.0, 0.0, []
        for word in name.terms:
            if word in senses and not senses[word][0] & covered:
                covers, gained, filled = senses[word]
                covered |= covers
                gain += gained
                fill += filled
            else:
                spare.append(word)
        if covered != everything and gain > WORTH_A_CLOSER_LOOK * reading.weight:
            for word in spare.copy():
                if (sense := reading.resembling(word)) and not sense[0] & covered:
                    covered |= sense[0]
                    gain += sense[1]
                    fill += sense[2]
                    spare.remove(word)
        by_name = covered
        if covered != everything:
            for spaced, covers, gained in reading.elsewhere:
                if not covers & covered and (spaced in entry.kind or spaced in entry.address):
                    covered |= covers
                    gain += gained * (BY_KIND if spaced in entry.kind else BY_ADDRESS)
            if vouched and not vouched & covered:
                covered |= vouched
                gain += vouched_gain
        unexplained, unused = 1 - gain / reading.weight, 1 - fill / name.weight
        alike = likeness(reading.letters, name.letters)
        cost = name.cost + MISSPELT * (1 - alike) + WORDS_APART if alike >= NEARLY_THE_NAME else math.inf
        if unexplained <= (MOST_UNEXPLAINED if spare or KIND_TERMS.issuperset(name.terms) else MOST_ADDED):
            worded = UNEXPLAINED * unexplained + UNUSED * unused + SPELLING * (1 - alike)
            if name.letters.startswith(reading.letters):
                worded *= CUT_SHORT
            elif reading.letters.startswith(name.letters):
                worded *= DRAWN_OUT
            worded += name.cost + HEADLESS * ((name.terms[0] in spare) + (not covered & 3))
            cost = min(cost, worded)
        if covered != everything and differ(reading.family, entry.family):
            cost += WRONG_FAMILY
        if cost < best[0]:
            best = cost, by_name
    if entry.family in NAMED_AFTER and entry.family != reading.family and best[0] > VERBATIM:
        return best[0] + BORROWED, best[1]
    return best


def remoteness(away_m: float | None, prominence: float) -> float:
    """The cost of where a place is and how little it is known. Without a point to measure from, only the latter."""
    if away_m is None:
        return -PROMINENCE * prominence
    standing = prominence - NOTABLE if prominence > NOTABLE else prominence - MINOR if prominence < MINOR else 0
    if standing > 0:
        away_m *= math.exp(-DRAW * standing)
    if away_m > TOWN_M:
        away_m = TOWN_M * (away_m / TOWN_M) ** 0.25
    return NEARNESS * math.log1p((away_m / WALK_M) ** POWER) / POWER - PROMINENCE * standing
