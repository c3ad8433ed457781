"""Labelled queries, and the marks that a reading earns against them."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from closeup.domain import Invalid
from closeup.understanding.forms import answer_form
from closeup.understanding.reading import Reading
from closeup.understanding.templates import OPENERS, POI

Row = TypeVar("Row")

# Far more than a query or a review takes, and little enough that a file with no line breaks is refused at once.
MOST_LINE_CHARACTERS = 1_000_000
# Dice's overlap of two names' words: it forgives one word of a long name, and none of a short one.
SAME_NAME = 0.8
MARKS = ("place", "faithful", "well formed", "right kind")


class Case(msgspec.Struct):
    query: str
    live: bool | None = None
    place: str | None = None
    kind: Literal["yes_no", "amount", "open", "any"] | None = None
    question: str | None = None
    must: list[list[str]] | None = None
    """Groups of word stems: one of each group has to begin a word of the question."""


def read_lines(path: Path, row_type: type[Row]) -> Iterator[Row]:
    """Read JSON Lines, plain or gzipped."""
    decoder, number = msgspec.json.Decoder(row_type), 0
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MOST_LINE_CHARACTERS), ""), 1):
                if len(line) == MOST_LINE_CHARACTERS:
                    raise Invalid(f"{path}, line {number}, passes {MOST_LINE_CHARACTERS:,} characters; shorten it.")
                if line.strip():
                    yield decoder.decode(line)
    except UnicodeDecodeError:
        raise Invalid(
            f"{path} is not UTF-8 text; save it as UTF-8, and end its name in .gz if it is gzipped."
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Invalid(f"{path} is not a whole gzip file; fetch it again, or take .gz off its name.") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Invalid(f"{path}, line {number}: {error}; write one JSON object a line, in UTF-8.") from None


def read_cases(path: Path) -> list[Case]:
    if not (cases := list(read_lines(path, Case))):
        raise Invalid(f'{path} holds no queries; write one a line, as {{"query": "…"}}.')
    return cases


def missed_marks(case: Case, reading: Reading) -> list[str]:
    """What the reading of a live query got wrong. A label that the case lacks counts as met."""
    if reading.template is None:
        return list(MARKS)
    template, said = reading.template, _words(reading.template)
    yes_no = answer_form(template).kind == "yes_no"
    wording = template.replace(POI, " ").lower()
    met = (
        _same_name(reading.place_text or "", case.place or ""),
        all(any(re.search(rf"\b{re.escape(stem)}", wording) for stem in group) for group in case.must or []),
        said[0] in OPENERS and template.endswith("?") and all(first != second for first, second in pairwise(said)),
        case.kind in (None, "any") or yes_no == (case.kind == "yes_no"),
    )
    return [mark for mark, holds in zip(MARKS, met, strict=True) if not holds]


def scores(cases: Sequence[Case], readings: Sequence[Reading]) -> dict[str, float]:
    """Percentages over the labelled cases; none where there are no labels."""
    pairs = list(zip(cases, readings, strict=True))
    live = [missed_marks(case, reading) for case, reading in pairs if case.live]
    alarms = [reading.live for case, reading in pairs if case.live is False]
    figures = {}
    if live:
        hits = sum(reading.live for case, reading in pairs if case.live)
        figures["live F1"] = 200 * hits / (len(live) + hits + sum(alarms))
        figures |= {mark: 100 * sum(mark not in missed for missed in live) / len(live) for mark in MARKS}
        figures["all right"] = 100 * sum(not missed for missed in live) / len(live)
    if alarms:
        figures["generic taken for live"] = 100 * sum(alarms) / len(alarms)
    return figures


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


def _same_name(found: str, wanted: str) -> bool:
    first, second = (set(_words(name)) - {"the"} for name in (found, wanted))
    return 2 * len(first & second) >= SAME_NAME * (len(first) + len(second))
