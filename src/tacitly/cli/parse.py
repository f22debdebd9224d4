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
    type_: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="NAME", help="Keep only such as Implicit. Repeatable."),
    ] = None,
    sense: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Keep only such as Cause or Comparison. Repeatable."),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(metavar="0..1", help="Keep only relations at least this sure.")
    ] = 0,
    encoding: results.EncodingOption = None,
    device: results.DeviceOption = None,
) -> None:
    """Find the relations in raw text, and give their senses."""
    from tacitly.corpora.userfiles.inputs import read_texts
    from tacitly.parser import load

    refuse_overwriting(output, inputs)
    texts = results.started(read_texts(inputs, encoding=encoding))
    parser = load(model, device=device)
    documents = parser.pipe(
        texts,
        paragraphs=paragraphs,
        cross_paragraphs=cross_paragraphs,
        types=type_ or (),
        senses=sense or (),
        min_confidence=min_confidence,
    )
    footnote = "Not shown: lone sentences, and pairs that a connective like “however” joins."
    results.emit(documents, format, output, footnote="" if "Explicit" in parser.types else footnote)
