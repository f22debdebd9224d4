"""The pipe format of PDTB 3.0 (LDC2019T05), which TED-MDB shares."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from tacitly.corpora.corpus import Corpus, SkipRow
from tacitly.corpora.treebanks.annotation import cells, count_cells, make_relation, parse_span
from tacitly.corpora.treebanks.folders import by_document, head, read_rows, upwards, walk
from tacitly.corpora.treebanks.raw import WSJ_ID, best_reading, ragged_edges, raw_document
from tacitly.document import Relation, Span
from tacitly.errors import TacitlyError

COLUMNS = 34
TYPE, SIGNAL, CONNECTIVE, SECOND_CONNECTIVE, ARG1, ARG2 = 0, 1, 7, 10, 14, 20
ADJUDICATION, ANCHOR, PROVENANCE = 27, 31, 32
"""Columns. Each connective is followed by its two senses."""
OUR_PROVENANCE = "TACITLY::"

_ANNOTATION_FOLDERS = ("gold", "ann")
_TALK = re.compile(r"talk_\d+")
_OFFSETS = re.compile(r"\|(\d{1,12}\.\.[\d.;]+)(?=\|)")


def read(path: Path, raw: Path | None = None) -> Corpus:
    """Read the annotation at or below ``path``, over the text in ``raw`` or in raw/ beside it."""
    corpus = Corpus("pdtb3")
    files = annotation_files(path)
    raw_files = {document_id(file): file for file in walk(raw)} if raw else None
    documents: dict[tuple[str, str], list[Path]] = defaultdict(list)
    for name, file in files.items():
        offsets = [span for _, line in read_rows(file) for span in _offsets(line)]
        text = _fitting_text(_raw_file(file, raw_files), offsets)
        talk = _TALK.match(name)  # One TED talk is annotated in two files.
        documents[talk[0] if talk else name, text].append(file)
    for (_, text), parts in documents.items():
        name, before = _shared_name([document_id(part) for part in parts]), len(corpus.skipped)
        relations = []
        for place, line in (row for part in parts for row in read_rows(part)):
            with corpus.row(place):
                relations.append(parse_row(line, text))
        published = WSJ_ID.fullmatch(name) or _TALK.match(name)
        whole = bool(published) and not any(row.is_damage for row in corpus.skipped[before:])
        corpus.add(raw_document(name, text, relations, whole=whole))
    return corpus


def parse_row(line: str, text: str) -> Relation:
    """Read one row against its text, raising :class:`SkipRow`."""
    columns = cells(line, COLUMNS)
    if columns[ADJUDICATION].lower() == "rejected":
        raise SkipRow("rejected by the adjudicator")
    signal = parse_span(columns[SIGNAL])
    return make_relation(
        columns[TYPE],
        parse_span(columns[ARG1]),
        parse_span(columns[ARG2]),
        connective=columns[CONNECTIVE] or " ".join(text[start:end] for start, end in signal),
        connective_span=signal,
        labels=[
            (columns[connective], columns[connective + sense])
            for connective in (CONNECTIVE, SECOND_CONNECTIVE)
            for sense in (1, 2)
        ],
        length=len(text),
    )


def is_annotation(file: Path) -> bool:
    """Whether a file opens with a row of this format."""
    return abs(count_cells(head(file)) - COLUMNS) <= 2  # A damaged row is reported when read.


def annotation_files(path: Path) -> dict[str, Path]:
    """The annotation files at or below ``path``, by document id."""
    if upwards(path, 0)[0].name == "raw":
        path = upwards(path, 1)[1]
    files = [file for file in walk(path) if _annotation_folder(file) or file == path]
    files = files or [file for file in walk(path) if is_annotation(file)]
    # TED-MDB's repository holds a folder for each language.
    files = [file for file in files if "English" in file.parts[-4:]] or files
    if not files:
        raise TacitlyError(
            f"{path}: found no PDTB 3 annotation. Name a folder with gold/ and raw/ below it."
        )
    return by_document((file for file in files if not _is_readme(file)), document_id)


def document_id(file: Path) -> str:
    """The document that a file is named after."""
    published = WSJ_ID.fullmatch(file.stem.lower()) or _TALK.match(file.stem)
    return file.stem.lower() if published else unquote(file.name)


def _is_readme(file: Path) -> bool:
    return file.stem.upper() == "README" and bool(head(file)) and not is_annotation(file)


def _annotation_folder(file: Path) -> Path | None:
    folders = upwards(file.parent, 1)
    return next((folder for folder in folders if folder.name in _ANNOTATION_FOLDERS), None)


def _raw_file(file: Path, given: dict[str, Path] | None) -> Path:
    candidates = given or {}
    if given is None and (folder := _annotation_folder(file)):
        twin = folder.parent / "raw" / upwards(file, 0)[0].relative_to(folder)
        nearby = [twin] if twin.is_file() else twin.parent.glob("*")
        candidates = {document_id(each): each for each in nearby}
    name = document_id(file)
    if name in candidates:
        return candidates[name]
    if talk := _TALK.match(name):
        for other, candidate in sorted(candidates.items()):
            if _TALK.findall(other)[:1] == [talk[0]]:
                return candidate
    raise TacitlyError(
        f"{file}: found no raw text for it, and PDTB 3 rows hold none. Put raw/ beside gold/, "
        "or give pdtb3=PATH,raw=FOLDER."
    )


def _offsets(line: str) -> list[Span]:
    try:
        return [parse_span(cell) for cell in _OFFSETS.findall(line)]
    except SkipRow:  # Reported when the row is read.
        return []


def _fitting_text(raw: Path, offsets: Sequence[Span]) -> str:
    return best_reading(raw, lambda text: sum(ragged_edges(text, span) for span in offsets))


def _shared_name(names: list[str]) -> str:
    """The leading parts that names share: ``talk_1`` for ``talk_1_inter`` and ``talk_1_intra``."""
    columns = zip(*(name.split("_") for name in names), strict=False)
    return "_".join(parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns))
