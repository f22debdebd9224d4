"""GDTB (Liu et al. 2024): PDTB 3 relations over the GUM corpus, and over GENTLE."""

from pathlib import Path

from tacitly.corpora.conllu import TokenizedText, read_conllu
from tacitly.corpora.corpus import Corpus, Skipped, merge_rows
from tacitly.document import SENSELESS_TYPES, Connective, Document, Relation

_GOLD = "rst/gdtb/pdtb/gold"


def read(root: Path) -> Corpus:
    """Read a GUM checkout. The text comes from ``dep/``, since GDTB's own copy is tokenised."""
    splits = _read_splits(root / "splits.md")
    corpus = Corpus("gdtb")
    for path in sorted((root / _GOLD).glob("*/*")):
        [source] = read_conllu(root / "dep" / f"{path.name}.conllu")
        withheld = not source.text.strip("_ \n")
        relations = []
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            columns = [column.strip() for column in line.split("|")]
            if withheld:
                corpus.skipped.append(Skipped(f"{path}:{number}", "text withheld"))
            elif columns[0] not in SENSELESS_TYPES and columns[8] == "NoRel":
                corpus.skipped.append(Skipped(f"{path}:{number}", "sense is NoRel"))
            else:
                relations.append(_relation(columns, source))
        corpus.rows_read += len(relations)
        if not withheld:
            corpus.documents.append(
                Document(
                    id=path.name,
                    text=source.text,
                    paragraphs=source.paragraphs,
                    sentences=source.sentences,
                    relations=merge_rows(relations),
                    annotated=["connectives", "neighbours"],
                    split=splits.get(path.name),
                    genre=path.name.split("_")[1],
                )
            )
    return corpus


def _relation(columns: list[str], source: TokenizedText) -> Relation:
    _, connective, arg1, arg2 = columns[32].split(";")
    senseless = columns[0] in SENSELESS_TYPES
    return Relation(
        type=columns[0],
        arg1=source.span(arg1),
        arg2=source.span(arg2),
        connective=Connective(
            text="" if senseless else columns[7],
            spans=[] if connective == "_" else source.span(connective),
        ),
        senses=[] if senseless else [columns[8]],
    )


def _read_splits(path: Path) -> dict[str, str]:
    splits, split = {}, ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("## "):
            split = line[3:].strip()
        elif line.strip().startswith("* "):
            splits[line.strip()[2:]] = split
    return splits
