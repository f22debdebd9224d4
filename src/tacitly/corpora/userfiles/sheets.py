"""Turn a table, as people and spreadsheets save it, into records named by its header."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from tacitly.corpora.userfiles.records import Record
from tacitly.errors import TacitlyError

HEADER_SEARCH_LINES = 200
_SYNONYMS = {"argument1": "arg1", "argument2": "arg2", "senses": "sense"}


class Line(NamedTuple):
    """The cells of one row, and the number of the line on which it starts."""

    number: int
    cells: list[str]

    @property
    def is_empty(self) -> bool:
        return not any(cell.strip() for cell in self.cells)


@dataclass
class Sheet:
    """A table's rows. ``notes`` say what else the file held, or what had to be assumed."""

    header_place: str = ""
    columns: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """What was guessed or lost in decoding."""


class NoHeaderError(TacitlyError):
    """No row of a table names the required columns."""

    def __init__(self, name: str, required: Collection[str], first_row: str) -> None:
        super().__init__(
            f"{name}: found no header row with {' and '.join(map(repr, required))}; the first row "
            f"is {first_row[:100]!r}. Add such a row, or rename the columns."
        )


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """A column's name without case, spaces and punctuation: ``Arg 1`` gives ``arg1``."""
    folded = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())
    return _SYNONYMS.get(folded, folded)


def is_header(cells: Iterable[str], required: Collection[str]) -> bool:
    """Whether these cells name all the required columns."""
    return set(required) <= {fold(cell) for cell in cells}


def make_sheet(name: str, above: int, header: Line, body: list[Line]) -> Sheet:
    """Name each row's cells. ``above`` counts the rows with text that precede the header."""
    sheet = Sheet(f"{name}:{header.number}")
    if above:
        sheet.notes.append(f"{name}: passed over {above} line(s) above the header.")
    rows = []
    for line in body:
        if line.cells == header.cells:
            sheet.notes.append(f"{name}:{line.number}: passed over a repeat of the header.")
        else:
            rows.append(line)
    columns = _name_columns(sheet.header_place, header.cells, rows)
    sheet.columns = list(columns)
    for number, cells in rows:
        fields = {key: cells[at] if at < len(cells) else "" for key, at in columns.items()}
        sheet.records.append(Record(f"{name}:{number}", fields))
    return sheet


def _name_columns(place: str, header: list[str], rows: list[Line]) -> dict[str, int]:
    used = {index for row in rows for index, cell in enumerate(row.cells) if cell.strip()}
    names = {index: name.strip() for index, name in enumerate(header) if name.strip()}
    columns: dict[str, int] = {}
    for index in sorted({*used, *names}):
        name = names.get(index, f"column_{index + 1}")
        if name in columns:
            raise TacitlyError(
                f"{place}: columns {columns[name] + 1} and {index + 1} are both named {name!r}. "
                "Rename or remove one."
            )
        columns[name] = index
    return columns
