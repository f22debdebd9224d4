"""Read a table from an Excel workbook."""

import io
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, time

from tacitly.corpora.userfiles.sheets import (
    HEADER_SEARCH_LINES,
    Line,
    NoHeaderError,
    Sheet,
    is_header,
    make_sheet,
)
from tacitly.corpora.userfiles.zipped import is_zip, read_zip
from tacitly.errors import TacitlyError
from tacitly.text.decoding import Source

_MOST_ROWS, _MOST_CELLS = 2**20, 20_000_000

Grids = dict[str, list[Line]]
"""The rows that hold anything, by the title of their sheet."""


def is_workbook(source: Source) -> bool:
    """Whether a file is an xlsx workbook, whatever its name."""
    if not is_zip(source) or source.suffix == ".xlsb":
        return False
    return source.suffix in (".xlsx", ".xlsm") or b"xl/" in source.first_bytes


def read_workbook(source: Source, required: Collection[str]) -> Sheet:
    """Read the first sheet whose header row names the ``required`` columns, visible ones first."""
    grids, notes = _read_grids(source)
    headers = {
        title: start
        for title, lines in grids.items()
        if (start := _find_header(lines, required)) is not None
    }
    if not headers:
        first = next((lines[0] for lines in grids.values() if lines), None)
        if first is None:
            return Sheet()
        raise NoHeaderError(source.name, required, ", ".join(filter(None, first.cells)))
    (title, start), *others = headers.items()
    name = f"{source.name}[{title}]" if len(grids) > 1 else source.name
    header, *body = grids[title][start:]
    sheet = make_sheet(name, start, header, body)
    sheet.notes += notes
    for other, _ in others:
        sheet.notes.append(
            f"{source.name}: read the sheet {title!r} and left out {other!r}. "
            "To read that one, save it as a file of its own."
        )
    return sheet


def _find_header(lines: list[Line], required: Collection[str]) -> int | None:
    searched = enumerate(lines[:HEADER_SEARCH_LINES])
    return next((start for start, line in searched if is_header(line.cells, required)), None)


def _read_grids(source: Source) -> tuple[Grids, list[str]]:
    """The sheets with their formulas' results, and a note if there are no results to read."""
    data = read_zip(source)
    typed = _load(source.name, data, results=False)
    formulas = {place for place, cell in _cells(typed) if cell.startswith("=")}
    if not formulas:
        return typed, []
    grids = _load(source.name, data, results=True)
    if any(cell and place in formulas for place, cell in _cells(grids)):
        return grids, []
    return grids, [
        f"{source.name}: {len(formulas)} formula(s) have no saved result and were read as empty. "
        "Open the file in a spreadsheet program and save it."
    ]


def _cells(grids: Grids) -> Iterator[tuple[tuple[str, int, int], str]]:
    for title, lines in grids.items():
        for number, cells in lines:
            yield from (((title, number, column), cell) for column, cell in enumerate(cells))


def _load(name: str, data: io.BytesIO, *, results: bool) -> Grids:
    import openpyxl  # Slow to import, and few files need it.

    grids = {}
    try:
        # The warnings are about styles and extensions, which hold no cells.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(data, read_only=True, data_only=results)
            for page in sorted(book.worksheets, key=lambda page: page.sheet_state != "visible"):
                page.reset_dimensions()  # Some programs record too small a range.
                rows = _within_bounds(page.iter_rows(values_only=True))
                lines = (Line(number, [_spell(value) for value in row]) for number, row in rows)
                grids[page.title] = [line for line in lines if not line.is_empty]
    except Exception as error:  # A damaged file fails anywhere in zipfile, XML or openpyxl.
        raise TacitlyError(
            f"{name}: cannot read this workbook ({error}). Save it again, as .xlsx or CSV."
        ) from error
    return grids


def _within_bounds(rows: Iterable[Sequence[object]]) -> Iterator[tuple[int, Sequence[object]]]:
    """The gap before a far-off cell takes no room in the file, but time to read."""
    cells = 0
    for number, row in enumerate(rows, 1):
        if (cells := cells + len(row)) > _MOST_CELLS or number > _MOST_ROWS:
            raise ValueError(f"the limit is {_MOST_ROWS:,} rows and {_MOST_CELLS:,} cells")
        yield number, row


def _spell(value: object) -> str:
    """A cell as a spreadsheet would write it to CSV."""
    from openpyxl.utils.escape import unescape
    from openpyxl.worksheet.formula import ArrayFormula

    match value:
        case None:
            return ""
        case str():
            return str(unescape(value))
        case ArrayFormula():
            return str(value.text)
        case bool():
            return str(value).upper()
        case float() if value.is_integer():
            return str(int(value))
        case datetime() if value.time() == time():
            return str(value.date())
    return str(value)
