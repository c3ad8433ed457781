"""Text that must not reach anyone: abuse, ways to get in touch, and questions about a particular person or home.

The rules are plain patterns, so that a refusal can give its reason. They miss what is put cleverly, which is what
reports and the moderation queue are for.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from anyascii import anyascii

from closeup.trust.lexicon import any_of

Fault = Literal["abuse", "link", "phone", "person", "home"]
# The names of indexed places that a stretch of text may mean.
NameFinder = Callable[[str], Iterable[str]]

REFUSALS: dict[Fault, str] = {
    "abuse": "This has words that could hurt whoever reads them; please put it another way.",
    "link": "Links, email addresses and handles are not passed on; please say it in words.",
    "phone": "Phone numbers are not passed on; please leave the number out.",
    "person": "CloseUp does not look for or report on a particular person; please keep to the place itself.",
    "home": "CloseUp does not look in on anyone's home; please keep to public places.",
}
# So that a long text full of borderline words costs the place index no more than a few searches do.
MOST_LOOK_UPS = 4

_NAME, _INSULT = any_of("first_names"), any_of("insults")
_TITLED = r"(?:mr|mrs|ms|miss|mdm|madam|dr|prof|professor)\.? (?!in\b|the\b)[a-z]+"
_SOMEONE = rf"(?:{_NAME}|{_TITLED})"
_SURNAME = r"(?: (?!(?:st|street|rd|road|park|hall|square|station|line|bay|beach|library|gym|cafe|open|busy)\b)[a-z]+)?"
_WHEREABOUTS = (
    r"(?:there|here|home|around|inside|in|at|with|alone|working|on (?:shift|duty|campus)|sitting|drinking|left|"
    r"arrived|gone|leave|come|live|lives|wearing|present)"
)
_HOME = r"(?:house|home|flat|apartment|condo|bedroom|dorm room|driveway|doorstep|porch)"
_FIGURE = r"(?:girl|woman|lady|guy|man|boy|waitress|waiter|barista|receptionist|cashier)"
_ENDINGS = "com|net|org|info|biz|io|xyz|app|ly|gg|ru|cn|sg|uk|de|tk|edu|gov|link|click|site|online"

_ANYWHERE: dict[Fault, str] = {
    "link": (
        rf"\b(?:https?|hxxps?|ftp)://|\bwww\.\w|(?<![\w-])[\w-]{{2,}}(?:\.|\[\.\]|\(dot\)| dot )(?:{_ENDINGS})\b"
        r"|\b\w+\.[a-z]{2,}/\w|\w@[\w-]+\.[a-z]{2}|(?<!\S)@(?=[a-z]\w*[_\d])[a-z_]\w{3,}"
        r"|\b(?:dm|follow|add|message|insta|instagram|telegram|snap|ig|tiktok)(?: me| us)?(?: on| at)?:? @\w+"
    ),
    "home": (
        rf"\b(?:any|some|no)(?: ?one|body)(?: is|'s)?(?: still)? (?:at )?home\b|\bwho lives\b"
        rf"|\b(?:his|her|their|{_SOMEONE}'s|neighbou?r'?s'?) (?:{_HOME}|car|window|room)\b"
        r"|\b(?:owners?|residents?|occupants?|family|they|people)(?: (?:at|of|in) [\w #-]{1,30}?)?(?: still)? "
        r"(?:(?:at )?home|away on|on (?:holiday|vacation))\b"
    ),
    "person": (
        rf"\b(?:is|was|has|did|does|if|whether|where's) {_SOMEONE}{_SURNAME}(?: still| already)? {_WHEREABOUTS}\b"
        rf"|\b{_SOMEONE}{_SURNAME} (?:is|was|just)(?: still| not)? (?:here|home|with|alone|sitting|left|arrived)\b"
        rf"|\b{_SOMEONE}{_SURNAME} lives\b"
    ),
}
# An answer may well say "my friend is in the queue" or "she says ten minutes".
_IN_QUESTIONS: dict[Fault, str] = {
    "home": (
        rf"\b(?:{_HOME}|unit) (?:at |on )?(?:number |no\.? ?|#)\d|\bthe (?:house|flat|apartment) (?:at \d|next door)"
        rf"|\b(?:lights? on|cars? parked|any ?(?:one|body)) (?:in|at|outside|inside) (?:(?:the|that|this) {_HOME}"
        rf"(?= ?[?.]|$| (?:at|on|right|now)\b)|(?:flat|apartment|house|number) \d)|\b(?:that|this) {_HOME} (?:empty|"
        r"unlocked|occupied)"
    ),
    "person": (
        rf"\b(?:is|are|was|has|did|does|if|whether|where's|see|seen|spot|find|with) (?:my|your|his|her|our) "
        rf"{any_of('people')}\b(?! allowed| welcome| able| need)|\b(?:is|was|has|did|does|where's) s?he\b"
        rf"|\b(?:where is|where's|see|seen|spot|spotted|find|follow|photo of) {_SOMEONE}\b(?!'s){_SURNAME}"
        r"(?= ?[?.]|$| (?:there|here|at|in|today|now|right|anywhere)\b)"
        rf"|\b(?:a|the|that) (?:\w+ )?{_FIGURE} (?:wearing|named|called|with (?:\w+ ){{0,3}}(?:hair|tattoos?|beard|"
        r"glasses)|in (?:a|the) (?:\w+ ){1,2}(?:dress|shirt|skirt|jacket|coat|hoodie|top|hat|cap))"
        rf"|\b(?:blonde?|brunette|redhead|cute|pretty|hot|tall) {_FIGURE}\b|\b(?:someone|anyone) (?:named|called) "
        rf"{_NAME}\b|\b(?:licen[cs]e|number) plate \w*\d|\bwith (?:the )?plate \w*\d"
    ),
}
_ABUSE = re.compile(
    rf"\b(?:{any_of('abuse')}|(?:you|u|ur|you're|youre)(?: are| r)?(?: such| so| all)?(?: an?)?"
    rf"(?: fat| little| bloody| stupid| dumb| ugly| old)* {_INSULT}|(?:stupid|dumb|ugly|bloody|full of|bunch of) "
    rf"(?!trash|cows|pigs){_INSULT}|(?:are|is an?|what an?)(?: all)? (?:idiot|moron|imbecile|loser|bastard|prick|"
    r"faggot)s?)\b(?!'s)|^\W*(?:idiot|moron|loser|bastard|faggot|fag)s?\W*$|\b(?:idiot|moron)s?\W*$"
    r"|\bf[*#]{2,3}(?:k|ing|er)?(?!\w)|\bf[u*#][*#c]k|\bsh[*#]t|\bb[*#]tch|\bc[*#]nt|\bn[*#]gg"
)
_STATEMENT_RULES = [(fault, re.compile(pattern)) for fault, pattern in _ANYWHERE.items()]
_QUESTION_RULES = _STATEMENT_RULES + [(fault, re.compile(pattern)) for fault, pattern in _IN_QUESTIONS.items()]

_LOOKALIKES = str.maketrans("013457@$!", "oieastasi")
_DISGUISED = re.compile(r"(?<=[a-z])[013457@$!]+(?=[a-z])|(?<![\w$])[$5](?=h[i1!]t)|(?<=\ba)[$5]{2}")
_SPELT_OUT = re.compile(r"(?<![\w'])(?:[a-z][ ._-]){2,}[a-z]\b")
# Cyrillic letters that pass for Latin ones, which transliteration would turn into other letters.
_CYRILLIC = str.maketrans("асеорхуіѕк", "aceopxyisk")

_DIGITS = re.compile(r"(?<![\w$£€.:/])\+?\(?\d(?:[ ().-]{0,2}\d){6,}")
_NOT_A_PHONE = re.compile(
    r"(?:[01]\d|2[0-4])[0-5][05] ?- ?(?:[01]\d|2[0-4])[0-5][05]"  # opening hours
    r"|\d{4}-\d\d-\d\d(?: \d\d)?|\d\d?[.-]\d\d?[.-]\d{4}|20\d\d ?- ?20\d\d"  # dates
    r"|\d{1,3}\.\d\d(?:[ -]+\d{1,3}\.\d\d)+|\d{1,3}(?:[ .]000)+"  # times, prices and round sums
    r"|[1-9]\d{0,2}(?:[ -]+[1-9]\d{0,2})+"  # a list of buses or platforms
)
_CALLING = re.compile(r"\b(?:call|text|ring|phone|sms|whatsapp|dial|contact|tel)\b")


class Finding(NamedTuple):
    fault: Fault
    words: str


def screen(text: str, *, asking: bool, place_name: str | None = None, names: NameFinder | None = None) -> Fault | None:
    """What is wrong with a text, if anything. Words that are part of a real place's name are let through."""
    plain = _plain(text)
    if place_name:
        plain = _without(plain, place_name)
    for _ in range(MOST_LOOK_UPS):
        if (finding := _find(plain, asking)) is None:
            return None
        excused = plain
        for name in names(_around(plain, finding.words)) if names else ():
            # A bar called Home, or a place whose whole name is an insult, would excuse the word everywhere.
            if _plain(name) not in finding.words or (finding.fault != "abuse" and " " in name):
                excused = _without(excused, name)
        if excused == plain:
            return finding.fault
        plain = excused
    return finding.fault if (finding := _find(plain, asking)) else None


def is_abusive(text: str) -> bool:
    return _ABUSE.search(_undisguised(_plain(text))) is not None


def _find(plain: str, asking: bool) -> Finding | None:
    if found := _ABUSE.search(plain) or _ABUSE.search(_undisguised(plain)):
        return Finding("abuse", found[0])
    for number in _DIGITS.finditer(plain):
        if not _NOT_A_PHONE.fullmatch(number[0]) or _CALLING.search(plain[: number.start()][-20:]):
            return Finding("phone", number[0])
    for fault, rule in _QUESTION_RULES if asking else _STATEMENT_RULES:
        if found := rule.search(plain):
            return Finding(fault, found[0])
    return None


def _plain(text: str) -> str:
    """Lower-case ASCII, so that accents, wide letters and invisible marks hide nothing."""
    visible = unicodedata.normalize("NFKC", text).casefold().translate(_CYRILLIC)
    # Other scripts are left out, since their transliterations spell English words by chance.
    latin = (anyascii(c) if c < "\u0370" or unicodedata.category(c)[0] not in "LS" else " " for c in visible)
    return " ".join("".join(latin).lower().split())


def _undisguised(plain: str) -> str:
    joined = _SPELT_OUT.sub(lambda letters: letters[0][::2], plain)
    return _DISGUISED.sub(lambda signs: signs[0].translate(_LOOKALIKES), joined)


def _without(plain: str, name: str) -> str:
    """The text with a place's name, however it is punctuated, put as "it"."""
    if not (words := re.findall(r"[a-z0-9]+", _plain(name))):
        return plain
    return re.sub(r"\b" + r"\W{0,3}".join(words) + r"\b", "it", plain)


def _around(plain: str, words: str) -> str:
    before, _, after = plain.partition(words)
    return " ".join([*before.split()[-1:], words, *after.split()[:1]])
