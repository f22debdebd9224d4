"""DISRPT shared-task data: ``.rels`` files, with the ``.conllu`` or ``.tok`` beside them.

Arg1 is always the earlier unit. The column ``dir`` is not argument order, and it leaks the sense.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from tacitly.corpora.corpus import BAD_OFFSETS, Corpus, SkipRow
from tacitly.corpora.treebanks.annotation import make_relation
from tacitly.corpora.treebanks.conllu import TokenizedText, read_conllu
from tacitly.corpora.treebanks.cutting import sentences_between
from tacitly.corpora.treebanks.disrpt_rows import GAP, Row, Stretch, is_header, read_rels
from tacitly.corpora.treebanks.folders import by_document, head, split_in, walk
from tacitly.corpora.treebanks.gdtb import find_in_checkout, genre_of, read_splits
from tacitly.corpora.treebanks.tokens import Tokens
from tacitly.document import Document, Relation
from tacitly.errors import TacitlyError
from tacitly.text.connectives import opens_with_connective

_MARK = re.compile(r"(?:^|\|)(?:Seg|Conn)=([BI])-conn", re.IGNORECASE)
_SUBORDINATOR = re.compile(
    r"(?:after|(?:al)?though|as|because|before|if|once|since|unless|until|when|whereas|while)\b",
    re.IGNORECASE,
)
_TREEBANK = re.compile(r"[a-z]{3}\.\w+\.[a-z0-9]+")


def read(path: Path) -> Corpus:
    """Read the ``.rels`` files at or below ``path``, each split by its name."""
    corpus = Corpus("disrpt")
    files = rels_files(path)
    gum_splits = read_splits(files[0])
    without_text = without_type = 0
    for file in files:
        texts = _read_companion(file)
        for name, rows in read_rels(file, corpus).items():
            source = texts.get(name) or texts.get("")
            if source is None or 2 * sum(_fits(row, source) for row in rows) < len(rows):
                source, without_text = _rebuild(rows), without_text + 1
            split = gum_splits.get(name) or (None if genre_of(file.name) else split_in(file.stem))
            corpus.add(_document(corpus, name, rows, source).model_copy(update={"split": split}))
            without_type += sum(not row.type for row in rows)
    if without_text:
        corpus.notes.append(
            f"No matching .conllu or .tok for {without_text:,} documents: their context was "
            "rebuilt from the sentences that the rows quote."
        )
    if without_type:
        corpus.notes.append(
            f"{without_type:,} rows have no rel_type. Those with a connective were taken for "
            "Explicit and the rest for Implicit, so scores by type are approximate."
        )
    return corpus


def is_rels(file: Path) -> bool:
    """Whether a file is named or opens like a ``.rels`` file."""
    return file.suffix.lower() == ".rels" or is_header(head(file).partition("\n")[0])


def guess_type(row: Row) -> str:
    """The type of a row that names none, from the words of its units."""
    first, second = (" ".join(unit.words.values()) for unit in row.units)
    marked = opens_with_connective(second) or (
        row.in_one_sentence and any(map(_SUBORDINATOR.match, (first, second)))
    )
    return "Explicit" if marked else "Implicit"


def rels_files(path: Path) -> list[Path]:
    """The ``.rels`` files of one corpus, at or below ``path``."""
    if path.suffix.lower() in (".conllu", ".tok"):
        path = path.with_suffix(".rels")
    files = [file for file in walk(path) if file.suffix.lower() == ".rels" or file == path]
    if not files or not files[0].exists():
        raise TacitlyError(f"{path}: found no DISRPT .rels file. Name one, or its folder.")
    treebanks = {found[0]: file for file in files if (found := _TREEBANK.match(file.name))}
    if len(treebanks) > 1:
        raise TacitlyError(
            f"{path}: this holds several corpora. Name the folder or a file of one of them: "
            f"{', '.join(treebanks)}."
        )
    return list(by_document(files, lambda file: file.name).values())


def _read_companion(file: Path) -> dict[str, TokenizedText]:
    beside = [file.with_suffix(".conllu"), file.with_suffix(".tok")]
    for path in (*beside, find_in_checkout(file, f"dep/{file.stem}.conllu")):
        if path and path.is_file():
            texts = read_conllu(path)
            for text in texts if path.suffix == ".tok" else []:
                text.sentences, text.paragraphs = [], []  # A .tok file marks neither.
            return {text.id: text for text in texts}
    return {}


def _fits(row: Row, source: TokenizedText) -> bool:
    return all(
        index < len(source.tokens) and source.text[slice(*source.tokens[index])] == word
        for unit in row.units
        for index, word in unit.words.items()
    )


def _rebuild(rows: Sequence[Row]) -> TokenizedText:
    """The words that the rows quote. Tokens that none quotes are empty."""
    stretches = [stretch for row in rows for stretch in (*row.units, *row.sentences)]
    words = {index: word for each in reversed(stretches) for index, word in each.words.items()}
    glued = {index for row in rows for unit in row.units for index in _glued(unit)}
    source, parts, end = TokenizedText(), [], 0
    for index in range(max(words, default=-1) + 1):
        word = words.get(index, "")
        gap = " " if word and end and index not in glued else ""
        parts += [gap, word]
        source.tokens.append((end + len(gap), end := end + len(gap) + len(word)))
    source.text = "".join(parts)
    return source


def _glued(unit: Stretch) -> list[int]:
    """The tokens that have no space before them in the unit's natural text."""
    glued, position, natural = [], 0, unit.natural.replace(GAP, " ")
    for index, word in unit.words.items():
        start = natural.find(word, position)
        if start < 0:
            return []
        if start == position > 0:
            glued.append(index)
        position = start + len(word)
    return glued


def _document(corpus: Corpus, name: str, rows: Sequence[Row], source: TokenizedText) -> Document:
    tokens, connectives, relations, cuts = Tokens(source.tokens), _connectives(source), [], []
    for row in rows:
        with corpus.row(row.place):
            if not _fits(row, source):
                raise SkipRow(BAD_OFFSETS, "the document has other words at those tokens")
            relations.append(_relation(row, source.text, tokens, connectives))
        for run in (run for sentence in row.sentences for run in sentence.ranges):
            if known := source.tokens[run.start : run.stop]:
                cuts += [known[0][0], known[-1][1]]
    sentences = source.sentences or sentences_between(source.text, cuts)
    document = Document(
        id=name,
        text=source.text,
        paragraphs=source.paragraphs or [(0, end) for _, end in sentences[-1:]],
        sentences=sentences,
        relations=relations,
        genre=genre_of(name),
    )
    return document.model_copy(update={"token_offsets": source.tokens})


def _connectives(source: TokenizedText) -> dict[int, range]:
    """The marked connectives, by their first token."""
    marked: dict[int, range] = {}
    start = None
    for index, misc in enumerate(source.misc):
        mark = _MARK.search(misc)
        start = None if not mark else index if mark[1] in "Bb" else start
        if start is not None:
            marked[start] = range(start, index + 1)
    return marked


def _relation(row: Row, text: str, tokens: Tokens, connectives: dict[int, range]) -> Relation:
    first, second = (tokens.span(unit.ranges) for unit in row.units)
    marked = _connectives_in_place(row, connectives)
    if row.type:
        kind = row.type
    elif connectives:
        kind = "Explicit" if marked else "Implicit"
    else:
        kind = guess_type(row)
    # The file does not link connectives to rows, so take one only if it has no rival.
    signal = tokens.span(marked) if kind.lower() == "explicit" and len(marked) == 1 else []
    connective = " ".join(text[start:end] for start, end in signal).lower()
    return make_relation(
        kind,
        first,
        second,
        connective=connective,
        connective_span=signal,
        labels=[(connective, sense) for sense in row.senses],
        length=len(text),
    )


def _connectives_in_place(row: Row, connectives: dict[int, range]) -> list[range]:
    """The marked connectives that open the second unit, or else a first one in its sentence."""
    if not all(unit.ranges for unit in row.units):
        return []
    first, second = (unit.ranges for unit in row.units)
    between = [
        connectives[at] for at in range(first[-1].stop, second[0].start) if at in connectives
    ]
    opening = [run for run in between if run.stop >= second[0].start - 1]
    start = second[0].start
    while start in connectives:
        opening.append(connectives[start])
        start = connectives[start].stop
    if not opening and row.in_one_sentence and first[0].start in connectives:
        opening = [connectives[first[0].start]]
    return opening
