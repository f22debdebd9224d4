"""GUM's gold coreference chains, on which the built-in linker is fitted and scored."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tacitly.corpora.treebanks import gdtb
from tacitly.corpora.treebanks.conllu import TokenizedText, read_conllu
from tacitly.document import Document, Piece
from tacitly.passages.passage import Node, Passage

WINDOW = 6

# "(7-person-..." opens a mention of entity 7, "7)" closes it, and "(7-person-...)" does both.
_BRACKET = re.compile(r"\((?P<opened>\d+)[^()]*(?P<shut>\))?|(?P<closed>\d+)\)")


def read_chains(source: TokenizedText) -> list[list[Piece]]:
    """The mentions of each entity, from the ``Entity`` attribute of the tokens."""
    starts: dict[str, list[int]] = defaultdict(list)
    chains: dict[str, list[Piece]] = defaultdict(list)
    for (start, end), misc in zip(source.tokens, source.misc, strict=True):
        brackets = misc.partition("Entity=")[2].partition("|")[0]
        for bracket in _BRACKET.finditer(brackets):
            entity = bracket["opened"] or bracket["closed"]
            if bracket["opened"]:
                starts[entity].append(start)
            if bracket["shut"] or bracket["closed"]:
                chains[entity].append((starts[entity].pop(), end))
    return list(chains.values())


def read_gum(root: Path, split: str) -> list[Document]:
    """The documents of one split that have text, with their gold ``chains``."""
    documents = []
    for document in gdtb.read(root).documents:
        if document.split == split:
            [source] = read_conllu(root / "dep" / f"{document.id}.conllu")
            documents.append(document.model_copy(update={"chains": read_chains(source)}))
    return documents


def windows(document: Document) -> Iterator[Passage]:
    """Each sentence but the first, after up to five that precede it."""
    nodes = tuple(Node.of(document, [sentence]) for sentence in document.sentences)
    for end in range(2, len(nodes) + 1):
        yield Passage(nodes[max(0, end - WINDOW) : end], document)


def implicit_passages(document: Document) -> Iterator[Passage]:
    """What CT-Net reads for each implicit relation; here nodes may be clauses."""
    for relation in document.relations:
        if relation.type == "Implicit":
            yield Passage.of(document, relation, context=WINDOW - 2)
