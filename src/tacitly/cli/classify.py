"""``tacitly classify``."""

from typing import Annotated

import typer

from tacitly.cli import results
from tacitly.files import refuse_overwriting


def classify(
    input: Annotated[
        str,
        typer.Argument(
            help="A table with arg1, arg2 and optionally context; or documents with relations."
        ),
    ],
    model: results.ModelOption = None,
    format: results.FormatOption = None,
    output: results.OutputOption = None,
    encoding: results.EncodingOption = None,
    device: results.DeviceOption = None,
) -> None:
    """Label the relations between given arguments, in input order."""
    from tacitly.corpora.userfiles.inputs import read_arguments
    from tacitly.parser import load

    refuse_overwriting(output, [input])
    documents = results.started(read_arguments(input, encoding=encoding))
    results.emit(load(model, device=device).label(documents), format, output)
