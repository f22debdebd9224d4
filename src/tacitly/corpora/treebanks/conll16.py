"""The JSON files of the CoNLL 2015 and 2016 shared tasks on shallow discourse parsing."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_pascal

from tacitly.corpora.corpus import MALFORMED, Corpus, SkipRow
from tacitly.corpora.treebanks.canvas import Quote
from tacitly.corpora.treebanks.folders import decode, head, read_rows, split_in, upwards, walk
from tacitly.corpora.treebanks.losses import Losses, named
from tacitly.corpora.treebanks.quoted import (
    QuotedRow,
    fitting_text,
    note_rebuilt,
    over_raw,
    rebuilt,
)
from tacitly.corpora.treebanks.raw import body_start
from tacitly.corpora.treebanks.tokens import Tokens, runs
from tacitly.document import Document, Piece, Relation, Span, span_fault
from tacitly.errors import TacitlyError, explain

_GOLD_NAMES = ("relations.json", "pdtb-data.json")
_PARSE_NAMES = ("parses.json", "pdtb-parses.json")
_MOST_TOKENS = 1_000_000


class _Json(BaseModel):
    model_config = ConfigDict(alias_generator=to_pascal, coerce_numbers_to_str=True)


class Part(_Json):
    """An argument or connective. A system's output gives only the numbers of its tokens."""

    character_span_list: Span = []
    raw_text: str = ""
    token_list: list[int] | list[tuple[int, int, int, int, int]] = []

    @property
    def indices(self) -> list[int]:
        return [token if isinstance(token, int) else token[2] for token in self.token_list]

    def span(self, tokens: Tokens) -> Span:
        return self.character_span_list or tokens.span(runs(self.indices))


class Row(_Json):
    """One line of ``relations.json`` or ``output.json``."""

    document: str = Field(alias="DocID")
    type: str
    sense: list[str] = []
    arg1: Part
    arg2: Part
    connective: Part = Part()

    def quoted(self, place: str, tokens: Tokens) -> QuotedRow:
        arg1, arg2, signal = (Quote(part.span(tokens), part.raw_text) for part in self.parts())
        labels = [("", sense) for sense in self.sense]
        return QuotedRow(place, self.type, arg1, arg2, signal, "", labels)

    def parts(self) -> tuple[Part, Part, Part]:
        return self.arg1, self.arg2, self.connective


class _Word(_Json):
    # Its other fields stay unread: ``Linkers`` gives the gold arguments away.
    character_offset_begin: int
    character_offset_end: int


class _Sentence(BaseModel):
    words: list[tuple[str, _Word]]


class _Parse(BaseModel):
    sentences: list[_Sentence]


def read(path: Path, raw: Path | None = None) -> Corpus:
    """Read the data sets at or below ``path``, each split by its folder's name."""
    corpus = Corpus("conll16")
    without_raw = unfit = 0
    for file in _relation_files(path, corpus):
        parses = _read_parses(file.parent)
        raw_files = {each.name: each for each in walk(raw or file.parent / "raw") if each.exists()}
        split = split_in(upwards(file, 1)[1].name)
        rows = read_relations(file, corpus)
        for name in dict.fromkeys([*rows, *(parses if file.name in _GOLD_NAMES else ())]):
            words = parses.get(name, [])
            document, has_raw = _document(corpus, name, rows[name], words, raw_files.get(name))
            annotated = document.annotated if file.name in _GOLD_NAMES else None
            corpus.add(document.model_copy(update={"split": split, "annotated": annotated}))
            without_raw += not has_raw
            unfit += not has_raw and name in raw_files
    note_rebuilt(corpus, without_raw, unfit)
    return corpus


def is_relations(file: Path) -> bool:
    """Whether a file's first line is a relation in this format."""
    start = head(file)
    return start.startswith(("{", "[")) and (
        '"TokenList"' in start or '"CharacterSpanList"' in start
    )


def read_relations(file: Path, corpus: Corpus) -> dict[str, list[tuple[str, Row]]]:
    """Each document's rows, with their places. Malformed ones are skipped in ``corpus``."""
    rows = defaultdict(list)
    for place, line in read_rows(file):
        with corpus.row(place):
            try:
                row = Row.model_validate_json(line)
            except ValidationError as error:
                raise SkipRow(MALFORMED, explain(error)) from None
            rows[row.document].append((place, row))
    return rows


def _relation_files(path: Path, corpus: Corpus) -> list[Path]:
    if path.name in (*_PARSE_NAMES, "raw"):
        path = path.parent
    files = [file for file in walk(path) if file.name in _GOLD_NAMES or file == path]
    files = files or [file for file in walk(path) if is_relations(file)][:1]
    if not files:
        raise TacitlyError(
            f"{path}: found no CoNLL relations. Name a folder with {' or '.join(_GOLD_NAMES)}."
        )
    kept = {file.parent: file for file in files if "trial" not in file.parent.name}
    if kept and any("trial" in file.parent.name for file in files):
        corpus.notes.append("Passed over the trial set beside the others. Name it to read it.")
    return list(kept.values()) or files


def _read_parses(folder: Path) -> dict[str, list[list[Quote]]]:
    """Each document's sentences, as lists of words."""
    path = next((folder / name for name in _PARSE_NAMES if (folder / name).is_file()), None)
    try:
        text = decode(path.read_bytes()) if path else "{}"
        parses = TypeAdapter(dict[str, _Parse]).validate_json(text)
    except ValidationError as error:
        raise TacitlyError(f"{path}: {explain(error)} Restore the file, or remove it.") from None
    return {
        name: [
            [
                Quote([(word.character_offset_begin, word.character_offset_end)], form)
                for form, word in sentence.words
            ]
            for sentence in parse.sentences
            if sentence.words
        ]
        for name, parse in parses.items()
    }


def _document(
    corpus: Corpus,
    name: str,
    rows: list[tuple[str, Row]],
    sentences: list[list[Quote]],
    raw: Path | None,
) -> tuple[Document, bool]:
    words = [word for sentence in sentences for word in sentence]
    pieces = [word.span[0] for word in words] or _tokens_in(row for _, row in rows)
    tokens, quoted = Tokens(pieces), []
    for place, row in rows:
        with corpus.row(place):
            quoted.append(row.quoted(place, tokens))
    text = fitting_text(quoted, raw)
    document = (
        over_raw(corpus, name, quoted, text) if text else rebuilt(corpus, name, quoted, words)
    )
    start = body_start(document.text)
    spans = [(max(start, each[0].span[0][0]), each[-1].span[0][1]) for each in sentences]
    spans = [(first, last) for first, last in spans if first < last]
    if spans and not span_fault(spans, len(document.text)):
        document.sentences = spans
        if not text:
            document.paragraphs = [(spans[0][0], spans[-1][1])]
    return document.model_copy(update={"token_offsets": pieces} if pieces else {}), bool(text)


def _tokens_in(rows: Iterable[Row]) -> list[Piece]:
    """The tokens that gold rows show, for a copy without its parses."""
    known = {
        token[2]: (token[0], token[1])
        for row in rows
        for part in row.parts()
        for token in part.token_list
        if not isinstance(token, int) and token[2] < _MOST_TOKENS
    }
    pieces, end = [], 0
    for index in range(max(known, default=-1) + 1):
        pieces.append(known.get(index, (end, end)))
        end = pieces[-1][1]
    return pieces


def write(documents: Iterable[Document], stream: TextIO) -> None:
    """Write ``output.json``, with the character offsets and text that gold files have as well."""
    losses, count = Losses("conll16"), 0
    for name, document in named(documents, losses):
        tokens = Tokens.of(document)
        for relation in document.relations:
            if relation.type in ("NoRel", "Hypophora"):
                losses.add(f"{relation.type} relations")
                continue
            losses.add_extras(relation)
            losses.add("senses after the first", len(relation.senses[1:]))
            losses.add("the type AltLexC, written as AltLex", relation.type == "AltLexC")
            record = {"DocID": name, "ID": count} | _record(document, relation, tokens)
            stream.write(json.dumps(record) + "\n")
            count += 1
    losses.report()


def _record(document: Document, relation: Relation, tokens: Tokens) -> dict[str, object]:
    def part(span: Span, text: str) -> dict[str, object]:
        return {"CharacterSpanList": span, "RawText": text, "TokenList": tokens.within(span)}

    signal = relation.connective.spans
    return {
        "Type": "AltLex" if relation.type == "AltLexC" else relation.type,
        "Sense": ["EntRel"] if relation.type == "EntRel" else relation.senses[:1],
        "Arg1": part(relation.arg1, document.text_of(relation.arg1)),
        "Arg2": part(relation.arg2, document.text_of(relation.arg2)),
        "Connective": part(signal, document.text_of(signal) or relation.connective.text),
    }
