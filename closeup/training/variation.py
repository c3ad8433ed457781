"""Other ways in which the same query gets typed. Each takes a query and its question, with `@` for the place."""

import re
from random import Random

from closeup.understanding.lexicon import NEAR_KEYS
from closeup.understanding.templates import OPENERS, WH_OPENERS
from closeup.understanding.wording import HERE, PREPOSITIONS, TIMES

NOW = ("now", "now", "now", "right now", "right now", "rn", "currently", "atm", "at the moment", "live")
_BEFORE = ("anyone know", "pls", "hey", "can someone check", "quick one", "yo", "eh", "check", "does anyone know", "hi")
_AFTER = ("pls", "please", "thanks", "anyone", "ah", "lah", "leh", "ya", "mate", "bro", "thx", "guys", "eh")
_TAGS = ("or not", "anot", "or no", "ah", "meh")
_SHORT = {
    "you": "u", "people": "ppl", "are": "r", "what": "wat", "tonight": "tonite", "today": "2day", "anyone": "any1",
    "available": "avail", "queue": "q", "minutes": "mins", "with": "w", "through": "thru", "about": "abt", "how": "hw",
}  # fmt: skip
_DAY_PARTS = ("today", "today", "tonight", "this morning", "this afternoon", "this evening")
_GRAMMAR = frozenset("is are there does do has have it be like".split())
_TIMELESS = frozenset(("still", "already", "again"))
_AMOUNT = re.compile(
    r"^what (?:is|are) the (?=.*\b(?:price|time|length|temperature|level|status|conditions?|score|rate|height|depth|"
    r"speed|quality|situation|special|of the day)\b)"
)
# "How bad is the haze at @" is also typed as "haze how bad".
_ASKING_FIRST = re.compile(
    r"^(how(?: (?!many|much)\w+)?(?= (?:is|are) the)|how many(?= \w+ are there)|where(?= (?:is|are) the))(.+?)( at @.*)"
)
_TAIL = r"(?: (?:right now|now|today|tonight|yet|already|again|this (?:morning|afternoon|evening)))*\?"
_PLACE_INSIDE = re.compile(rf"(.* \w+(?<! is)(?<! are))( (?:at|in|on) @)(?!{_TAIL})( .+?)({_TAIL})")
_PLACE = re.compile(r"(?:\b(?:at|in|on) )?@")
_ENDS_NOW = " right now?"


def as_typed(question: str, chance: Random) -> tuple[str, str]:
    """The question itself, which is to be kept word for word."""
    if question.endswith(_ENDS_NOW):
        endings = ["?", "?", "?", " now?", _ENDS_NOW, " at the moment?", " today?", " tonight?"]
        question = question.removesuffix(_ENDS_NOW) + chance.choice(endings)
    if chance.random() < 0.3:
        question = question.replace(" at @", chance.choice([" in @", " on @"]))
    return question[0].lower() + question[1:-1], question


def keywords(question: str, chance: Random) -> tuple[str, str]:
    """What is left of a question without its grammar, the place first, last or where it stood."""
    text = question.removesuffix("?").removesuffix(" right now")
    text = _AMOUNT.sub("", text[0].lower() + text[1:])
    if chance.random() < 0.4:
        text = _ASKING_FIRST.sub(r"\2 \1 \3", text, count=1)
    if text.startswith("what is ") and chance.random() < 0.5:
        text = text.replace("what is", chance.choice(["whats", "what's"]), 1)
        question = question.replace("What is", "What's") if "what's" in text else question
    words = (_PLACE.sub("@", text) if chance.random() < 0.6 else text).split()
    words = [word for at, word in enumerate(words) if chance.random() < _chance_kept(word, words[at - 1] if at else "")]
    if not question.endswith(_ENDS_NOW) and TIMES.isdisjoint(words) and _TIMELESS.isdisjoint(words):
        question = question if question.startswith(("Has", "Have", "Did", "Was")) else question[:-1] + _ENDS_NOW
    query = " ".join(words)
    return move_place(query, chance) if chance.random() < 0.6 else query, question


def _chance_kept(word: str, before: str) -> float:
    # People drop the article that opens a clause, and often keep the one in "on the roof".
    if word in ("the", "a", "an"):
        return 0.0 if before in _GRAMMAR else 0.7
    if word == "there" and before not in ("is", "are"):
        return 1.0
    return {"any": 0.5, "they": 0.4, "you": 0.4, "being": 1.0, "been": 0.2}.get(word, word not in _GRAMMAR)


def long_queue(query: str, question: str) -> str:
    """Whoever types a bare "queue" wants to know whether it is long, not whether one person is ahead."""
    asks_if_any = not {"is", "any", "got", "there", "a", "have"}.isdisjoint(query.split())
    return (
        question
        if asks_if_any
        else re.sub(r"^Is there a (?=(queue|line) (at|for|in|on|to) )", "Is there a long ", question)
    )


def place_last(query: str, question: str) -> str:
    """Move "at @" to the end of a question, unless its query has it in the same spot.

    "Is the lift working at @" is as good as "Is the lift at @ working", and needs no guess at where the subject ends.
    """
    found = _PLACE_INSIDE.fullmatch(question)
    if not found or f"{found[2]} {found[3].split()[0]}".strip() in query or "," in question:
        return question
    return f"{found[1]}{found[3]}{found[2]}{found[4]}"


def move_place(query: str, chance: Random) -> str:
    words = query.split()
    at = words.index("@")
    led = at > 0 and words[at - 1] in PREPOSITIONS
    if led and words[at - 1] not in ("at", "in", "on"):
        return query
    rest = words[: at - led] + words[at + 1 :]
    if chance.random() < 0.5:
        return " ".join(["@", *rest])
    end = len(rest)
    while end > 1 and rest[end - 1] in TIMES and chance.random() < 0.9:
        end -= 1
    end = end if {"right", "this"}.isdisjoint(rest[end - 1 : end]) else end - 1
    return " ".join([*rest[:end], chance.choice(["@", "@", "at @"]), *rest[end:]])


def reworded(query: str, question: str, chance: Random) -> tuple[str, str]:
    """Move the place, change the time, add chatter."""
    words = query.split()
    is_sentence = words[0] in OPENERS
    if not is_sentence and "@" in words and chance.random() < 0.3:
        query = move_place(query, chance)
    elif is_sentence and words[-2:] == ["at", "@"] and chance.random() < 0.15:
        query = chance.choice(["@ {}", "@, {}", "{} @"]).format(" ".join(words[:-2]))
    if question.endswith(_ENDS_NOW) and TIMES.isdisjoint(words) and "moment" not in words:
        if (roll := chance.random()) < 0.25:
            now = chance.choice(NOW)
            query = f"{query} {now}" if is_sentence or chance.random() < 0.9 else f"{now} {query}"
        elif roll < 0.35:
            day_part = chance.choice(_DAY_PARTS)
            query, question = f"{query} {day_part}", f"{question.removesuffix(_ENDS_NOW)} {day_part}?"
    if " at @" in query and " at @" in question and chance.random() < 0.3:
        preposition = chance.choice(
            ["in", "in", "in", "on", "on", "on", "near", "outside", "around", "over", "along", "by"]
        )
        query, question = (text.replace(" at @", f" {preposition} @") for text in (query, question))
    if chance.random() < 0.12:
        query = " ".join(_SHORT.get(word, word) if chance.random() < 0.6 else word for word in query.split())
    if (roll := chance.random()) < 0.02:
        query = f"{chance.choice(_BEFORE)} {query}"
    elif roll < 0.04:
        query = f"{query} {chance.choice(_AFTER)}"
    elif roll < 0.07 and question.split()[0].lower() not in WH_OPENERS and "not" not in query:
        tag = chance.choice(_TAGS)
        query = f"{query[:-2]} {tag} @" if query.endswith(" @") and " at @" not in query else f"{query} {tag}"
    return query, question


def without_name(query: str, chance: Random) -> str:
    """The query of someone who is at the place."""
    speaks_of_now = not {"now", "rn", "currently"}.isdisjoint(query.split())
    if (speaks_of_now or query.startswith(("is the", "are the", "how long is the"))) and chance.random() < 0.5:
        return " ".join(_PLACE.sub("", query).split())
    if re.search(r"\b(is|does|has) @", query):
        return query.replace("@", "this place")
    here = chance.choice(["here", "here", "near me", "near me", " ".join(chance.choice(list(HERE)))])
    return (
        f"{query[2:]} {here}" if query.startswith("@ ") else re.sub(r"\b(near|around) @", "@", _PLACE.sub(here, query))
    )


def mistyped(text: str, chance: Random) -> str:
    """One slip of the finger, in one of the longer words."""
    words = text.split(" ")
    if long := [at for at, word in enumerate(words) if len(word) > 3 and word.isascii() and word.isalpha()]:
        word = words[which := chance.choice(long)]
        at = chance.randrange(1, len(word) - 1)
        letter, following = word[at], word[at + 1]
        slips = (
            following,
            following + letter,
            letter * 2 + following,
            chance.choice(NEAR_KEYS[letter.lower()]) + following,
        )
        words[which] = word[:at] + chance.choice(slips) + word[at + 2 :]
    return " ".join(words)
