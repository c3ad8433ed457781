"""The rules around the writer: what it is shown, what it may change, and what to say when it fails."""

import re
from itertools import pairwise
from typing import NamedTuple

import msgspec

from closeup.understanding.templates import OPENERS, POI, WH_OPENERS
from closeup.understanding.words import MARKS, Span, Word

PLACE = "@"
PREPOSITIONS = frozenset("at in on near around outside inside by from to of for into along through".split())
# What people say instead of a name, and the preposition that it implies.
HERE = {
    tuple(wording.split()): preposition
    for preposition, wordings in {
        "near": "near me, nearby, around me, around here, near here, near us, close by, close to me, in my area",
        "at": "here, over here, in here, out here, up here, down here, where i am, at my location",
        "": "this place, my location",
    }.items()
    for wording in wordings.split(", ")
}
# Before "here" these may be what is asked ("is the wifi down here"), and where they are not, they do no harm.
_STATES = frozenset(("up", "down", "out", "over"))
TIMES = frozenset("right now rn today tonight tonite currently atm yet this morning afternoon evening".split())
NEGATIONS = frozenset("not no never without isn't isnt aren't arent can't cant cannot doesn't doesnt won't".split())
_NOT_NEGATING = re.compile(r"\b(?:or|a) not?\b|\bnot (?:yet|sure)\b|\bno (?:need|idea)\b| no$")
_LEADING_TO_PLACE = re.compile(r"(?:\b(?:at|in|near))? ?(?:\bthe)?$")
_SPELT_OUT = {"@": "at", "&": "and"}
_DANGLING = frozenset("a an the is are does do has have any my and or very too".split())
_NO_NOUN = _DANGLING - {"very"} | PREPOSITIONS - {"outside", "inside"}
_LABEL = re.compile(r"[b-z]|[a-z]{1,2}\d{1,3}[a-z]?")
_VOWEL_SOUND = re.compile(r"(?!uni|us[eu]|uk|eu|one|once|uri)[aeiou]|hour|honest|8|1[18]\b|[FHLMNRSX][A-Z\d]*\b")


class Licence(msgspec.Struct):
    """What the examples showed that a question may do to its query."""

    droppable: dict[str, list[str]]
    """Words that may go; where others are listed, only in exchange for one of them."""
    slang: set[str]
    """Words that have to go."""
    glue: set[str]
    """Words that may always be added."""
    brings: dict[str, list[str]]
    """Words that may be added when the query has this one."""


class Gap(NamedTuple):
    """A query with a gap for its place."""

    words: list[str]
    shown: dict[str, str]
    """How to print the words that were typed with capitals of their own."""


def leave_gap(words: list[Word], span: Span | None) -> Gap:
    """Put the gap where the name stands, or else where "here" does, or else before the closing words of time."""
    plain = [_SPELT_OUT.get(word.plain, word.plain) for word in words]
    (start, end), preposition = (span, "") if span else _find_here(plain)
    before = [word for word in plain[:start] if word not in MARKS]
    if preposition and not (before and before[-1] in PREPOSITIONS and before[-1] != "on"):
        before.append(preposition)
    others = [word for word in words[1:start] + words[max(end, 1) :] if word.typed[0].isalpha()]
    capitalised = [word for word in others if word.typed != word.typed.lower()]
    # Where most words have capitals, they are a habit and no information.
    meant = capitalised if 2 * len(capitalised) <= len(others) else []
    shown = {word.plain: word.typed for word in meant if word.typed.lower() == word.plain}
    return Gap([*before, PLACE, *(word for word in plain[end:] if word not in MARKS)], shown)


def says_here(words: list[Word]) -> bool:
    plain = tuple(word.plain for word in words)
    return plain in HERE or plain == ("me",)


def _find_here(plain: list[str]) -> tuple[Span, str]:
    for length in (3, 2, 1):
        for start in range(len(plain) - length + 1):
            if (preposition := HERE.get(tuple(plain[start : start + length]))) is not None:
                return (start + (plain[start] in _STATES), start + length), preposition
    end = len(plain)
    while end > 1 and (plain[end - 1] in TIMES or plain[end - 1] in MARKS) and plain[end - 2] != "the":
        end -= 1
    return (end, end), "at"


def related(first: str, second: str) -> bool:
    """Whether two words are forms of one: rain and raining, queue and queuing, but not park and parade."""
    short, long = sorted((first, second), key=len)
    stem = short[:-1] if len(short) > 3 and short[-1] in "esy" else short
    return short == long or (len(stem) > 2 and long.startswith(stem) and len(long) - len(short) <= 4)


def changes(query: list[str], question: list[str]) -> tuple[set[str], set[str]]:
    """The words that a question drops from its query, and those that it adds."""
    asked, said = set(query), set(question)
    dropped, added = asked - said, said - asked
    forms = {word for old in dropped for new in added if related(old, new) for word in (old, new)}
    return dropped - forms, added - forms


def acceptable(query: list[str], question: list[str], licence: Licence) -> bool:
    """Whether a question is shaped like one, keeps every word that matters and claims nothing of its own."""
    if question.count(PLACE) != 1 or question[0] not in OPENERS or question[-1] in _DANGLING or len(question) < 3:
        return False
    if any(first == second or (first in ("a", "the") and second in _NO_NOUN) for first, second in pairwise(question)):
        return False
    if any(question.count(word) > max(1, query.count(word)) for word in set(question) - (licence.glue - TIMES)):
        return False
    dropped, added = changes(query, question)
    for word in dropped:
        exchanges = licence.droppable.get(word)
        if exchanges is None or (exchanges and set(exchanges).isdisjoint(question)):
            return False
    claims = added - licence.glue
    if claims and not claims <= {new for word in query for new in licence.brings.get(word, ())}:
        return False
    return _negated(query) == _negated(question)


def _negated(words: list[str]) -> bool:
    return not NEGATIONS.isdisjoint(words) and not NEGATIONS.isdisjoint(_NOT_NEGATING.sub("", " ".join(words)).split())


def safe_wording(gap: Gap, licence: Licence, *, yes_no: bool) -> list[str]:
    """Quote the query's own words: stiff, but never wrong."""
    at = gap.words.index(PLACE)
    if gap.words[0] in OPENERS and (at == 1 or gap.words[at - 1] in PREPOSITIONS):
        return gap.words
    before = _LEADING_TO_PLACE.sub("", " ".join(gap.words[:at]))
    words = _NOT_NEGATING.sub("", " ".join([before, *gap.words[at + 1 :]])).split()
    kept = [word for word in words if word not in licence.slang or licence.droppable[word]]
    when: list[str] = []
    while kept and kept[-1] in TIMES:
        when.insert(0, kept.pop())
    place = ["at", PLACE, *(when if "now" not in when and when else ["right", "now"])]
    if not kept:
        return ["what", "is", "happening", *place]
    opening = "can you confirm" if yes_no and WH_OPENERS.isdisjoint(kept) else "what can you say about"
    return [*opening.split(), "“", *kept, "”", *place]


def printed(question: list[str], gap: Gap, capitals: dict[str, str]) -> str:
    words = [
        gap.shown.get(word) or capitals.get(word) or (word.upper() if _LABEL.fullmatch(word) else word)
        for word in question
    ]
    for at, (word, following) in enumerate(pairwise(words)):
        if word in ("a", "an"):
            words[at] = "an" if _VOWEL_SOUND.match(following) or following[0] in "AEIO" else "a"
    text = " ".join(words).replace(" ,", ",").replace("“ ", "“").replace(" ”", "”").replace(PLACE, POI)
    return f"{text[0].upper()}{text[1:]}?"
