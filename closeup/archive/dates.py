"""A column of dates, read all in one way: 03/04/2025 is known for March or April only by the dates around it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from closeup.domain import DAY, Invalid

YEARS = range(1970, 2200)
SPREADSHEET_EPOCH = 25_569  # the number that a spreadsheet has for 1970-01-01
_CLEAR = ("%Y/%m/%d", "%Y/%m/%d %H:%M", "%Y/%m/%d %H:%M:%S", "%d/%b/%Y", "%d/%B/%Y", "%b/%d/%Y", "%B/%d/%Y", "%d/%b/%y")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DAY_FIRST = tuple(f"%d/%m/{year}{clock}" for year in ("%Y", "%y") for clock in _CLOCKS)
_MONTH_FIRST = tuple(pattern.replace("%d/%m", "%m/%d") for pattern in _DAY_FIRST)
_DATE = re.compile(r"(\w+)[-./, ]+(\w+)[-./, ]+(\w+)")


def read_dates(cells: Sequence[tuple[int, str]], pattern: str | None) -> list[float]:
    """Seconds since the epoch for each line's text. Without a zone, a time is UTC."""
    ways = [(pattern,)] if pattern else [_DAY_FIRST + _CLEAR, _MONTH_FIRST + _CLEAR]
    readings = [[_read(text, way, as_typed=bool(pattern)) for _, text in cells] for way in ways]
    whole = [[at for at in times if at is not None] for times in readings if None not in times]
    if not whole:
        line, text = cells[max(times.index(None) for times in readings)]
        raise Invalid(f"line {line} has the date {text!r}; write it as 2025-04-03, or give a --date-format for all.")
    for (line, text), one, other in zip(cells, whole[0], whole[-1], strict=True):
        if one != other:
            raise Invalid(
                f"the date {text!r} on line {line} could have its day or its month first; "
                "say which with --date-format, such as %d/%m/%Y."
            )
    return whole[0]


def _read(text: str, patterns: Sequence[str], *, as_typed: bool) -> float | None:
    if not as_typed and re.fullmatch(r"[0-9]{9,10}(\.[0-9]+)?|[0-9]{13}", text):
        return float(text) / (1000 if text.isdigit() and len(text) == 13 else 1)
    if not as_typed and re.fullmatch(r"[3-6][0-9]{4}(\.[0-9]+)?", text):
        return (float(text) - SPREADSHEET_EPOCH) * DAY
    for pattern in (*patterns, None) if as_typed else (None, *patterns):
        with suppress(ValueError, re.error):
            spelt = text if as_typed else _DATE.sub(r"\1/\2/\3", text, count=1)
            found = datetime.strptime(spelt, pattern) if pattern else datetime.fromisoformat(text)  # noqa: DTZ007
            if found.year in YEARS:
                return found.replace(tzinfo=found.tzinfo or UTC).timestamp()
    return None
