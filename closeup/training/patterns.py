"""The files in which examples are written. docs/training.md describes the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from closeup.domain import Invalid
from closeup.understanding.evaluation import read_cases
from closeup.understanding.templates import POI

EXAMPLES = Path(__file__).with_name("examples")
KINDS = tuple(
    "eatery bar shop mall station road airport carpark park beach mountain sport venue attraction campus clinic "
    "office hotel worship area fuel".split()
)

_HEADER = re.compile(r"\[([^:\]]+):([^\]]*)\]")
_LIST = re.compile(r"\$([a-z_]\w*)\s*=(?!>)(.*)")
_REFERENCE = re.compile(r"\$([a-z_]\w*)")
_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True, slots=True)
class Pattern:
    """A query with `@` for its place, and the question that it means.

    A generic query or a name has no question. A question may come without a query, which training then derives.
    """

    query: str
    question: str | None = None
    subject: str = ""
    kinds: tuple[str, ...] = KINDS
    lists: dict[str, list[str]] | None = None
    place: str | None = None
    """The name that the example came with, if any."""

    def draw(self, chance: Random) -> tuple[str, str | None]:
        """One query and question, with a choice made for each alternative and list."""
        if (lists := self.lists) is None:
            return self.query, self.question
        query = _ALTERNATIVES.sub(lambda found: chance.choice(found[1].split("|")), self.query)
        if self.question is None:
            return " ".join(_REFERENCE.sub(lambda found: chance.choice(lists[found[1]]), query).split()), None
        values = {name: chance.choice(lists[name]) for name in _REFERENCE.findall(f"{query} {self.question}")}
        query, question = (_REFERENCE.sub(lambda found: values[found[1]], text) for text in (query, self.question))
        return " ".join(query.split()), question

    def spelt_out(self) -> str:
        """Every word that a draw can hold."""
        text = f"{self.query} {self.question or ''}"
        listed = [value for name in set(_REFERENCE.findall(text)) for value in (self.lists or {}).get(name, ())]
        return re.sub(r"[{|}?]", " ", " ".join([_REFERENCE.sub("", text), *sorted(listed)]))


def read_patterns(path: Path) -> list[Pattern]:
    """Read a file of patterns (`.txt`), or of labelled queries as `closeup eval queries` takes them."""
    if path.suffix.lower() != ".txt":
        return list(_labelled(path))
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text; save it as UTF-8.") from None
    patterns: list[Pattern] = []
    subject, kinds, lists = "", KINDS, dict[str, list[str]]()
    for number, line in enumerate((" ".join(line.split()) for line in lines), 1):
        try:
            if header := _HEADER.fullmatch(line):
                subject, kinds = header[1].strip(), _kinds(header[2])
            elif definition := _LIST.fullmatch(line):
                lists = lists | {definition[1]: _values(definition[2])}
            elif line and not line.startswith("#"):
                query, arrow, question = map(str.strip, line.partition("=>"))
                patterns.append(_checked(Pattern(query, question if arrow else None, subject, kinds, lists)))
        except ValueError as fault:
            raise Invalid(f"{path}, line {number}: {fault}.") from None
    if not patterns:
        raise Invalid(f"{path} holds no examples; write one a line, as `query => question`.")
    return patterns


def shipped(folder: str) -> list[Pattern]:
    return [pattern for path in sorted((EXAMPLES / folder).glob("*.txt")) for pattern in read_patterns(path)]


def _values(text: str) -> list[str]:
    if not (values := [value.strip() for value in text.split(",") if value.strip()]):
        raise ValueError("a list needs at least one value")
    if any(mark in text for mark in "{}"):
        raise ValueError("a list holds plain values, without braces")
    return values


def _kinds(text: str) -> tuple[str, ...]:
    kinds = tuple(_values(text.lower()))
    if unknown := set(kinds) - set(KINDS):
        raise ValueError(f"{min(unknown)!r} is no kind of place; use {', '.join(KINDS)}")
    return kinds


def _checked(pattern: Pattern) -> Pattern:
    query, question = pattern.query, pattern.question
    if re.search(r"[\x00-\x1f]", f"{query}{question}"):
        raise ValueError("it holds control characters; save the file as UTF-8 text")
    if undefined := set(_REFERENCE.findall(f"{query} {question}")) - set(pattern.lists or ()):
        raise ValueError(f"define ${min(undefined)} above it, as `${min(undefined)} = one, two`")
    if {"{", "}"} & set(_ALTERNATIVES.sub("", query) + (question or "")):
        raise ValueError("braces go in pairs, in the query only, and not inside each other")
    if question is not None and (question.count("@") != 1 or (query and not _places_once(query))):
        raise ValueError("write @ for the place, once on each side of =>")
    if question is None and _ALTERNATIVES.sub("", query).count("@") > 1:
        raise ValueError("put => between the query and its question")
    return pattern


def _places_once(query: str) -> bool:
    """Whether the query has one `@`, whichever alternatives are chosen."""
    counts = [{choice.count("@") for choice in group.split("|")} for group in _ALTERNATIVES.findall(query)]
    outside = _ALTERNATIVES.sub("", query).count("@")
    return outside + sum(map(min, counts)) == outside + sum(map(max, counts)) == 1


def _labelled(path: Path) -> Iterator[Pattern]:
    for case in read_cases(path):
        if case.live is None or (case.live and (case.question or "").count(POI) != 1):
            raise Invalid(
                f"{path}: to learn from {case.query!r}, give `live` and, if true, a `question` with one {POI}."
            )
        if case.place and case.place not in case.query:
            raise Invalid(f"{path}: the `place` of {case.query!r} must be a stretch of that query, as typed.")
        question = case.question.replace("@", "at").replace(POI, "@") if case.live and case.question else None
        parts = case.query.split(case.place, 1) if case.place else [case.query, ""] if question else [case.query]
        query = " ".join(" @ ".join(part.replace("@", " at ") for part in parts).split())
        yield Pattern(query, question, place=case.place)
