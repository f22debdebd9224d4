"""``tacitly parse``."""

from typing import Annotated, Literal

import typer

from tacitly.cli import results
from tacitly.files import refuse_overwriting


def parse(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="Text files, folders, JSON Lines with a text field, or - for standard input.",
        ),
    ],
    model: results.ModelOption = None,
    format: results.FormatOption = None,
    output: results.OutputOption = None,
    paragraphs: Annotated[
        Literal["auto", "blank-line", "line"],
        typer.Option(help="What ends a paragraph: a blank line, any line end, or detect which."),
    ] = "auto",
    cross_paragraphs: Annotated[
        bool, typer.Option("--cross-paragraphs", help="Seek relations between paragraphs too.")
    ] = False,
    encoding: results.EncodingOption = None,
    device: results.DeviceOption = None,
) -> None:
    """Find the implicit relations between neighbouring sentences."""
    from tacitly.corpora.userfiles.inputs import read_texts
    from tacitly.parser import load

    refuse_overwriting(output, inputs)
    texts = results.started(read_texts(inputs, encoding=encoding))
    parser = load(model, device=device)
    documents = parser.pipe(texts, paragraphs=paragraphs, cross_paragraphs=cross_paragraphs)
    footnote = "Not shown: lone sentences, and pairs that a connective like “however” joins."
    results.emit(documents, format, output, footnote=footnote)
