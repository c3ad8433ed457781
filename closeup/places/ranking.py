"""How badly a place answers a query. Costs add up; 0 is the very name, right here.

The scale is set by distance: a difference in wording costs as much as the distance that a searcher would rather go.
Between a chain's branches a dropped "Restaurant" is worth some hundreds of metres past a walk. The weights are
round numbers, set by trial on the sets of queries in docs/places.md.
"""

import math

from rapidfuzz.distance.Indel import normalized_similarity as likeness

from closeup.places.index import Entry, Name
from closeup.places.kinds import KIND_TERMS
from closeup.places.merging import NAMED_AFTER, differ
from closeup.places.reading import Reading

UNEXPLAINED = 0.45  # the whole query, if nothing of the place answered it
UNUSED = 0.2  # the whole name; cheaper, since people shorten names far more often than they lengthen them
CONFLICT = 0.25  # each has a telling word that the other lacks: Miller School is not Banksville School
SPELLING = 0.45  # nothing alike, letter by letter: this is what minds the order of words
HEADLESS = 0.05  # the first word of the query, or of the name, unmatched: it is the one that says which place
WRONG_FAMILY = 0.15  # a library was asked for, and this is a station
ONLY_THE_END = 0.75  # of the cost, where one merely goes on after the other has ended: the commonest way to differ
BORROWED = 0.1  # a stop or a car park, which is seldom meant by the name that it borrows
# Where its letters are nearly the query's, a name may be judged by them alone: a fixed cost, and one for each slip.
NEARLY_THE_NAME, WORDS_APART, MISSPELT = 0.78, 0.1, 1.3
BY_KIND, BY_ADDRESS = 0.95, 0.8  # the worth of a word found there rather than in the name
WORTH_A_CLOSER_LOOK = 0.2  # of the query explained, from which the name's other words are examined for slips

# A place is no answer at all with more of the query unexplained than this; the second where its whole name is there.
MOST_UNEXPLAINED, MOST_ADDED = 0.55, 0.75
WORST = 0.65  # nor at a higher cost than this
# Unless the two share words of this weight, about three rare ones, and these are most of the name. No chance does that,
# so it is an answer whatever else was typed, at a cost that only keeps such answers in order and behind good ones.
SINGLES_OUT, MOST_UNUSED, LAST_RESORT, LAST_RESORT_SHARE = 15, 0.5, 0.4, 0.1

NEARNESS = 0.9  # each time that the distance grows e-fold
BEND = 12  # how sharply that sets in: wording decides among places within a walk, and distance beyond
TIE = 1e-4  # for each walk, so that the nearer of two equals wins however close both are
WALK_M = 1200  # distances well under this are all "here"
TOWN_M = 30_000  # past this a place is elsewhere, and further costs a quarter as much
NOTABLE = 0.3  # the prominence up to which places are ordinary, and only distance tells them apart
# Any branch of a chain will do, but a place that is one of a kind is worth the way across town. Its distance costs no
# more than this, its wording over again, and a small share of what a branch's would; less again for a landmark.
WORTH_THE_TRIP, ONLY_ONE = 0.27, 0.08
# The distance counts so many times less where the query says where a place is, in words rarer than a town's name.
LOCATED, LOCATING_WEIGHT = 5, 4
PROMINENCE = 0.2
DRAW = 5  # the distance to a landmark counts e^(DRAW * its prominence above NOTABLE) times less

VERBATIM = 0.005  # a cost that is only rounding
NO_MATCH = math.inf, 0, False


def mismatch(reading: Reading, entry: Entry) -> tuple[float, int, bool]:
    """The cost of the wording, which of the query's words the name answers, and whether the rest say where it is."""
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
        by_name, located = covered, False
        if covered != everything:
            for spaced, covers, gained in reading.elsewhere:
                if not covers & covered and (spaced in entry.kind or spaced in entry.address):
                    covered |= covers
                    gain += gained * (BY_KIND if spaced in entry.kind else BY_ADDRESS)
                    located = located or (spaced not in entry.kind and gained > LOCATING_WEIGHT)
        unexplained, unused = 1 - gain / reading.weight, 1 - fill / name.weight
        alike = likeness(reading.letters, name.letters)
        cost = (
            name.cost + MISSPELT * (1 - alike) + WORDS_APART
            if alike >= NEARLY_THE_NAME and not any(map(str.isdigit, spare))
            else math.inf
        )
        singled_out = fill >= SINGLES_OUT and unused <= MOST_UNUSED
        if singled_out or unexplained <= (MOST_UNEXPLAINED if spare or _is_generic(name) else MOST_ADDED):
            worded = UNEXPLAINED * unexplained + UNUSED * unused + SPELLING * (1 - alike)
            if name.letters.startswith(reading.letters) or reading.letters.startswith(name.letters):
                worded *= ONLY_THE_END
            worded += name.cost + HEADLESS * ((name.terms[0] in spare) + (not covered & 3))
            if covered != everything and reading.is_told_apart_by(covered, spare):
                worded += CONFLICT
            cost = min(cost, worded, LAST_RESORT + LAST_RESORT_SHARE * worded if singled_out else math.inf)
        if covered != everything and reading.family and differ(reading.family, entry.family):
            cost += WRONG_FAMILY
        if cost < best[0] and cost < WORST:
            best = cost, by_name, located and covered == everything and not spare
    if entry.family in NAMED_AFTER and entry.family != reading.family:
        return best[0] + (BORROWED if best[0] > VERBATIM else VERBATIM / 2), best[1], best[2]
    return best


def _is_generic(name: Name) -> bool:
    """A kind or a number alone: "Canteen" or "14", but not "Canteen 14"."""
    return KIND_TERMS.issuperset(name.terms) or name.letters.isdigit()


def remoteness(
    reading: Reading, entry: Entry, away_m: float | None, wording: float, located: bool, *, as_branch: bool = False
) -> float:
    """The cost of where a place is and how little it is known. Without a point to measure from, only the latter."""
    if away_m is None:
        return -PROMINENCE * entry.prominence
    if away_m > TOWN_M:
        away_m = TOWN_M * (away_m / TOWN_M) ** 0.25
    standing = 0 if reading.kind else max(entry.draw - NOTABLE, 0)  # of a kind, the nearest is wanted
    draw = math.exp(DRAW * standing)
    walks = away_m / draw / (LOCATED if located else 1) / WALK_M
    cost = NEARNESS * math.log1p(walks**BEND) / BEND
    if (standing or not entry.in_chain) and not (reading.kind or as_branch):
        cost = min(cost, wording + (WORTH_THE_TRIP + ONLY_ONE * cost) / draw**2)
    return cost + TIE * walks - PROMINENCE * standing
