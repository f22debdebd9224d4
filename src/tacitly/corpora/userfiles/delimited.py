"""Read CSV and TSV. The header row shows the delimiter, so nothing is guessed from statistics."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from typing import Any

from tacitly import limits
from tacitly.corpora.userfiles.sheets import (
    HEADER_SEARCH_LINES,
    Line,
    NoHeaderError,
    Sheet,
    fold,
    is_header,
    make_sheet,
)
from tacitly.errors import TacitlyError
from tacitly.text.decoding import Decoded, Source

_DELIMITERS = "\t,;|"  # The tab comes first, so that a table of one column keeps its commas.
_DECLARATION = re.compile(r'"?sep=([^ "\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)
_WELL_QUOTED = re.compile(r' *"(?:[^"]|"")*+" *')
_QUOTED_CELL = re.compile(r'(?<![^\t,;|]) *+"(?:[^"]++|"")*+("?)')
_FENCE = re.compile(r"```\w*\s*")
_CHARACTERS_PER_PART = 2_000_000
_HEADER_LINES = 20  # A header's cells may hold line breaks too.


def read_delimited(source: Source, required: Collection[str]) -> Sheet:
    """Read the table whose header row names the ``required`` columns."""
    return _read(source.name, source.read(), required)[0]


def stream_delimited(source: Source, required: Collection[str]) -> Iterator[Sheet]:
    """The same in parts, so that a table of any length takes little memory."""
    heading, passed, carried = "", 0, ""
    told: set[str] = set()
    for (text, warnings), last in _parts(source):
        shift = passed - len(split_lines(heading))
        part = Decoded(heading + carried + text, warnings)
        try:
            sheet, opening = _read(source.name, part, required, shift)
        except TacitlyError:
            if last or carried:
                raise
            carried = text  # A stray quote may have moved the cut into a cell.
            continue
        heading, passed, carried = opening, passed + len(split_lines(carried + text)), ""
        sheet.notes = [note for note in sheet.notes if note not in told]
        told.update(sheet.notes)
        yield sheet


def _parts(source: Source) -> Iterator[tuple[Decoded, bool]]:
    """Whole lines, cut where all quotes are closed if that comes soon, and whether none follow."""
    lines: list[str] = []
    warnings: list[str] = []
    size, quoted = 0, False
    for text, found in source.lines():
        if size > (limits.LINE if quoted else _CHARACTERS_PER_PART):
            yield Decoded("".join(lines), warnings), False
            lines, warnings, size = [], [], 0
        lines.append(text)
        warnings, size = warnings or found, size + len(text)
        quoted = "" in _QUOTED_CELL.findall('"' * quoted + text)
    yield Decoded("".join(lines), warnings), True


def _read(
    name: str, decoded: Decoded, required: Collection[str], shift: int = 0
) -> tuple[Sheet, str]:
    """The sheet, and its text down to the header. ``shift`` is added to the lines' numbers."""
    text, warnings = decoded
    # DOS ends a file with Ctrl-Z, and chat programs put a table between Markdown fences.
    lines = [
        "\n" if _FENCE.fullmatch(line) and text.startswith("```") else line
        for line in split_lines(text.removesuffix("\x1a"))
    ]
    if not any(line.strip() for line in lines):
        return Sheet(), ""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    delimiters = _DELIMITERS
    if declared := _DECLARATION.match(text):
        lines[0], delimiters = "\n", declared[1] + _DELIMITERS
    found = _find_header(lines, required, delimiters)
    if found is None:
        raise NoHeaderError(name, required, "".join(lines).strip().partition("\n")[0].strip())
    start, delimiter = found
    header, *body = _split_cells(name, lines[start:], start + 1 + shift, delimiter)
    above = sum(bool(line.strip().strip(f'{delimiter}"')) for line in lines[:start])
    notes = _check_widths(name, header, body, required, delimiter)
    notes += _note_swallowed_rows(name, header, body, delimiter)
    sheet = make_sheet(name, above, header, body)
    sheet.notes += notes
    sheet.warnings = warnings
    return sheet, "".join(split_lines(text)[: body[0].number - shift - 1] if body else lines)


def split_lines(text: str) -> list[str]:
    """Unlike ``str.splitlines``, leave form feeds and Unicode separators inside their cells."""
    return io.StringIO(text, newline="").readlines()


def _find_header(
    lines: list[str], required: Collection[str], delimiters: str = _DELIMITERS
) -> tuple[int, str] | None:
    """The index of the line that names the ``required`` columns, and its delimiter."""
    for start in range(min(len(lines), HEADER_SEARCH_LINES)):
        window = lines[start : start + _HEADER_LINES]
        widths = {}
        for delimiter in delimiters:
            cells = next(csv.reader(window, delimiter=delimiter, skipinitialspace=True))
            if is_header(cells, required):
                widths[delimiter] = len(cells)
        if widths:
            return start, max(widths, key=widths.__getitem__)
    return None


def _split_cells(name: str, lines: list[str], first: int, delimiter: str) -> list[Line]:
    if delimiter in "\t|" and (rows := _split_unquoted(lines, first, delimiter)):
        return rows
    spaced = any(cell[:1] == " " for cell in next(csv.reader(lines, delimiter=delimiter)))
    dialect = {"delimiter": delimiter, "skipinitialspace": spaced}
    try:
        return _split_quoted(name, lines, first, dialect)
    except TacitlyError:
        if not any('\\"' in line for line in lines):
            raise
    # R and MySQL write a quote inside a cell as \" and leave other backslashes alone.
    doubled = [line.replace('\\"', '""') for line in lines]
    return _split_quoted(name, doubled, first, dialect)


def _split_unquoted(lines: list[str], first: int, delimiter: str) -> list[Line] | None:
    """The rows, if this is a full grid without regard to quotes and its quotes are mere text."""
    split = (line.rstrip("\r\n").split(delimiter) for line in lines)
    rows = [row for row in map(Line, range(first, first + len(lines)), split) if not row.is_empty]
    is_grid = len({len(row.cells) for row in rows}) == 1
    has_stray_quote = any(
        '"' in cell and not _WELL_QUOTED.fullmatch(cell) for row in rows for cell in row.cells
    )
    return rows if is_grid and has_stray_quote and '"' not in lines[0] else None


def _split_quoted(name: str, lines: list[str], first: int, dialect: dict[str, Any]) -> list[Line]:
    reader = csv.reader(lines, strict=True, **dialect)
    rows, number = [], first
    try:
        for cells in reader:
            rows.append(Line(number, cells))
            number = first + reader.line_num
    except csv.Error as error:
        if "end of data" in str(error):
            cause = "a quote that opens a cell is never closed"
        else:
            last = first + reader.line_num - 1
            cause = f"a cell opens with a quote, but text follows the next quote (line {last})"
        raise TacitlyError(
            f'{name}:{number}: {cause}. Put the whole cell in quotes, and write "" for one inside.'
        ) from None
    return [row for row in rows if not row.is_empty]


def _note_swallowed_rows(name: str, header: Line, body: list[Line], delimiter: str) -> list[str]:
    """Two stray quotes make valid CSV of the rows between them, which then look like one cell."""
    notes = []
    for number, cells in body:
        lines = delimiter.join(cells).split("\n")
        if (
            header.cells[1:]
            and lines[1:]
            and {line.count(delimiter) + 1 for line in lines} == {len(header.cells)}
        ):
            notes.append(
                f"{name}:{number}: a quoted cell runs over {len(lines)} lines that each look like "
                "a row. If they are rows, close the quote."
            )
    return notes


def _check_widths(
    name: str, header: Line, body: list[Line], required: Collection[str], delimiter: str
) -> list[str]:
    """Refuse rows whose cells may have slipped, and note those that merely stop early."""
    width = len(header.cells)
    named = max(index for index, cell in enumerate(header.cells, 1) if cell.strip())
    needed = max(index for index, cell in enumerate(header.cells, 1) if fold(cell) in required)
    # Some programs end every row but the header with a delimiter.
    padded = all(len(row.cells) > width and not "".join(row.cells[width:]).strip() for row in body)
    for number, cells in body:
        counts = f"{name}:{number}: this row has {len(cells)} cell(s), but the header has {width}"
        if len(cells) > width and not padded:
            raise TacitlyError(f"{counts}. Put quotes around any cell that holds {delimiter!r}.")
        if len(cells) < needed:
            raise TacitlyError(
                f"{counts}. Add the missing cells, or put quotes around a cell with a line break."
            )
    short = [row.number for row in body if len(row.cells) < named]
    if not short:
        return []
    return [
        f"{name}:{short[0]}: {len(short)} row(s), from this one on, have fewer cells than the "
        "header. Their last columns were read as empty."
    ]
