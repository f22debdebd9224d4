"""``tacitly distribute``."""

from pathlib import Path
from typing import Annotated

import typer

from tacitly.cli import options


def distribute(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="JSON Lines or Parquet files, or folders of them."),
    ],
    output: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the results.")],
    address: Annotated[
        str | None, typer.Option(help="A Ray cluster's address, or auto. By default, this machine.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Each has one model. By default, one for each core.")
    ] = None,
    model: options.Model = None,
    text_column: options.TextColumn = "text",
    markup: options.Markup = "auto",
    paragraphs: options.Paragraphs = "auto",
    cross_paragraphs: options.CrossParagraphs = False,
    skip_non_english: options.SkipNonEnglish = False,
    type_: options.Types = None,
    sense: options.Senses = None,
    min_confidence: options.MinConfidence = 0,
) -> None:
    """Parse a corpus on many cores or machines, with Ray Data. Run again, it resumes."""
    from tacitly.cli.batch import Batch
    from tacitly.integrations import ray

    run = Batch(output, None)
    tally = ray.distribute(
        inputs,
        output,
        model=model,
        address=address,
        workers=workers,
        text_column=text_column,
        on_error=run.fault,
        markup=markup,
        paragraphs=paragraphs,
        cross_paragraphs=cross_paragraphs,
        skip_non_english=skip_non_english,
        types=type_ or (),
        senses=sense or (),
        min_confidence=min_confidence,
    )
    run.good, run.foreign = tally["documents"], tally["not_english"]
    print(output)
    run.conclude()
