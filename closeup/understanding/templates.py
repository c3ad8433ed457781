"""A template is a question with `<POI>` standing for its place."""

import re

POI = "<POI>"

YES_NO_OPENERS = frozenset(
    "is are was were has have had does do did can could will would should am may must "
    "isn't aren't wasn't hasn't haven't doesn't don't didn't can't won't".split()
)
WH_OPENERS = frozenset("how what which where when who why how's what's where's when's who's whose".split())
OPENERS = YES_NO_OPENERS | WH_OPENERS

_AT_PLACE = re.compile(rf"\b(?:at|in|on) (?:the )?{POI}(?! (?:stop|station|branch|outlet|line|route)\b)")
_NEAR_PLACE = re.compile(rf"\b(near|around|from|outside|along|through) (?:the )?{POI}")
_BARE_PLACE = re.compile(rf"(?:\bthe )?{POI}")


def fill(template: str, place_name: str | None) -> str:
    """Word a template for a place, or for wherever the asker is.

    >>> fill("Is the lift at <POI> working?", None), fill("Is <POI> open?", None)
    ('Is the lift here working?', 'Is this place open?')
    """
    if place_name is not None:
        has_article = place_name.lower().startswith("the ")
        return template.replace(f"the {POI}" if has_article and f" the {POI}" in template else POI, place_name, 1)
    worded = _NEAR_PLACE.sub(r"\1 here", _AT_PLACE.sub("here", template))
    return worded.replace(f"the {POI} ", "the local ") if f" the {POI} " in worded else _BARE_PLACE.sub("this place", worded)


def without_place(question: str, place_name: str | None) -> str:
    """Lower-case a question and leave out the name of its place, whose words say nothing of what is asked.

    People shorten names ("Maxwell" for "Maxwell Food Centre"), so a start of the name goes too where its capital
    shows that it is meant as a name.
    """
    text = question.replace("’", "'")
    if POI in text or not place_name:
        return text.replace(POI, " @ ").lower()
    name = place_name.replace("’", "'").removeprefix("The ").split()
    lowered = text.lower()
    for length in range(len(name), 0, -1):
        start = " ".join(name[:length])
        whole = length == len(name)
        found = _find_words(text, start) if whole or start[0].isupper() else -1
        if found > 0 or (whole and found == 0):
            return f"{text[:found]} @ {text[found + len(start) :]}".lower()
        if whole and (found := _find_words(lowered, start.lower())) >= 0:
            return f"{lowered[:found]} @ {lowered[found + len(start.lower()) :]}"
    return lowered


def _find_words(text: str, words: str) -> int:
    """Where `words` last stands in `text` as whole words, or -1."""
    end = len(text)
    while (start := text.rfind(words, 0, end)) >= 0:
        after = start + len(words)
        if not (text[start - 1 : start].isalnum() or text[after : after + 1].isalnum()):
            return start
        end = after - 1
    return -1
