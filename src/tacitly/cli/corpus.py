"""``tacitly corpus``: download, inspect and convert corpora."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tacitly.cli.console import warn
from tacitly.cli.evaluate import Format, LabelsOption, chosen_protocol
from tacitly.errors import TacitlyError
from tacitly.files import refuse_overwriting

if TYPE_CHECKING:
    from tacitly.corpora import Corpus
    from tacitly.document import Document

app = typer.Typer(no_args_is_help=True, help="Download, inspect and convert corpora.")


class Target(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    conll16 = "conll16"
    disrpt = "disrpt"
    pdtb3 = "pdtb3"


Source = Annotated[
    str,
    typer.Argument(
        metavar="KIND=PATH",
        help="KIND is gdtb, discogem, pdtb2, pdtb3, conll16, disrpt, jsonl or table; a bare path "
        "is detected. Append ,raw=FOLDER if the raw text is kept elsewhere.",
    ),
]


@app.command()
def get(
    name: Annotated[str, typer.Argument(metavar="NAME", help="gdtb, discogem or ted-mdb.")],
    mirror: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="TACITLY_CORPUS_MIRROR",
            help="A server to ask in place of https://codeload.github.com.",
        ),
    ] = None,
) -> None:
    """Download an open corpus, verify it and print its terms. Its name then works as a corpus."""
    from tacitly.corpora.download import download
    from tacitly.views.corpus import show_release, unpacking

    with unpacking(name) as progress:
        release = download(name, mirror=mirror, progress=progress)
    print(show_release(release))


@app.command()
def check(
    source: Source,
    output_format: Annotated[
        Format, typer.Option("--format", help="JSON holds every figure.")
    ] = Format.text,
) -> None:
    """Count a corpus, and list skipped rows, bad offsets and overlap. Damage exits with 1."""
    from tacitly.corpora import checking
    from tacitly.corpora.reading import read_quietly
    from tacitly.views.corpus import show_findings

    findings = checking.check(read_quietly(source))
    print(json.dumps(findings.to_dict()) if output_format == "json" else show_findings(findings))
    if findings.failures:
        raise typer.Exit(1)


@app.command()
def convert(
    source: Source,
    output_format: Annotated[
        Target | None,
        typer.Option("--format", help="By default, csv for *.csv, disrpt for *.rels, else jsonl."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Write here, not to standard output. pdtb3 is a folder."),
    ] = None,
    split: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="One part (train, dev, test), a split of the Wall Street Journal to mark (ji, "
            "lin, pk, fu, fold-0 to fold-11), or both, as in ji:test. By default, everything.",
            rich_help_panel="Protocol",
        ),
    ] = None,
    labels: LabelsOption = None,
) -> None:
    """Write a corpus in another format."""
    from tacitly.corpora import read_corpus, write_documents
    from tacitly.corpora.reading import locate

    refuse_overwriting(output, locate(source)[1:])
    write_documents(_select(read_corpus(source), split, labels), output, format=output_format)


def _select(corpus: "Corpus", split: str | None, labels: str | None) -> list["Document"]:
    from tacitly.evaluation.protocol import relabel
    from tacitly.evaluation.splits import divide

    protocol, part = chosen_protocol(split, labels, None, None)
    documents = corpus.documents
    if part or protocol.split != "own":
        division = divide(corpus, protocol.split)
        for note in division.notes:
            warn(note)
        if protocol.split != "own":
            for document, parts in zip(documents, division.parts, strict=True):
                document.split = parts[0] if parts else None
        if part and not (documents := division.take(part)):
            known = ", ".join(division.sizes())
            raise TacitlyError(f"the corpus has no part {part!r}. Choose from: {known}.")
    if protocol.labels == "full":
        return documents
    relabelled = relabel(documents, protocol)
    before, after = (sum(len(each.relations) for each in all_) for all_ in (documents, relabelled))
    if after < before:
        warn(f"Left out {before - after:,} relations that have no sense in {protocol.labels}.")
    return relabelled
