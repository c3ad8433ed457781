"""Text and numbers as people write them in cells."""

import math
import re

from closeup.domain import one_line

MOST_CHARACTERS = 300  # of a name, a category or an address
NOTHING = frozenset({"null", "NULL", "NIL", "None", "NaN", "nan", "N/A", "n/a", "NA", "#N/A", "-", "\\N"})

_NUMBER = r"\d+(?:[.,]\d+)?"
_SEXAGESIMAL = re.compile(
    rf"([NSEW+-]?)\s*({_NUMBER})\s*[°º:d]?\s*(?:(?<![\d.,])({_NUMBER})\s*['′’:]?\s*"
    rf"(?:(?<![\d.,])({_NUMBER})\s*(?:[\"″”]|''|′′)?)?)?\s*(?:([NSEW])(?:orth|outh|ast|est)?)?",
    re.IGNORECASE,
)
_GROUPED = re.compile(r"[+-]?\d{1,3}([ ,.'’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_PARTINGS = r"\s*[;/|]\s*", r",\s+", r"\s+(?=[EW]\s*\d[^NS]*$)", r"(?<=.[NSEW])\s+", ",", r"\s+"
_SMALL_WHOLES = re.compile(r"\d{1,3}[ ,;/|]+\d+")
_NORTH_OR_SOUTH = re.compile("[Nn]|[Ss](?![Tt])")  # but not the s of east and west
_PLAIN_SIGNS = str.maketrans("−–－．，", "---.,")
LONGEST_NUMBER = 40


def text_of(value: object) -> str:
    """A cell as text: the first of a list, a whole number without its decimals, and nothing for a placeholder."""
    if isinstance(value, str):
        # Nearly every cell is plain already, and telling so takes a third of the time of tidying it.
        text = value.strip() if value.isascii() and value.isprintable() and "  " not in value else one_line(value)
        if text in NOTHING:
            return ""
        return text[:-2] if text.endswith(".0") and text[:-2].lstrip("-").isdecimal() else text
    if isinstance(value, list):
        return next(filter(None, map(text_of, value)), "")
    return "" if value is None or isinstance(value, bytes | dict) else text_of(str(value))


def degrees(value: object) -> float | None:
    """A latitude or longitude, or None where the value is not one number.

    >>> degrees("48,25"), degrees("1°30'36\\"S"), degrees("W 0.5"), degrees("north")
    (48.25, -1.51, -0.5, None)
    """
    try:
        number = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        if not (parts := _SEXAGESIMAL.fullmatch(_numeral(value))):
            return None
        before, *amounts, after = parts.groups("")
        whole, minutes, seconds = (float(amount.replace(",", ".") or 0) for amount in amounts)
        if max(minutes, seconds) >= 60:
            return None
        return (whole + minutes / 60 + seconds / 3600) * (-1 if set((before + after).upper()) & set("-SW") else 1)
    return number if math.isfinite(number) and not isinstance(value, bool) else None


def lat_and_lon(first: object, second: object) -> tuple[float, float] | None:
    """In this order, unless the second names its hemisphere as north or south."""
    if isinstance(first, str) and isinstance(second, str):
        try:  # nearly every row of a CSV file, in a third of the time
            numbers = float(first), float(second)
            return numbers if math.isfinite(numbers[0] + numbers[1]) else None
        except ValueError:
            if _NORTH_OR_SOUTH.search(second):
                first, second = second, first
    return None if (lat := degrees(first)) is None or (lon := degrees(second)) is None else (lat, lon)


def northing_and_easting(first: object, second: object) -> tuple[float, float] | None:
    return None if (y := projected(first)) is None or (x := projected(second)) is None else (y, x)


def projected(value: object) -> float | None:
    """An easting or another length, whose thousands may be grouped. "30,314" could be two numbers, so is None."""
    numeral = _numeral(value)
    if (grouped := _GROUPED.fullmatch(numeral)) and not re.fullmatch(r"[+-]?\d+\.\d+", numeral):
        return None if re.fullmatch(r"[+-]?\d+,\d+", numeral) else degrees(numeral.replace(grouped[1], ""))
    return degrees(value)


def _numeral(value: object) -> str:
    # A spreadsheet marks a number kept as text with an apostrophe, or writes it as ="1.5".
    text = re.sub(r"""^'|^="(.*)"$""", r"\1", text_of(value)).translate(_PLAIN_SIGNS)
    return text if len(text) <= LONGEST_NUMBER else ""


def halves(text: str) -> list[str]:
    """The two numbers of a position written in one cell, or none. "2/14" is a room.

    >>> halves("4 Mill St (1.28, 103.84)"), halves("48,1; 11,5"), halves("1°N 103°E")
    (['1.28', '103.84'], ['48,1', '11,5'], ['1°N', '103°E'])
    """
    if not text.upper().startswith(("POINT", "SRID")):  # WKT has the longitude first
        text = text.rpartition("(")[2].strip(")[] ")
    if len(text) <= 2 * LONGEST_NUMBER and not _SMALL_WHOLES.fullmatch(text):
        for parting in _PARTINGS:
            if len(parts := re.split(parting, text)) == 2:
                return parts
    return []
