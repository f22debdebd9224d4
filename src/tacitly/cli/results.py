"""The options and the output that ``parse`` and ``classify`` share."""

import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tacitly.cli.console import warn

if TYPE_CHECKING:
    from tacitly.document import Document


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    conll16 = "conll16"
    disrpt = "disrpt"
    pdtb3 = "pdtb3"


ModelOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="A shipped name, a folder or a Hub id.")
]
FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format",
        help="By default: table on a terminal, csv for *.csv, disrpt for *.rels, else jsonl.",
    ),
]
OutputOption = Annotated[
    Path | None, typer.Option(metavar="PATH", help="Write here instead of to standard output.")
]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The input's character set, if it is misread.")
]
DeviceOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Such as cpu or cuda:1. By default, any GPU.")
]


def started(documents: Iterator["Document"]) -> Iterator["Document"]:
    """Read the first document now, so that a wrong file is reported before a model is loaded."""
    return chain(list(islice(documents, 1)), documents)


def emit(
    documents: Iterable["Document"],
    format: Format | None,
    output: Path | None,
    *,
    footnote: str = "",
) -> None:
    """Write documents as they come, and print their warnings. Only a table has the footnote."""
    from rich.console import Console

    from tacitly.corpora import write_documents
    from tacitly.files import replacing
    from tacitly.views.terminal import show_documents

    if format is None and output is None and sys.stdout.isatty():
        format = Format.table
    documents = _warning(documents)
    if format != Format.table:
        write_documents(documents, output, format=format)
    elif output is None:
        show_documents(documents, Console(), footnote)
    else:
        with replacing(output) as scratch, scratch.open("w", encoding="utf-8") as stream:
            show_documents(documents, Console(file=stream, width=100), footnote)


def _warning(documents: Iterable["Document"]) -> Iterator["Document"]:
    last: list[str] = []
    for document in documents:
        name = str(document.id)
        # Every row of a table carries the warnings about its file.
        for warning in (each for each in document.warnings if each not in last):
            warn(warning if warning.startswith(name) else f"{name}: {warning}")
        last = document.warnings
        yield document
