"""``tacitly classify``."""

from typing import Annotated

import typer

from tacitly.cli import options, results
from tacitly.cli.batch import batch


def classify(
    input: Annotated[
        str,
        typer.Argument(
            help="A table with arg1, arg2 and optionally context; or documents with relations."
        ),
    ],
    format: results.FormatOption = None,
    output: options.Output = None,
    model: options.Model = None,
    device: options.Device = None,
    precision: options.Precision = "auto",
    encoding: options.Encoding = None,
) -> None:
    """Label the relations between given arguments, in input order."""
    from tacitly.corpora.userfiles.arguments import read_arguments
    from tacitly.parser import load

    with batch([input], output) as run:
        documents = run.started(read_arguments(input, encoding=encoding, on_error=run.fault))
        parser = load(model, device=device, precision=precision)
        labelled = parser.label(documents, on_error=run.fault)
        results.emit(run.watched(labelled), format, output, parser)
