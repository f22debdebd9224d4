"""The output that ``parse`` and ``classify`` share."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tacitly.document import Document
    from tacitly.parser import Parser


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    html = "html"
    conll16 = "conll16"
    disrpt = "disrpt"
    pdtb3 = "pdtb3"


FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format",
        help="By default: table on a terminal, what *.csv, *.html or *.rels says, else jsonl.",
    ),
]


def emit(
    documents: Iterable["Document"],
    format: Format | None,
    output: Path | None,
    parser: "Parser",
    *,
    footnote: str = "",
) -> None:
    """Write documents as they come. Only a table has the footnote."""
    from tacitly.corpora.writing import write_documents, writing

    if format is None and output is None and sys.stdout.isatty():
        format = Format.table
    elif format is None and output and output.suffix.lower() in (".html", ".htm"):
        format = Format.html
    if format == Format.html:
        from tacitly.views.page import write_page

        with writing(output) as stream:
            write_page(map(parser.explain, documents), stream)
    elif format == Format.table:
        from rich.console import Console

        from tacitly.views.terminal import show_documents

        if output is None:
            show_documents(documents, Console(), footnote)
        else:
            with writing(output) as stream:
                show_documents(documents, Console(file=stream, width=100), footnote)
    else:
        write_documents(documents, output, format=format)
