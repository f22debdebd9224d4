"""PDTB 2.0 (LDC2008T05), as ``.pdtb`` files, ``.pipe`` files or Christopher Potts's CSV file."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from tacitly.corpora.corpus import MALFORMED, Corpus, SkipRow
from tacitly.corpora.treebanks.annotation import cells, count_cells, parse_span
from tacitly.corpora.treebanks.canvas import Quote
from tacitly.corpora.treebanks.folders import by_document, head, read_rows, walk
from tacitly.corpora.treebanks.named_rows import read_named_rows
from tacitly.corpora.treebanks.pdtb2_blocks import parse_block, read_blocks
from tacitly.corpora.treebanks.quoted import (
    NOTHING,
    QuotedRow,
    fitting_text,
    note_rebuilt,
    over_raw,
    rebuilt,
)
from tacitly.corpora.treebanks.raw import find_raw
from tacitly.corpora.userfiles.sheets import fold
from tacitly.errors import TacitlyError

# The cells that we read, by their names in the CSV file and their places in a pipe row.
_PLAIN = {
    "relation": 0,
    "section": 1,
    "filenumber": 2,
    "connhead": 8,
    "conn1": 9,
    "conn2": 10,
    "connheadsemclass1": 11,
    "connheadsemclass2": 12,
    "conn2semclass1": 13,
    "conn2semclass2": 14,
}
_MAIN = {"arg1": 22, "arg2": 32, "connective": 3}
_CONTEXT = {"attribution": 19, "arg1attribution": 29, "arg2attribution": 39, "sup1": 42, "sup2": 45}
_PIPE_WIDTH = 48
_PIPE_COLUMNS = (
    _PLAIN
    | {f"{name}spanlist": column for name, column in (_MAIN | _CONTEXT).items()}
    | {f"{name}rawtext": column + 2 for name, column in (_MAIN | _CONTEXT).items()}
)
_CSV_COLUMNS = (*_PLAIN, *(name + end for name in _MAIN for end in ("spanlist", "rawtext")))

_Rows = Iterator[tuple[str, QuotedRow]]


def read(path: Path, raw: Path | None = None) -> Corpus:
    """Read the annotation at or below ``path``, over the WSJ text in ``raw`` or near ``path``."""
    corpus = Corpus("pdtb2")
    documents: dict[str, list[QuotedRow]] = defaultdict(list)
    read_file, files = _choose_files(path, corpus)
    for file in by_document(files, lambda file: file.name.lower()).values():
        for name, row in read_file(file, corpus):
            documents[name].append(row)
    raw_files = find_raw(path, raw)
    without_raw = unfit = 0
    for name, rows in sorted(documents.items()):
        if text := fitting_text(rows, raw_files.get(name)) or _quoted_whole(rows):
            corpus.add(over_raw(corpus, name, rows, text))
        else:
            corpus.add(rebuilt(corpus, name, rows))
            without_raw += 1
            unfit += name in raw_files
    note_rebuilt(corpus, without_raw, unfit)
    return corpus


def format_of(file: Path) -> str | None:
    """Which of the three formats a file is in, if any."""
    start = head(file)
    if file.suffix.lower() == ".pdtb" or (start.startswith("_" * 56) and "\n____" in start):
        return ".pdtb"
    if "connheadsemclass1" in fold(start):
        return ".csv" if file.suffix.lower() in (".csv", ".tsv", ".txt") else None
    return ".pipe" if count_cells(start) >= _PIPE_WIDTH else None


def _choose_files(path: Path, corpus: Corpus) -> tuple[Callable[[Path, Corpus], _Rows], list[Path]]:
    readers = {".pdtb": _read_pdtb, ".pipe": _read_pipe, ".csv": _read_csv}
    files = defaultdict(list)
    for file in walk(path):
        named = file.suffix.lower() if file == path or file.suffix.lower() == ".pipe" else None
        files[format_of(file) or named].append(file)
    found = [suffix for suffix in readers if files[suffix]]
    if not found:
        raise TacitlyError(
            f"{path}: found no PDTB 2 annotation. Name a folder with .pdtb or .pipe files below "
            "it, or pdtb2.csv."
        )
    if others := " and ".join(found[1:]):
        corpus.notes.append(f"Read the {found[0]} files, and not the {others} ones beside them.")
    return readers[found[0]], files[found[0]]


def _read_pdtb(file: Path, corpus: Corpus) -> _Rows:
    for place, block in read_blocks(file):
        with corpus.row(place):
            yield file.stem.lower(), parse_block(place, block)


def _read_pipe(file: Path, corpus: Corpus) -> _Rows:
    for place, line in read_rows(file):
        with corpus.row(place):
            columns = cells(line, _PIPE_WIDTH)
            yield _row(place, {name: columns[index] for name, index in _PIPE_COLUMNS.items()})


def _read_csv(file: Path, corpus: Corpus) -> _Rows:
    for place, fields in read_named_rows(file, _CSV_COLUMNS, corpus):
        with corpus.row(place):
            name, row = _row(place, fields)
            row.context += _surroundings(row, fields.get("fullrawtext", ""))
            yield name, row


def _row(place: str, fields: Mapping[str, str]) -> tuple[str, QuotedRow]:
    def quote(name: str) -> Quote:
        span = parse_span(fields.get(f"{name}spanlist", ""))
        return Quote(span, fields.get(f"{name}rawtext", "")) if span else NOTHING

    section, number = fields["section"], fields["filenumber"]
    if not all(cell.isdecimal() and len(cell) <= 2 for cell in (section, number)):
        raise SkipRow(MALFORMED, f"{section!r:.20}, {number!r:.20} are not a section and a file")
    connective = fields["connhead"] or fields["conn1"]
    labels = [(connective, fields[f"connheadsemclass{index}"]) for index in "12"]
    labels += [(fields["conn2"], fields[f"conn2semclass{index}"]) for index in "12"]
    arg1, arg2, signal = map(quote, _MAIN)
    context = [quote(name) for name in _CONTEXT]
    row = QuotedRow(place, fields["relation"], arg1, arg2, signal, connective, labels, context)
    return f"wsj_{int(section):02}{int(number):02}", row


def _surroundings(row: QuotedRow, full_text: str) -> list[Quote]:
    """The cell ``FullRawText`` at its offsets, if the row's arguments show where those are."""
    if not row.arg1.span or not row.arg1.text:
        return []
    start, end = row.arg1.span[0]
    for shift in (0, start - full_text.find(row.arg1.text[: end - start])):
        if 0 <= shift <= start < 10**7 and row.fits(" " * shift + full_text):
            return [Quote([(shift, shift + len(full_text))], full_text)]
    return []


def _quoted_whole(rows: Sequence[QuotedRow]) -> str | None:
    """The raw text, if ``FullRawText`` holds all of it."""
    quotes = (quote.text for quote in rows[0].context if quote.text.startswith(".START"))
    return next((text for text in quotes if all(row.fits(text) for row in rows)), None)
