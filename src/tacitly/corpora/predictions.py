"""A system's output, set over the gold documents that it was made for."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import TypeVar
from urllib.parse import unquote

from tacitly.corpora.corpus import BAD_OFFSETS, Corpus, SkipRow
from tacitly.corpora.reading import locate, read_quietly
from tacitly.corpora.treebanks import conll16, disrpt, disrpt_rows, pdtb3
from tacitly.corpora.treebanks.annotation import make_relation
from tacitly.corpora.treebanks.disrpt_labels import sense_of
from tacitly.corpora.treebanks.folders import read_rows
from tacitly.corpora.treebanks.tokens import Tokens
from tacitly.corpora.userfiles.arguments import read_arguments
from tacitly.document import Document, Relation, Span
from tacitly.errors import TacitlyError

logger = logging.getLogger("tacitly")

_Row = TypeVar("_Row")


def read_predictions(path: str | Path, gold: Sequence[Document]) -> list[Document]:
    """Read predictions in any format that we write, with offsets into the text of ``gold``.

    Documents match by id. One that ``gold`` lacks comes back as it is, or empty if its format
    holds no text. Relations without senses are kept. A row that cannot be read is an error.
    """
    kind, file, _ = locate(path)
    by_id = {str(document.id): document for document in gold}
    account = Corpus(kind)
    if kind in ("jsonl", "table"):
        return [_over_gold(each, by_id) for each in read_arguments(str(file))]
    if kind == "conll16" and not file.is_dir():
        documents = _place(conll16.read_relations(file, account), by_id, account, _Gold.from_conll)
    elif kind == "disrpt":
        documents = _read_disrpt(file, by_id, account)
    elif kind == "pdtb3":
        documents = _place(_pipe_rows(file), by_id, account, _Gold.from_pipe)
    else:
        account = read_quietly(path)
        documents = [_over_gold(each, by_id) for each in account.documents]
    if faults := [row for row in account.skipped if row.is_damage]:
        raise TacitlyError(
            f"{str(faults[0]).rstrip('.')} ({len(faults):,} such rows). Predictions must be made "
            "on the corpus's own text and tokens, which `tacitly corpus convert` writes."
        )
    if account.skipped:
        logger.warning(f"{path}: skipped some rows ({account.skipped_summary()}).")
    return documents


class _Gold:
    """A gold document, with the means to turn a system's token numbers into its offsets."""

    def __init__(self, document: Document) -> None:
        self.text = document.text
        self.tokens = Tokens.of(document)
        # Tokens cannot say where in a token a span ends, or whether it has a gap at a space.
        self._spans: dict[frozenset[int], Span] = {}
        # DISRPT's units are unordered, may take in the connective, and never mark it.
        self._pairs: dict[frozenset[frozenset[int]], list[Relation]] = defaultdict(list)
        for relation in document.relations:
            spans = (relation.arg1, relation.arg2, relation.connective.spans)
            arg1, arg2, signal = sets = [self._touched(span) for span in spans]
            self._spans |= zip(sets, spans, strict=True)
            for pair in {(arg1, arg2), (arg1, arg2 | signal), (arg1 | signal, arg2)}:
                self._pairs[frozenset(pair)].append(relation)

    def from_pipe(self, line: str) -> Relation:
        return pdtb3.parse_row(line, self.text)

    def from_conll(self, row: conll16.Row) -> Relation:
        arg1, arg2, signal = (self._conll_span(part) for part in row.parts())
        words = row.connective.raw_text or " ".join(self.text[start:end] for start, end in signal)
        return self._relation(row.type, arg1, arg2, words, signal, row.sense)

    def from_rels(self, row: disrpt_rows.Row, *, labels_only: bool) -> Relation:
        units = [self.tokens.span(unit.ranges) for unit in row.units]
        for unit, span in zip(row.units, units, strict=True):
            found = "".join("".join(self.text[start:end] for start, end in span).split())
            if found != "".join(unit.words.values()):
                raise SkipRow(BAD_OFFSETS, "the gold document has other words at those tokens")
        senses = [sense_of(row.label)] if labels_only else row.senses
        twins = self._pairs.get(frozenset(map(self._touched, units)), [])
        typed = [each for each in twins if row.type.lower() in ("", each.type.lower())]
        if not typed:
            arg1, arg2 = (twins[0].arg1, twins[0].arg2) if twins else units
            return self._relation(row.type or disrpt.guess_type(row), arg1, arg2, "", [], senses)
        twin = typed[0]
        twins.append(twins.pop(twins.index(twin)))  # A second such row is about the next twin.
        signal = twin.connective.spans
        words = twin.connective.text if signal else ""
        return self._relation(twin.type, twin.arg1, twin.arg2, words, signal, senses)

    def _conll_span(self, part: conll16.Part) -> Span:
        span = part.span(self.tokens)
        exact = part.character_span_list or not span
        return span if exact else self._spans.get(frozenset(part.indices), span)

    def _touched(self, span: Span) -> frozenset[int]:
        return frozenset(self.tokens.within(span))

    def _relation(
        self, kind: str, arg1: Span, arg2: Span, words: str, signal: Span, senses: list[str]
    ) -> Relation:
        return make_relation(
            kind,
            arg1,
            arg2,
            connective=words,
            connective_span=signal,
            labels=[(words, sense) for sense in senses],
            length=len(self.text),
        )


def _find(name: str | int, gold: Mapping[str, Document]) -> Document | None:
    """The gold document of an id, which may be the path of a file that was parsed."""
    return gold.get(str(name)) or gold.get(PurePath(str(name)).name)


def _place(
    rows: Mapping[str, Iterable[tuple[str, _Row]]],
    gold: Mapping[str, Document],
    account: Corpus,
    convert: Callable[[_Gold, _Row], Relation],
) -> list[Document]:
    documents = []
    for name, own in rows.items():
        if (document := _find(name, gold)) is None:
            documents.append(Document(id=name, text=""))
            continue
        target, relations = _Gold(document), []
        for place, row in own:
            with account.row(place):
                relations.append(convert(target, row))
        documents.append(_holding(document, relations))
    return documents


def _holding(gold: Document, relations: list[Relation]) -> Document:
    return gold.model_copy(update={"relations": relations, "annotated": None})


def _over_gold(document: Document, gold: Mapping[str, Document]) -> Document:
    """Give a document its gold text, if it has only the part of it that a table holds."""
    target = _find(document.id, gold)
    if target is None or target.text == document.text:
        return document
    spans = (span for each in document.relations for span in (each.arg1, each.arg2))
    fits = document.relations and all(document.text_of(s) == target.text_of(s) for s in spans)
    return _holding(target, document.relations) if fits else document


def _read_disrpt(path: Path, gold: Mapping[str, Document], account: Corpus) -> list[Document]:
    files = disrpt.rels_files(path)
    rows = {
        name: [(row.place, row) for row in own]
        for file in files
        for name, own in disrpt_rows.read_rels(file, account).items()
    }
    # A shared-task system overwrites ``label`` and leaves the gold sense in ``orig_label``.
    labels_only = not all(row.label_agrees() for own in rows.values() for _, row in own)
    if labels_only:
        logger.warning(
            f"{path}: the column label differs from orig_label, so it alone is the prediction. "
            "It is coarser than a full sense: trust only the levels that it names."
        )
    return _place(rows, gold, account, partial(_Gold.from_rels, labels_only=labels_only))


def _pipe_rows(path: Path) -> dict[str, list[tuple[str, str]]]:
    """Rows by the document that they name, as ours do, or else by their file's name."""
    rows = defaultdict(list)
    for name, file in pdtb3.annotation_files(path).items():
        for place, line in read_rows(file):
            ours = line.partition(f"|{pdtb3.OUR_PROVENANCE}")[2].partition("|")[0]
            rows[unquote(ours) or name].append((place, line))
    return rows
