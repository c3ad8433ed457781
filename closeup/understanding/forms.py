"""How a question is answered: its choices, how long it stays open and how long an answer stays true."""

import re
from itertools import product
from typing import NamedTuple

from closeup.domain import MINUTE, Kind
from closeup.understanding.templates import WH_OPENERS, YES_NO_OPENERS, uncontracted, without_place


class AnswerForm(NamedTuple):
    kind: Kind
    choices: tuple[str, ...]
    ttl_minutes: int
    fresh_s: float


class Volatility(NamedTuple):
    ttl_minutes: int
    fresh_minutes: int
    subjects: frozenset[str]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# An answer is fresh for about as long as its subject takes to change, and a question is worth keeping open for
# two or three times that. These are judgements, not measurements. The quickest subject that a question names wins.
VOLATILITIES = (
    Volatility(
        15, 5, _words("bus buses train trains tram shuttle taxi taxis cab cabs arrived arriving boarding score")
    ),
    Volatility(
        30,
        10,
        _words(
            "queue queues queuing line lines lineup wait waiting traffic jam jammed congested congestion rain raining "
            "drizzling pouring storm lightning seat seats table tables free full occupied available parking spaces "
            "delay delays delayed"
        ),
    ),
    Volatility(
        45,
        20,
        _words(
            "crowd crowds crowded busy packed quiet empty people noisy noise loud weather windy wind sunny foggy "
            "snowing hot cold temperature playing music accident"
        ),
    ),
    Volatility(60, 30, _words("open closed shut stock sold left")),
    Volatility(
        120,
        60,
        _words("surf waves swell tide haze hazy flooded flooding muddy icy clean dirty working broken down fixed"),
    ),
    Volatility(
        240,
        180,
        _words(
            "price prices cost sale discount promo promotion special specials snow powder bloom blooming blossoms "
            "foliage construction roadworks renovation scaffolding exhibition"
        ),
    ),
)
USUAL = Volatility(60, 30, frozenset())

YES_NO = ("Yes", "No")
_WAIT = ("Under 5 min", "5 to 15 min", "15 to 30 min", "Over 30 min")
_CROWD = ("Empty", "Quiet", "Fairly busy", "Packed")
_NOISE = ("Quiet", "Some noise", "Loud", "Very loud")
_WARMTH = ("Cold", "Cool", "Mild", "Warm", "Hot")
_TRAFFIC = ("Clear", "Slow", "Heavy", "At a standstill")
_WAVES = ("Flat", "Knee high", "Waist high", "Head high", "Overhead")
_WIND = ("Calm", "Breezy", "Windy", "Very windy")

# The first pattern that a question matches gives its choices. None stands for free text: a price, a time or a
# number that only the answerer can know.
SCALES: tuple[tuple[re.Pattern[str], tuple[str, ...] | None], ...] = tuple(
    (re.compile(pattern), choices)
    for pattern, choices in (
        (r"^(which|who|where|when|why|what time|how (do|does|can|to|come|far|old))\b", None),
        (r"^(what|how (is|are|much))\b.*\b(prices?|costs?|fares?|fees?|charges?|charging for|rates?|score|number)\b"
         r"|^how much (is|are|for)\b", None),
        (r"^how many (people|persons|cars|groups)\b.*\b(queue|queuing|line|waiting|ahead)\b",
         ("None", "1 to 5", "6 to 15", "16 to 30", "Over 30")),
        (r"^how many (people|persons)\b", ("Nobody", "A few", "Dozens", "Hundreds")),
        (r"^how many (minutes|mins)\b", _WAIT),
        (r"^how many\b", ("None", "1 or 2", "3 to 10", "Over 10")),
        (r"^how (late|delayed)\b|^how (long|bad)\b.*\bdelay", ("On time", *_WAIT)),
        (r"^how (fast|quickly|slow|slowly)\b", ("Not moving", "Slow", "Steady", "Fast")),
        (r"^(how|what)\b.*\b(queues?|lines?|lineup)\b.*\b(like|situation)\b"
         r"|^how (long|bad|big|is|are)\b.*\b(queues?|lineup)\b"
         r"|^how long\b.*\blines?\b|\b(queue|line) (length|time)\b|^how is the line\b",
         ("No queue", *_WAIT)),
        (r"^how (long|bad|is)\b.*\bwait|^what is the (\w+ ){0,3}wait", ("No wait", *_WAIT)),
        (r"^(how (bad|heavy|is|are)|what is the)\b.*\b(traffic|jam|congestion)\b|^how (congested|jammed)\b", _TRAFFIC),
        (r"^how long\b.*\b(until|till|next|take|taking|takes)\b", _WAIT),
        (r"^how (busy|crowded|packed|rammed)\b|^(how (big|bad|is|are)|what is the)\b.*\bcrowds?\b", _CROWD),
        (r"^how (full|empty)\b", ("Empty", "Half full", "Nearly full", "Full")),
        (r"^how (loud|noisy|quiet)\b|\bnoise level\b", _NOISE),
        (r"^how (hot|cold|warm|cool|chilly)\b|^what is the (\w+ )?temp(erature)?\b", _WARMTH),
        (r"^how windy\b|^how (strong|is)\b.*\bwinds?\b", _WIND),
        (r"^how (big|high|tall)\b.*\b(waves?|surf|swell)\b|\b(wave|swell|surf) (height|size)\b", _WAVES),
        (r"^how (deep|high)\b.*\b(snow|water|flood\w*|mud|powder)\b|^how much (\w+ )?(snow|powder)\b|\bsnow depth\b",
         ("None", "Ankle deep", "Knee deep", "Waist deep or more")),
        (r"^how (heavy|hard|bad)\b.*\brain", ("Not raining", "Drizzle", "Steady rain", "Downpour")),
        (r"^(how|what) is the weather\b", ("Sunny", "Cloudy", "Raining", "Stormy", "Snowing")),
        (r"^how much\b.*\b(left|there|available)\b", ("None", "A little", "Plenty")),
        (r"^how (much|long|big|high|deep|tall|low|often|soon|early|expensive|cheap)\b", None),
        (r"^how (is|are|good)\b|^what (is|are) the .*\b(conditions?|visibility|quality)\b",
         ("Good", "Fair", "Poor")),
        (r"^how (?!was|were|did|has|have|will|about)[a-z]+ (is|are)\b", ("Not at all", "A little", "Fairly", "Very")),
    )
)  # fmt: skip

# "Long or short?" offers two answers, whereas "any tea or coffee?" wants yes or no.
_OPPOSITES = (
    "open/closed shut, long/short, full/empty free, busy crowded packed/quiet empty, hot warm/cold cool, wet/dry, "
    "high/low, on/off, up/down, in/out, working/broken down, fast/slow, calm/rough choppy, indoors/outdoors, "
    "inside/outside, clean/dirty, early/late, sunny/cloudy raining, loud noisy/quiet, free/taken occupied paid, "
    "left/right, rising/falling, better/worse"
)
_CONTRASTS = frozenset(
    frozenset(pair) for sides in _OPPOSITES.split(", ") for pair in product(*map(str.split, sides.split("/")))
)
_EITHER = re.compile(r"\b(\w+) or (\w+)\b")
_LEAD_IN = re.compile(
    r"^(?:(?:hi|hey|hello|please|pls|so|sorry|excuse me|quick question) )*"
    r"(?:(?:(?:do|does|can|could|would) )?(?:you|anyone|anybody|someone|somebody) (?:please )?"
    r"(?:know|tell me|tell us|say|check|see) (?=how|wh)|tell me (?=how|wh))?"
)
_WORD = re.compile(r"[\w']+")
_ASKS_IF = re.compile(r"\bany\b|\b(?:is|are) (?:there|it|the)\b")
_REQUESTS = _words("describe tell name list share send show recommend suggest")


def answer_form(question: str, place_name: str | None = None) -> AnswerForm:
    """Choose the form of answer for a template, or for a question that a person wrote.

    >>> answer_form("How long is the queue at <POI>?").choices[:2]
    ('No queue', 'Under 5 min')
    """
    plain = uncontracted(" ".join(_WORD.findall(without_place(question, place_name))))
    text = _LEAD_IN.sub("", plain)
    words = text.split()
    choices = _choices(text, words)
    pace = next((pace for pace in VOLATILITIES if not pace.subjects.isdisjoint(words)), USUAL)
    kind: Kind = "yes_no" if choices == YES_NO else "choice" if choices else "open"
    return AnswerForm(kind, choices, pace.ttl_minutes, pace.fresh_minutes * MINUTE)


def _choices(text: str, words: list[str]) -> tuple[str, ...]:
    if (either := _EITHER.search(text)) and frozenset(either.groups()) in _CONTRASTS and "any" not in words:
        return either[1].capitalize(), either[2].capitalize()
    if words and words[0] in YES_NO_OPENERS:
        return YES_NO
    asking = next((at for at, word in enumerate(words) if word in WH_OPENERS), None)
    if asking is not None:
        # Both orders are in use: "how long is the queue" and "queue how long".
        fronted = " ".join(words[asking:] + words[:asking])
        return next((choices for pattern, choices in SCALES if pattern.search(fronted)), None) or ()
    # A fragment ("Lift working?") wants yes or no. Free text is the one form that fits any other language.
    english = any(not pace.subjects.isdisjoint(words) for pace in VOLATILITIES) or _ASKS_IF.search(text)
    return YES_NO if english and words[0] not in _REQUESTS else ()
