"""What a question asks, with its wording taken away.

Two questions with one gist are merged and share their answers. A wrong merge shows people the answer to something
else, while a missed one only asks twice, so every word counts unless it is listed here as filler or as a synonym.
"""

import re
import unicodedata

from closeup.understanding.templates import WH_OPENERS, uncontracted, without_place


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Each line: the term that stands in the gist, then the wordings that mean it.
_SYNONYMS = """
: right now, just now, at the moment, at this moment, at present, at this time, as of now, this place, over there,
  anyone know if, anyone know whether, does anyone know if, does anyone know, do you know if, do you know, or not,
  can anyone tell me if, can someone tell me if, can someone check if, excuse me, thank you
queue: line, lineup, line up, queuing, queueing, que
how long queue: how long wait, how long is the wait, what is the wait time, what is the waiting time,
  what is the queue length, what is the queue time, how long is the waiting time, how long is the wait time
what price: how much is, how much are
price: cost
lift: elevator
toilet: restroom, washroom, bathroom, loo, lavatory, wc, rest room
parking: car park, carpark, parking lot, car parking, parking garage
parking space: parking spot, parking spots, parking lots, parking bay, parking bays
seat: seating, place to sit, places to sit, somewhere to sit, anywhere to sit
taxi: cab
petrol: gasoline
atm: cash machine, cashpoint
aircon: air conditioning, air con, air conditioner
wifi: wi fi
shop: store
film: movie
bike: bicycle
centre: center
pool: swimming pool
jam: traffic jam, congestion
crowded: busy, packed, rammed, lot of people, lots of people, many people
how many people: how many people, how many persons
noisy: loud
open: opened
closed: shut
working: work, works, functioning, operational, operating, in service, in order
broken: out of order, out of service, broken down, spoilt, faulty
available: in stock, vacant, unoccupied
soldout: sold out, out of stock
rain: raining, rainy
snowing: snowfall
delayed: running late
occupied: taken, in use
not: isn't, aren't, doesn't, don't, hasn't, haven't, isnt, arent, doesnt, dont
not can: can't, cannot
not will: won't
not did: didn't, wasn't, weren't
did: was, were
tonight: this evening, tonite
"""
SYNONYMS = {
    tuple(wording.split()): term.split()
    for line in _SYNONYMS.replace("\n  ", " ").strip("\n").splitlines()
    for term, wordings in [line.split(":")]
    for wording in wordings.split(",")
}
_LONGEST_FROM = {words[0]: len(words) for words in sorted(SYNONYMS, key=len)}

FILLER = _words(
    "is are am be been do does has have got the an any some there there's it it's its they here now currently "
    "presently rn still yet already please pls hi hey hello thanks lah leh anot"
)
# After these the rest of a phrase qualifies what came before: "the queue for laksa" is "the laksa queue".
QUALIFYING = _words("at in on for of")
# These stand before or after their subject to the same effect: "a long queue", "the queue is long".
STATES = _words(
    "long short crowded quiet empty full free available open closed working broken soldout noisy clean dirty wet dry "
    "hot cold warm heavy bad good big high low slow fast delayed occupied flooded blocked calm rough strong running "
    "not no very too price"
)
DAYS = _words("today tonight tomorrow yesterday monday tuesday wednesday thursday friday saturday sunday")
# With one of these, moving a word changes what it applies to.
JOINING = _words("and or but than while if because")
# Of these "free" means available, as it need not of parking or beer.
SPACES = _words("seat table court space desk bench machine treadmill locker charger lane")
# A line is a queue, except on a railway.
_RAILWAY = re.compile(
    r"\b(?:train|tube|metro|subway|mrt|rail|bus|tram|red|green|blue|yellow|purple|orange|brown|circle|central|"
    r"northern|district|downtown|east|west|north|south|finish|start|zip|power|phone) line\b"
    r"|\bline(?= (?:\d|[b-z]\b|running|delayed|suspended|down))"
)
# "A" is a label in "is lift A working" and "gate A", and an article in "is there a lift".
_ARTICLE = re.compile(
    r"(^|\b(?:there|there's|is|was|still|have|has|got|get|for|in|on|at|of|with|to|such|not|and|or|find|need|see|"
    r"currently|now|be|been)\s+)a\s+(?=\w)"
)
# In capitals after a small letter, these are no filler: "the IT desk", "the AM session".
_ACRONYM = re.compile(r"(?<=[a-z] )(?:IT|ITS|AM)\b")
_NONE_LEFT = re.compile(r"(\b(?:any|there|have|many|much) .*\w) left(?=(?: (?:right now|now|today|here))*\W*$)")
_CLOSING = re.compile(r"\b(on|in|still)(?=(?: (?:at|here|right now|now|today|tonight|yet)\b.*)?\W*$)")
_TOKEN = re.compile(r"[-+$€£]?\d+(?:[.:/]\d+)*[^\W_]*[%+]?|(?:[^\s!-/:-@\[-`{-~“”‘–—…¿¡？。，！、]|(?<=\w)'(?=\w))+\+?")
_PLACE = re.compile(r"(?:\b(?:at|in|on)\s+)?(?:\bthe\s+)?@(?:\s*'s\b)?")
_SAME_IN_PLURAL = _words("gas bus news glasses shorts goods arms customs")


def gist(question: str, place_name: str | None = None) -> str:
    """Reduce a question to what it asks.

    >>> gist("Is there a long line at <POI> right now?") == gist("is the queue long here")
    True
    >>> gist("Is lift A working?") == gist("Is lift B working?")
    False
    """
    text = without_place(
        unicodedata.normalize("NFKC", question), place_name and unicodedata.normalize("NFKC", place_name)
    )
    text = _RAILWAY.sub(lambda line: f"{line[0]}route", _ARTICLE.sub(r"\1", text))
    # "On" says something in "is the fountain on", and so does "still" in "is the water still".
    text = _CLOSING.sub(r"\1ward", " ".join(_PLACE.sub(" ", text).split()))
    text = _NONE_LEFT.sub(r"\1 available", uncontracted(text))
    acronyms = set(_ACRONYM.findall(question)) - set(_ACRONYM.findall(place_name or ""))
    terms = [term for term in _terms(_TOKEN.findall(text)) if term not in FILLER or term.upper() in acronyms]
    if not JOINING.isdisjoint(terms):
        return " ".join(terms)
    if not SPACES.isdisjoint(terms):
        # Of "a court", being there and being free are one thing; of "the court" they are two.
        meant = "available" if text.startswith(("is the ", "are the ")) else ""
        terms = [kept for term in terms if (kept := meant if term in ("free", "available") else term)]
    start = next((at for at, term in enumerate(terms) if term in WH_OPENERS), len(terms))
    end = start + (2 if terms[start : start + 1] == ["how"] else 1)
    asking, rest = terms[start:end], terms[:start] + terms[end:]
    if asking == ["how", "long"]:
        rest = ["queue" if term == "wait" else term for term in rest]
    states = [term for term in rest if term in STATES]
    days = [term for term in rest if term in DAYS]
    # A place that is open today may be shut now, whereas a queue that is long today is long now.
    if days == ["today"] and (asking[:1] == ["how"] or not STATES.isdisjoint(set(states) - {"open", "closed"})):
        days = []
    parts = [asking, _subject([term for term in rest if term not in STATES and term not in DAYS]), states, days]
    return "|".join(map(" ".join, parts)) if any(parts) else " ".join(text.split())


def _terms(tokens: list[str]) -> list[str]:
    terms: list[str] = []
    at = 0
    while at < len(tokens):
        for length in range(_LONGEST_FROM.get(tokens[at], 0), 0, -1):
            if (found := SYNONYMS.get(wording := tuple(tokens[at : at + length]))) is not None:
                terms += found
                at += len(wording)
                break
        else:
            word = tokens[at] if tokens[at] in FILLER else _singular(tokens[at])
            terms += SYNONYMS.get((word,), [word])
            at += 1
    return terms


def _singular(word: str) -> str:
    word = word.removesuffix("'s")
    if len(word) < 4 or not word.isascii() or word in _SAME_IN_PLURAL or word.endswith(("ss", "us", "sis")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + ("ie" if word[:-3] in ("mov", "cook", "smooth", "brown") else "y")
    if word.endswith(("ches", "shes", "sses", "xes")) or word == "buses":
        return word[:-2]
    return word.removesuffix("s")


def _subject(terms: list[str]) -> list[str]:
    """Put qualifiers first, and otherwise keep the order: chocolate milk is not milk chocolate."""
    phrases: list[list[str]] = [[]]
    for term in terms:
        if term in QUALIFYING:
            phrases.append([])
        else:
            phrases[-1].append(term)
    return [term for phrase in reversed(phrases) for term in phrase]
