"""An existing FAQ or forum, read from CSV, JSON Lines or a JSON array."""

import csv
import html
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from closeup.archive.dates import read_dates
from closeup.archive.stored import Stored
from closeup.archive.texts import tidy
from closeup.domain import Invalid, Problem, one_line
from closeup.places.readers.headings import plain
from closeup.places.readers.tables import DELIMITERS, HEADINGS_WITHIN, LONGEST_CELL, csv_lines
from closeup.places.readers.unpacking import as_text, head_of, unpacked
from closeup.places.readers.values import NOTHING

# Within a role, an earlier heading is preferred to a later one.
ROLES = {
    "question": "question questions subject title q questiontext questiontitle faq prompt frage pregunta topic text",
    "body": "body details description questionbody text",
    "answer": "answer answers a answertext acceptedanswer bestanswer reply replies response comments antwort respuesta",
    "id": "id questionid threadid topicid",
    "url": "url link permalink",
    "date": "date updatedat updated lastupdated answeredat createdat created posted timestamp time",
    "place_id": "placeid",
    "place_name": "placename place venue",
}
LONGEST = {"question": 2000, "body": 50_000, "answer": 50_000, "id": 200, "url": 2000}  # characters
LONGEST_OTHER = 300
SPREADSHEETS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

# A forum's export wraps each post in a block. Any other text that has tags in it is about them, and keeps them.
_MARKUP = re.compile(r"<(?:p|div|ul|ol)\b.*</(?:p|div|ul|ol|pre|blockquote)>", re.IGNORECASE | re.DOTALL)
_BREAK = re.compile(r"<(?:br|/p|/li|/div|/h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)

Record = tuple[int, Mapping[str, Any]]


class Layout(Struct, frozen=True):
    """What a person says about a file that does not say it itself."""

    question_column: str | None = None
    answer_column: str | None = None
    date_format: str | None = None
    encoding: str | None = None


class Contents(Struct):
    questions: list[Stored]
    remarks: list[str]


def read(path: Path, layout: Layout) -> Contents:
    """The whole file, so that a fault on its last line is found before anything is stored."""
    try:
        with unpacked(path) as file:
            if head_of(file).startswith(SPREADSHEETS):
                raise Invalid("it is a spreadsheet; save it as CSV first.")
            with as_text(file, layout.encoding) as (text, remark):
                contents = _gather(_records(text, layout), layout)
        if remark:
            contents.remarks.append(remark)
        return contents
    except Problem as problem:
        raise type(problem)(f"{path.name}: {problem}") from None


def _gather(records: Iterator[Record], layout: Layout) -> Contents:
    """Rows with one id, or with one question and no id, are one thread: forums export a row for each answer."""
    threads: dict[str, Stored] = {}
    dates: list[tuple[Stored, int, str]] = []
    blank, links, unread = [], 0, dict[str, None]()
    for line, record in records:
        columns = _columns(record, layout)
        unread |= dict.fromkeys(name for name in record if name and name not in columns.values())
        said = {role: _texts(record[name], role, line) for role, name in columns.items()}
        cells = {role: "\n".join(said.get(role, ())) for role in ROLES}
        title, id = one_line(cells["question"]), re.sub(r"^([0-9]+)\.0$", r"\1", one_line(cells["id"]))
        if not title and id not in threads:
            blank.append(line)
            continue
        url = cells["url"] if re.fullmatch(r"https?://\S+", cells["url"], re.IGNORECASE) else None
        links += bool(cells["url"] and not url)
        place = one_line(cells["place_id"]) or None, one_line(cells["place_name"]) or None
        id = id or blake2b(repr((title, cells["body"], place)).encode(), digest_size=10).hexdigest()
        thread = threads.setdefault(id, Stored(id, title, cells["body"], [], url, *place))
        if title and title != thread.title:
            raise Invalid(f"line {line} gives the id {id!r} to a second question; make the ids differ, or drop them.")
        thread.answers += said.get("answer", ())
        if cells["date"]:
            dates.append((thread, line, one_line(cells["date"])))
    if not threads:
        raise Invalid("it holds no questions; head their column `question`, or name it with --question-column.")
    times = read_dates([(line, text) for _, line, text in dates], layout.date_format)
    for (thread, _, _), at in zip(dates, times, strict=True):
        thread.at = max(at, thread.at or at)
    for thread in threads.values():
        thread.answers = list(dict.fromkeys(thread.answers))
    remarks = [
        blank and f"Rows without a question were left out: {len(blank):,}, the first on line {blank[0]}.",
        links and f"Links that do not start with http:// or https:// were left out: {links:,}.",
        unread and one_line(f"Columns not read: {', '.join(islice(unread, 12))}."),
    ]
    return Contents(list(threads.values()), [str(remark) for remark in remarks if remark])


def _columns(headings: Mapping[str, Any], layout: Layout) -> dict[str, str]:
    """The heading of each role that has one."""
    free = {plain(heading) or heading: heading for heading in reversed(list(headings))}
    given = {"question": layout.question_column, "answer": layout.answer_column}
    found = {role: free.pop(plain(name) or name, None) for role, name in given.items() if name}
    for role, names in ROLES.items():
        if role not in found:
            found[role] = next((free.pop(name) for name in names.split() if name in free), None)
    return {role: heading for role, heading in found.items() if heading is not None}


def _texts(value: object, role: str, line: int) -> list[str]:
    """A cell's text; or that of each item of a list, whose items may be objects such as {"text": …}."""
    texts = []
    for item in value if isinstance(value, list) else [value]:
        said = next(filter(None, map(item.get, ("text", "body", "answer"))), None) if isinstance(item, dict) else item
        if isinstance(said, list | dict):
            raise Invalid(f'line {line} has a nested {role}; give text, or a list of texts or of {{"text": …}}.')
        text = "" if said is None else str(said).strip()
        if len(text) > (longest := LONGEST.get(role, LONGEST_OTHER)):
            raise Invalid(f"the {role} on line {line} is over the limit of {longest:,} characters; shorten it.")
        if _MARKUP.fullmatch(text):
            text = html.unescape(_TAG.sub("", _BREAK.sub("\n", text)))
        # "None" can be a real answer, but not a real date or link.
        if (text := tidy(text)) and (role in ("question", "answer") or text not in NOTHING):
            texts.append(text)
    return texts


def _records(path: Path, layout: Layout) -> Iterator[Record]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        top = list(islice(filter(str.strip, file), HEADINGS_WITHIN))
        file.seek(0)
        if re.match(r"\s*\[\s*[{\]]", "".join(top[:2])):
            yield from enumerate(_decode(file.read(), list[dict[str, Any]], "it"), 1)
        elif any(re.match(r'\s*\{\s*"', line) for line in top[:2]):
            filled = ((number, line) for number, line in enumerate(file, 1) if line.strip())
            yield from ((number, _decode(line, dict[str, Any], f"line {number}")) for number, line in filled)
        elif top:
            delimiter, headings = _headings(top, layout)
            yield from _table(csv_lines(file, delimiter), headings)


def _decode(text: str, kind: Any, where: str) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Invalid(f"{where} cannot be read as JSON ({error}); write one object a line.") from None


def _headings(top: list[str], layout: Layout) -> tuple[str, list[str]]:
    """The delimiter and the line that name the most roles, so that a title above the headings is passed over."""
    csv.field_size_limit(LONGEST_CELL)
    best, most = None, 0
    for line in top:
        for delimiter in DELIMITERS:
            with suppress(Invalid):
                cells = [str(cell).strip() for _, cells in csv_lines([line], delimiter) for cell in cells]
                columns = _columns(dict.fromkeys(cells), layout)
                if "question" in columns and (fit := len(columns) + (len(cells) > 1)) > most:
                    best, most = (delimiter, cells), fit
    if best is None:
        wanted = layout.question_column or "question"
        raise Invalid(f"no column is headed {wanted!r}; add a line of headings, or name one with --question-column.")
    if layout.answer_column and "answer" not in _columns(dict.fromkeys(best[1]), layout):
        raise Invalid(f"no column is headed {layout.answer_column!r}; check --answer-column.")
    return best


def _table(lines: Iterator[tuple[int, Any]], headings: list[str]) -> Iterator[Record]:
    has_begun = False
    for number, cells in lines:
        if (stripped := [cell.strip() for cell in cells]) == headings:
            has_begun = True
        elif has_begun and any(stripped):
            if any(stripped[len(headings) :]):
                raise Invalid(f"line {number} has more cells than there are headings; put its texts in double quotes.")
            record: dict[str, list[str]] = {}
            for heading, cell in zip(headings, stripped, strict=False):
                record.setdefault(heading, []).append(cell)  # several columns may be headed Answer
            yield number, record
