"""From documents to a file in any of our formats."""

import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from tacitly.document import Document
from tacitly.files import replacing


def write_documents(
    documents: Iterable[Document], output: Path | None = None, *, format: str = "jsonl"
) -> None:
    """Write documents as they come, to ``output`` or else to standard output."""
    write = import_module(f"tacitly.corpora.{format.replace('csv', 'table')}").write
    if output is None:
        write(documents, sys.stdout)
        return
    with replacing(output) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        write(documents, stream)
