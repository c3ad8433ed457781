"""From text to words, and from words to the terms that are compared. Names and queries take the same road."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from anyascii import anyascii

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: written without spaces, or with optional ones.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
)
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_WORD = re.compile(r"[a-z]{1,40}|[0-9]{1,20}(?:(?:st|nd|rd|th)\b)?|" + f"[{UNSPACED}]+")
_ENDING = re.compile(r"'(?=(?:s|t|ll|re)\b)")
_SPELLED_OUT = re.compile(r"\b[a-z](?:(?:\. ?| ?& ?| )[a-z]\b(?!'))+")
_PARTING = re.compile(r"[\s.&]")
_QUALIFIER = re.compile(r"\s*[(\[（][^)\]）]*[)\]）]?|\s*[@|].*|\s+[-–—]\s.*|[,:]\s.*")
_QUALIFYING = frozenset("([（@|-–—,:")  # looking for these takes a fifth of the time of that

FEWEST_INITIALS, MOST_INITIALS = 3, 7  # two letters would stand for hundreds of names
# They join or decorate a name, and people leave them out.
_FILLERS = "the and n of at in on near et und pte ltd limited inc llc plc gmbh sdn bhd"
FILLERS = frozenset(_FILLERS.split())
_NUMBERING = frozenset({"no", "nr", "number", "block", "blk"})  # fillers only before a number
# Each group is one term, which is its first word: short forms of signs and address books, and regional spellings.
_ALIKE = """
    street st saint str ste sainte strasse sankt, road rd, avenue ave av, drive dr doctor, lane ln, place pl,
    boulevard blvd, crescent cres, square sq, terrace terr, highway hwy, expressway expy, court ct, close cl,
    mount mt, fort ft, point pt, north nth, south sth, upper upp, central ctrl, opposite opp, before bef, after aft,
    junction jct, jalan jln, lorong lor, bukit bt, kampong kampung kg, tanjong tanjung tg, masjid mjd,
    block blk, building bldg, tower twr, house hse, apartment apt, condominium condo, complex cplx, estate est,
    centre center ctr cntr, station stn, interchange int, park pk, garden gdn, playground pg, market mkt,
    school sch, primary pri, secondary sec, university univ uni, institute inst, college coll, library lib,
    hospital hosp, church ch, national natl, international intl, department dept, company co, corporation corp,
    brother bro, association assn, restaurant restaurante ristorante restoran, cafe caffe, barbecue barbeque bbq,
    theatre theater, harbour harbor, colour color, jewellery jewelry, tyre tire, grey gray, mister mr, junior jr,
    0 zero, 1 one first i, 2 two second ii, 3 three third iii, 4 four fourth iv, 5 five fifth, 6 six sixth,
    7 seven seventh vii, 8 eight eighth viii, 9 nine ninth, 10 ten tenth, 11 eleven eleventh, 12 twelve twelfth,
    13 thirteen thirteenth, 14 fourteen fourteenth, 15 fifteen fifteenth, 16 sixteen sixteenth,
    17 seventeen seventeenth, 18 eighteen eighteenth, 19 nineteen nineteenth, 20 twenty twentieth, 30 thirty,
    40 forty, 50 fifty, 60 sixty, 70 seventy, 80 eighty, 90 ninety, 100 hundred
"""
SPELLINGS = {word: group.split()[0] for group in _ALIKE.split(",") for word in group.split()}
_TENS = frozenset(word for word, meant in SPELLINGS.items() if word.isalpha() and re.fullmatch("[2-9]0", meant))
_UNITS = frozenset(word for word, meant in SPELLINGS.items() if word.isalpha() and re.fullmatch("[1-9]", meant))


@lru_cache(maxsize=1 << 14)
def _plain(character: str) -> str:
    if "ァ" <= character <= "ヶ":
        return chr(ord(character) - ord("ァ") + ord("ぁ"))
    if character.isascii() or _UNSPACED_RUN.match(character):
        return character
    if character in "’‘ʼʻ":
        return "'"
    kind = unicodedata.category(character)
    return anyascii(character).lower().replace("'", "") if kind[0] in "LMN" or kind == "Cf" else " "


def words(text: str) -> list[str]:
    """The words of a text in plain lower-case letters; overlapping pairs of characters where a script has no spaces.

    >>> words("St. Zoë's K.F.C. & Bar21"), words("陶瓷市场")
    (['st', 'zoes', 'kfc', 'bar', '21'], ['陶瓷', '瓷市', '市场'])
    """
    if text.isascii():
        text = text.lower().replace("`", "'")
    else:
        text = "".join(map(_plain, unicodedata.normalize("NFKC", text.replace("´", "'").replace("™", "")).casefold()))
    if "'" in text:
        text = _ENDING.sub("", text)
    found: list[str] = _WORD.findall(_SPELLED_OUT.sub(_closed_up, text))
    if not text.isascii():
        found = [part for word in found for part in ([word] if word.isascii() else _pairs(word))]
    return found if _TENS.isdisjoint(found) else _with_whole_numbers(found)


def _closed_up(letters: re.Match[str]) -> str:
    return _PARTING.sub("", letters[0])


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(max(len(run) - 1, 1))]


def _with_whole_numbers(found: list[str]) -> list[str]:
    joined: list[str] = []
    for word in found:
        if word in _UNITS and joined and joined[-1] in _TENS:
            joined[-1] = SPELLINGS[joined[-1]][0] + SPELLINGS[word]
        else:
            joined.append(word)
    return joined


@lru_cache(maxsize=1 << 17)
def term(word: str) -> str:
    """What a word is compared as, the same for its plural, its short form and its number.

    >>> term("gdns"), term("bakeries"), term("ninth"), term("09th")
    ('garden', 'bakery', '9', '9')
    """
    if word[0].isdigit():
        return word.rstrip("stndrh").lstrip("0") or "0"
    if len(word) > 3 and word[-1] == "s" and word[-2] != "s":
        word = word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]
    if len(word) > 4 and word.endswith("ie"):
        word = word[:-2] + "y"
    return SPELLINGS.get(word, word)


def telling(found: list[str]) -> list[str]:
    """The words that are not fillers, or all of them if nothing else would be left."""
    if not _NUMBERING.isdisjoint(found):
        found = [word for word, after in pairwise([*found, "."]) if not (word in _NUMBERING and after[0].isdigit())]
    return found if FILLERS.isdisjoint(found) else [word for word in found if word not in FILLERS] or found


def terms(text: str) -> list[str]:
    return list(map(term, telling(words(text))))


def without_qualifier(name: str) -> str:
    """A name less its branch or remark: what stands in brackets, or after @, a dash, a colon or a comma."""
    return name if _QUALIFYING.isdisjoint(name) else _QUALIFIER.sub("", name)


def initials(found: list[str]) -> set[str]:
    """What a name is shortened to, with and without its fillers: "MoMA" and "KIAD"."""
    if len(found) < FEWEST_INITIALS:
        return set()
    both = {"".join([word[0] for word in some]) for some in (found, telling(found))}
    return {letters for letters in both if FEWEST_INITIALS <= len(letters) <= MOST_INITIALS and letters.isalpha()}
