"""The rows of a published CSV file, however a spreadsheet has saved it since."""

from collections.abc import Collection, Iterator
from pathlib import Path

from tacitly.corpora.corpus import Corpus
from tacitly.corpora.userfiles.sheets import fold
from tacitly.corpora.userfiles.table import read_sheet
from tacitly.text.decoding import open_source


def read_named_rows(
    path: Path, required: Collection[str], corpus: Corpus
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, and its trimmed cells by their column's name in lower-case letters."""
    with open_source(path) as source:
        sheet = read_sheet(source, required)
    corpus.notes += [*sheet.warnings, *sheet.notes]
    names = {column: fold(column) for column in sheet.columns}
    for record in sheet.records:
        yield record.place, {names[key]: str(cell).strip() for key, cell in record.fields.items()}
