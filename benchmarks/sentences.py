"""Score sentence splitters, paragraph finding and the connective test against a gold corpus.

python benchmarks/sentences.py CORPUS [--split dev]

The other splitters are scored if they are installed: pip install blingfire pysbd syntok
"""

import argparse
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import PackageNotFoundError, version
from itertools import accumulate, pairwise

from tacitly.corpora import read_corpus
from tacitly.document import Document, Piece
from tacitly.errors import TacitlyError
from tacitly.text.connectives import opens_with_connective
from tacitly.text.segmentation import segment
from tacitly.text.sentences import split_sentences

Splitter = Callable[[str], list[int]]
"""Gives the offsets at which a paragraph's sentences start."""
Outcome = tuple[set[int], set[int]]
"""What is right, and what was found."""


def _sentencex(text: str) -> list[int]:
    import sentencex

    return [found["start_index"] for found in sentencex.get_sentence_boundaries("en", text)]


def _blingfire(text: str) -> list[int]:
    import blingfire

    return [start for start, _ in blingfire.text_to_sentences_and_offsets(text)[1]]


def _syntok(text: str) -> list[int]:
    from syntok.segmenter import analyze

    return [sentence[0].offset for paragraph in analyze(text) for sentence in paragraph]


def _pysbd(text: str) -> list[int]:
    import pysbd

    return [found.start for found in pysbd.Segmenter(char_span=True).segment(text)]


SPLITTERS: dict[str, Splitter] = {
    "tacitly": lambda text: [start for start, _ in split_sentences(text)],
    "blingfire": _blingfire,
    "sentencex": _sentencex,
    "syntok": _syntok,
    "pysbd": _pysbd,
}


def _wrap(sentences: list[str], width: int) -> str:
    return textwrap.fill(" ".join(sentences), width, break_long_words=False, break_on_hyphens=False)


# How to write a paragraph's sentences, and what to put between paragraphs.
LAYOUTS: dict[str, tuple[Callable[[list[str]], str], str]] = {
    "Blank lines, not wrapped": (" ".join, "\n\n"),
    "Blank lines, wrapped at 72": (lambda sentences: _wrap(sentences, 72), "\n\n"),
    "Blank lines, wrapped at 40": (lambda sentences: _wrap(sentences, 40), "\n\n"),
    "Blank lines, one sentence a line": ("\n".join, "\n\n"),
    "One paragraph a line": (" ".join, "\n"),
    "Wrapped at 72, no blank lines": (lambda sentences: _wrap(sentences, 72), "\n"),
}


def paragraphs_of(document: Document) -> Iterator[list[Piece]]:
    for first, last in document.paragraphs:
        yield [(start, end) for start, end in document.sentences if first <= start < last]


def boundaries(text: str, starts: Iterable[int]) -> set[int]:
    """Inner boundaries as counts of the non-space characters before them, which layouts share."""
    counts = [0, *accumulate(not character.isspace() for character in text)]
    return {counts[start] for start in starts} - {0, counts[-1]}


def split_paragraphs(documents: list[Document], splitter: Splitter) -> Iterator[Outcome]:
    for document in documents:
        for sentences in paragraphs_of(document):
            offset = sentences[0][0]
            text = document.text[offset : sentences[-1][1]]
            gold = (start - offset for start, _ in sentences)
            yield boundaries(text, gold), boundaries(text, splitter(text))


def segment_layout(documents: list[Document], layout: str, unit: str) -> Iterator[Outcome]:
    write, gap = LAYOUTS[layout]
    for document in documents:
        text = gap.join(
            write([document.text[start:end] for start, end in sentences])
            for sentences in paragraphs_of(document)
        )
        gold, found = (
            boundaries(each.text, (start for start, _ in getattr(each, unit)))
            for each in (document, segment(Document(text=text)))
        )
        yield gold, found


def find_connectives(documents: list[Document]) -> Iterator[Outcome]:
    """Among sentences that follow another in their paragraph, those that a connective opens."""
    for document in documents:
        explicit = [
            (relation.arg1[0][0], relation.connective.spans[0][0])
            for relation in document.relations
            if relation.type == "Explicit" and relation.connective.spans
        ]
        later = [second for group in paragraphs_of(document) for _, second in pairwise(group)]
        gold = {
            start
            for start, end in later
            for arg1, connective in explicit
            if arg1 < start <= connective < end
            and not any(map(str.isalnum, document.text[start:connective]))
        }
        yield gold, {at for at, end in later if opens_with_connective(document.text[at:end])}


def score(outcomes: Iterable[Outcome]) -> list[str]:
    """The gold count, then precision, recall and F1 in percent."""
    total = Counter[str]()
    for gold, found in outcomes:
        total.update(gold=len(gold), found=len(found), right=len(gold & found))
    wholes = (total["found"], total["gold"], (total["found"] + total["gold"]) / 2)
    shares = (f"{100 * total['right'] / whole:.1f}" if whole else "-" for whole in wholes)
    return [str(total["gold"]), *shares]


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def splitter_rows(documents: list[Document]) -> Iterator[list[str]]:
    for name, splitter in SPLITTERS.items():
        try:
            yield [f"{name} {version(name)}", *score(split_paragraphs(documents, splitter))]
        except PackageNotFoundError:
            print(f"{name} is not installed, so it is left out.", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", help="KIND=PATH or a path; it must have gold sentences")
    parser.add_argument("--split", default="dev")
    arguments = parser.parse_args()
    try:
        corpus = read_corpus(arguments.corpus)
    except TacitlyError as error:
        parser.error(str(error))
    documents = [
        document
        for document in corpus.documents
        if document.split == arguments.split and document.sentences and document.paragraphs
    ]
    if not documents:
        parser.error(f"no document of split {arguments.split!r} has sentences and paragraphs")

    measures = ["Gold", "Precision", "Recall", "F1"]
    print_table(["Splitter", *measures], splitter_rows(documents))
    units = ("paragraphs", "sentences")
    print_table(
        ["Layout", "Paragraph F1", "Sentence F1"],
        (
            [layout, *(score(segment_layout(documents, layout, unit))[-1] for unit in units)]
            for layout in LAYOUTS
        ),
    )
    print_table(measures, [score(find_connectives(documents))])


if __name__ == "__main__":
    main()
