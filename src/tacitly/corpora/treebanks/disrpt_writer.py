"""Writing ``.rels`` files in the layout of DISRPT 2025."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple, TextIO

from tacitly.corpora.treebanks.disrpt_labels import label_of
from tacitly.corpora.treebanks.disrpt_rows import COLUMNS, GAP
from tacitly.corpora.treebanks.losses import Losses, named
from tacitly.corpora.treebanks.tokens import Tokens, format_ranges, runs
from tacitly.document import Document, Relation, Span
from tacitly.text.segmentation import segment


class _Cells(NamedTuple):
    numbers: str
    words: str
    natural: str


def write(documents: Iterable[Document], stream: TextIO) -> None:
    """Write a row for each relation. With several senses, ``dir`` and ``label`` are the first's."""
    losses = Losses("disrpt")
    stream.write("\t".join(COLUMNS) + "\n")
    for name, document in named(documents, losses):
        segmented, tokens = segment(document), Tokens.of(document)
        for relation in document.relations:
            if row := _row(segmented, relation, tokens, losses):
                stream.write("\t".join([name, *row]) + "\n")
    losses.report()


def _row(
    document: Document, relation: Relation, tokens: Tokens, losses: Losses
) -> list[str] | None:
    if relation.type in ("EntRel", "NoRel"):
        losses.add(f"{relation.type} relations")
        return None
    units = sorted([relation.arg1, relation.arg2])
    if not all(map(tokens.within, units)):
        losses.add("relations with an argument of no tokens")
        return None
    losses.add_extras(relation)
    losses.add("connectives", bool(relation.connective.text or relation.connective.spans))
    losses.add("Arg2 coming before Arg1", units[0] != relation.arg1)
    whole = all(tokens.span(runs(tokens.within(unit))) == unit for unit in units)
    losses.add("argument edges that are not token edges", not whole)
    first, second = (_cells(document, tokens, unit) for unit in units)
    around = [_cells(document, tokens, _sentences(document, unit)) for unit in units]
    shared = [cell for pair in zip(first, second, strict=True) for cell in pair]
    shared += [each.numbers for each in around] + [each.words for each in around]
    senses = ["Hypophora"] if relation.type == "Hypophora" else relation.senses or ["_"]
    direction = "1>2" if ".Arg1-as-" in senses[0] else "1<2"
    label = "_" if senses == ["_"] else label_of(senses[0])
    return [*shared, direction, relation.type.lower(), ";".join(senses).lower(), label]


def _sentences(document: Document, span: Span) -> Span:
    """The stretch of whole sentences that a span lies in."""
    start, end = span[0][0], span[-1][1]
    first = bisect_right(document.sentences, start, key=lambda sentence: sentence[1])
    last = bisect_left(document.sentences, end, key=lambda sentence: sentence[0])
    touched = document.sentences[first:last] or span
    return [(min(start, touched[0][0]), max(end, touched[-1][1]))]


def _cells(document: Document, tokens: Tokens, span: Span) -> _Cells:
    ranges, text = runs(tokens.within(span)), document.text
    # A space inside a token would make two words of it.
    words = [["".join(text[slice(*tokens.pieces[at])].split()) for at in run] for run in ranges]
    natural = [text[start:end].split() for start, end in tokens.span(ranges)]
    joined = (f" {GAP} ".join(" ".join(run) for run in each) for each in (words, natural))
    return _Cells(format_ranges(ranges), *joined)
