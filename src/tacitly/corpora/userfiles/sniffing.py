"""Telling records, tables and prose apart by how a file starts."""

import re

from tacitly.corpora.userfiles.columns import ARGUMENTS
from tacitly.corpora.userfiles.delimited import split_lines
from tacitly.corpora.userfiles.records import holds_json
from tacitly.corpora.userfiles.sheets import is_header
from tacitly.corpora.userfiles.workbooks import is_workbook
from tacitly.text.decoding import Source

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv")
_TIGHT_DELIMITER = re.compile(r"[,;](?=\S)|\t")  # Prose has a space after its commas.
_LINES_SNIFFED = 4


def is_json(source: Source) -> bool:
    return not is_workbook(source) and (holds_json(source) or source.suffix in _JSON_SUFFIXES)


def is_table(source: Source, text_column: str) -> bool:
    if is_workbook(source) or source.suffix in _TABLE_SUFFIXES:
        return True
    rows = _first_rows(source)
    return any(is_header(cells, ARGUMENTS) for cells in rows) or any(
        len(cells) > 1 and is_header(cells, [text_column]) for cells in rows[:1]
    )


def looks_like_rows(source: Source) -> bool:
    widths = list(map(len, _first_rows(source)))
    return len(widths) > 2 and len(set(widths)) == 1 and widths[0] > 1


def _first_rows(source: Source) -> list[list[str]]:
    lines = [line.strip() for line in split_lines(source.head) if line.strip()]
    return [_TIGHT_DELIMITER.split(line) for line in lines[:_LINES_SNIFFED]]
