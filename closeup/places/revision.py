"""A source's new records against its old ones: what is added, updated or gone, and which id each place has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b

import msgspec

from closeup.geo import distance_m
from closeup.places.readers.findings import Credit, Finding, Remark, Skipped
from closeup.places.readers.values import MOST_CHARACTERS
from closeup.store.places import Record

# How far a place may move between two editions of a file and still be the same place. Keys alone prove little,
# since many exports number their rows afresh.
BY_KEY_AND_NAME_M, BY_NAME_M, BY_KEY_M = 5000, 150, 30
EXAMPLES = 3  # of where a reason to skip was met

_encode, _decode = msgspec.msgpack.encode, msgspec.msgpack.Decoder(Record).decode


@dataclass
class Report:
    source: str
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    kept: int = 0  # from an earlier import, and no longer in the file
    skipped: Counter[str] = field(default_factory=Counter)
    examples: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    remarks: list[str] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)

    def skip(self, reason: str, where: str) -> None:
        self.skipped[reason] += 1
        if self.skipped[reason] <= EXAMPLES:
            self.examples[reason].append(where)

    def reasons(self) -> list[str]:
        return [
            f"{count:,}: {reason} ({', '.join(self.examples[reason])}{', …' * (count > EXAMPLES)})"
            for reason, count in self.skipped.most_common()
        ]


class Revision:
    def __init__(self, source: str) -> None:
        self.report = Report(source)
        self._old: dict[str, bytes] = {}  # by fingerprint, until a new record claims them; packed, to save memory
        self._old_ids: set[str] = set()

    def recall(self, records: Iterable[Record]) -> None:
        for record in records:
            self._old[self._fingerprint(record)] = _encode(record)
            self._old_ids.add(record.id)

    def apply(self, findings: Iterable[Finding], *, replace: bool) -> Iterator[Record]:
        """The source's records from now on."""
        report, seen, changed = self.report, set(), []
        closed: list[Record] = []
        for record in self._records(findings, closed):
            if (fingerprint := self._fingerprint(record)) in seen:
                report.skip("listed twice", record.name)
                continue
            seen.add(fingerprint)
            if packed := self._old.pop(fingerprint, None):
                yield self._succeed(_decode(packed), record)
            elif self._old_ids:
                changed.append(record)  # matched loosely only once every exact match has been made
            else:
                yield self._add(record, fingerprint)
        left = _Unclaimed(map(_decode, self._old.values()))
        for record in changed:
            old = left.claim(record)
            yield self._succeed(old, record) if old else self._add(record, self._fingerprint(record))
        report.removed = sum(left.claim(record) is not None for record in closed)
        if replace:
            report.removed += len(left.records)
        else:
            report.kept = len(left.records)
            yield from left.records.values()

    def _records(self, findings: Iterable[Finding], closed: list[Record]) -> Iterator[Record]:
        for found in findings:
            if isinstance(found, Record):
                if len(found.name) <= MOST_CHARACTERS:
                    yield _clipped(found)
                else:
                    self.report.skip(f"name longer than {MOST_CHARACTERS} characters", found.name[:30] + "…")
            elif isinstance(found, Skipped):
                self.report.skip(found.reason, found.where)
                if found.record and self._old_ids:
                    closed.append(found.record)
            elif isinstance(found, Credit | Remark):
                notes = self.report.credits if isinstance(found, Credit) else self.report.remarks
                notes += [] if found.text in notes else [found.text]

    def _succeed(self, old: Record, record: Record) -> Record:
        record.id = old.id
        self.report.unchanged += record == old
        self.report.updated += record != old
        return record

    def _add(self, record: Record, fingerprint: str) -> Record:
        record.id = fingerprint
        while record.id in self._old_ids:  # its bearer has since moved away or changed its name
            record.id = _digest(record.id)
        self.report.added += 1
        return record

    def _fingerprint(self, record: Record) -> str:
        where = f"{record.lat:.6f} {record.lon:.6f} {record.building} {record.floor}"
        return _digest(f"{self.report.source}\n{record.origin}\n{record.name}\n{record.category}\n{where}")


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()


def _clipped(record: Record) -> Record:
    texts = record.category, record.address, record.building, record.floor
    if max(map(len, texts)) > MOST_CHARACTERS:
        record.category, record.address, record.building, record.floor = (text[:MOST_CHARACTERS] for text in texts)
    if len(record.other_names) > MOST_CHARACTERS:
        record.other_names = "\n".join(name[:MOST_CHARACTERS] for name in record.other_names.splitlines())
    return record


class _Unclaimed:
    """Old records that no new one equals, filed by name and by key within bands of latitude."""

    BANDS = 500  # to a degree: each is wider than BY_NAME_M, so a chain's branches are not all compared

    def __init__(self, records: Iterable[Record]) -> None:
        self.records = {record.id: record for record in records}
        self._filed: defaultdict[tuple[object, ...], list[Record]] = defaultdict(list)
        for record in self.records.values():
            for heading, _ in self._headings(record, [0]):
                self._filed[heading].append(record)

    def claim(self, record: Record) -> Record | None:
        close = [
            (away_m / most_m, old.id)
            for heading, most_m in self._headings(record, [-1, 0, 1])
            for old in self._filed.get(heading, ())
            if old.id in self.records and (away_m := distance_m(old.lat, old.lon, record.lat, record.lon)) <= most_m
        ]
        return self.records.pop(min(close)[1]) if close else None

    def _headings(self, record: Record, steps: list[int]) -> Iterator[tuple[tuple[object, ...], float]]:
        name = record.name.casefold()
        if record.key:
            yield (record.key, name), BY_KEY_AND_NAME_M
        for band in (int(record.lat * self.BANDS) + step for step in steps):
            yield (band, name, record.building, record.floor), BY_NAME_M
            if record.key:
                yield (band, record.key), BY_KEY_M
