"""CSV and spreadsheets: cells in lines, with the headings somewhere near the top."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from pathlib import Path

from closeup.domain import Invalid
from closeup.places.readers.findings import Finding, Layout, NoPositions, Remark, Skipped, need
from closeup.places.readers.headings import name_a_position, plain, roles_of
from closeup.places.readers.rows import Row, read_rows
from closeup.places.readers.values import text_of

Line = tuple[int, Sequence[object]]

HEADINGS_WITHIN = 50  # lines from the top
LONGEST_CELL = 1 << 24  # characters: room for the outline of a park as WKT
DELIMITERS = ",;\t|"
WIDEST, LONGEST_HEADING = 1000, 100  # columns and characters that are examined for headings
POSITIONED = 100  # outweighs any number of other roles


def read_csv(path: Path, layout: Layout) -> Iterator[Finding]:
    csv.field_size_limit(LONGEST_CELL)
    with path.open(encoding="utf-8-sig", newline="") as file:
        top = list(islice(filter(str.strip, file), HEADINGS_WITHIN))

        def fit(delimiter: str) -> tuple[int, int]:
            with suppress(csv.Error):
                return max((_fit(cells, layout) for cells in csv.reader(top, delimiter=delimiter)), default=(0, 0))
            return 0, 0

        file.seek(0)
        yield from read_table(csv_lines(file, max(DELIMITERS, key=fit)), layout, "line")


def csv_lines(file: Iterable[str], delimiter: str) -> Iterator[Line]:
    # Spaces after a closing quote, in columns that were lined up by hand.
    padding = re.compile(f'(?<=[^"{delimiter}]") +(?=[{delimiter}\\r\\n]|$)')
    lines = (padding.sub("", line) if '" ' in line else line for line in file)
    # Strict, because a quote left open would otherwise swallow the lines after it without a word.
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise Invalid(f"line {start} has a stray or unclosed quote ({error}); close it, or write it twice.") from None


def read_workbook(path: Path, layout: Layout) -> Iterator[Finding]:
    """Every sheet that has places."""
    need("python_calamine", "Reading a spreadsheet")
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    left_out: dict[str, NoPositions] = {}
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    except CalamineError as error:
        raise Invalid(f"it cannot be read as a spreadsheet ({error}); save it again as .xlsx or CSV.") from None
    sheets = {name: sheet for name, sheet in sheets.items() if sheet.height > 1}
    for name, sheet in sheets.items():
        try:
            yield from read_table(enumerate(sheet.iter_rows(), 1), layout, f"{name} row" if len(sheets) > 1 else "row")
        except NoPositions as fault:
            left_out[name] = fault
        except Invalid as fault:
            raise Invalid(f"in the sheet {name!r}, {fault}") from None
    if sheets and len(left_out) == len(sheets):
        raise left_out[max(sheets, key=lambda name: sheets[name].height)]
    yield from (Remark(f"The sheet {name!r} has no positions, and was left out.") for name in left_out)


def _fit(cells: Sequence[object], layout: Layout) -> tuple[int, int]:
    """How much a line looks like the headings: by the roles that it names, then by its width."""
    texts = [text for text in map(text_of, cells[:WIDEST]) if 0 < len(text) <= LONGEST_HEADING]
    roles = {role for text in texts for role in roles_of(text)}
    given = set(map(plain, texts)) & {plain(column) for column in (layout.lat_column, layout.lon_column) if column}
    positioned = len(texts) > 1 and (given or name_a_position(texts))
    return POSITIONED * bool(positioned) + (len(roles) if len(texts) > 1 else 0), len(texts)


def read_table(lines: Iterable[Line], layout: Layout, unit: str) -> Iterator[Finding]:
    filled = (line for line in lines if any(map(text_of, filter(None, line[1]))))
    if not (top := list(islice(filled, HEADINGS_WITHIN))):
        return
    tiers = [_under(above, cells) for (_, above), (_, cells) in pairwise([(0, ()), *top])]
    at = max(range(len(top)), key=lambda at: _fit(tiers[at], layout))
    own, first, overlong = top[at][1], _distinct(tiers[at]), []

    def rows() -> Iterator[Row]:
        headings, repeated = first, set(own)
        for number, cells in chain(top[at + 1 :], filled):
            if len(cells) > len(headings) and any(map(text_of, cells[len(headings) :])):
                overlong.append(number)  # a comma outside quotes has shifted its cells, so none can be trusted
            elif cells[0] not in repeated or set(cells) != repeated:
                yield number, dict(zip(headings, cells, strict=False))
            else:  # a second table pasted below, whose columns may be in another order
                headings = first if cells == own else _distinct(map(text_of, cells))

    yield from read_rows(rows(), layout, unit)
    yield from (Skipped("more cells than headings", f"{unit} {number}") for number in overlong)


def _under(above: Sequence[object], cells: Sequence[object]) -> list[str]:
    """A line as headings. Of two tiers, "Name" spans both, while "Position" stands above "Lat" and "Lon"."""
    upper = list(map(text_of, above))
    is_tier = len(upper) == len(cells) and sum(map(bool, upper)) > 1
    return [text_of(cell) or (upper[at] if is_tier else "") for at, cell in enumerate(cells)]


def _distinct(headings: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for number, heading in enumerate(headings, 1):
        seen[heading] += 1
        distinct.append(heading if heading and seen[heading] == 1 else f"{heading or 'column'} {number}")
    return distinct
