"""A system's output, set over the gold documents that it was made for."""

from collections.abc import Sequence
from pathlib import Path

from tacitly.corpora.reading import read_corpus
from tacitly.document import Document


def read_predictions(path: str | Path, gold: Sequence[Document]) -> list[Document]:
    """Read predictions in any format that we write, with offsets into the text of ``gold``."""
    return read_corpus(path).documents
