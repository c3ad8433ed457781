"""A template is a question with `<POI>` standing for its place."""

import re

POI = "<POI>"

YES_NO_OPENERS = frozenset(
    "is are was were has have had does do did can could will would should am may must "
    "isn't aren't wasn't hasn't haven't doesn't don't didn't can't won't".split()
)
WH_OPENERS = frozenset("how what which where when who why how's what's where's when's who's whose".split())
OPENERS = YES_NO_OPENERS | WH_OPENERS

_CONTRACTED = re.compile(r"\b(how|what|where|when|who)'?s\b")
_AT_PLACE = re.compile(rf"\b(?:at|in|on) (?:the )?{POI}(?! (?:stop|station|branch|outlet|line|route)\b)")
_NEAR_PLACE = re.compile(rf"\b(near|around|from|outside|along|through) (?:the )?{POI}")
# In "is the <POI> pool open" the name qualifies a noun; in "is the <POI> open" too little follows for that.
_PLACE_AS_QUALIFIER = re.compile(rf"\bthe {POI}(?= (?!still|too|very)\w+ (?!right now|now|to(?:day|night)|yet)\w)")
_BARE_PLACE = re.compile(rf"(?:\bthe )?{POI}")
_BEFORE_A_NAME = (" at ", " in ", "is ", "does ", "has ")
_NAME_GOES_ON = re.compile(r" [A-Z\d]")
_TELLING = frozenset("north south east west upper lower old new long open free full hot cold big little main".split())


def fill(template: str, place_name: str | None) -> str:
    """Word a template for a place, or for wherever the asker is.

    >>> fill("Is the lift at <POI> working?", None), fill("Is <POI> open?", None)
    ('Is the lift here working?', 'Is this place open?')
    """
    if place_name is not None:
        has_article = place_name.lower().startswith("the ")
        return template.replace(f"the {POI}" if has_article and f" the {POI}" in template else POI, place_name, 1)
    worded = _NEAR_PLACE.sub(r"\1 here", _AT_PLACE.sub("here", template))
    return _BARE_PLACE.sub("this place", _PLACE_AS_QUALIFIER.sub("the local", worded))


def without_place(question: str, place_name: str | None) -> str:
    """Lower-case a question, with `@` for the name of its place, whose words say nothing of what is asked."""
    text = question.replace("’", "'")
    if POI in text or not (place_name and place_name.strip()):
        return text.replace(POI, " @ ").lower()
    name = place_name.replace("’", "'").removeprefix("The ").split() or [place_name]
    for searched, wanted in ((text, " ".join(name)), (text.lower(), " ".join(name).lower())):
        if (found := _find_words(searched, wanted)) >= 0:
            return f"{searched[:found]} @ {searched[found + len(wanted) :]}".lower()
    # People shorten names: "Maxwell" for "Maxwell Food Centre". But "the North gate" is not North Bridge Road.
    for length in range(len(name) - 1, 0, -1):
        start = " ".join(name[:length])
        if start[0].isupper() and start.lower() not in _TELLING and (found := _find_words(text, start)) > 0:
            before, after = text[:found], text[found + len(start) :]
            if before.lower().endswith(_BEFORE_A_NAME) and not _NAME_GOES_ON.match(after):
                return f"{before} @ {after}".lower()
    return text.lower()


def uncontracted(text: str) -> str:
    return _CONTRACTED.sub(r"\1 is", text)


def _find_words(text: str, words: str) -> int:
    """Where `words` last stands in `text` as whole words, or -1."""
    end = len(text)
    while (start := text.rfind(words, 0, end)) >= 0:
        after = start + len(words)
        if not (text[start - 1 : start].isalnum() or text[after : after + 1].isalnum()):
            return start
        end = after - 1
    return -1
