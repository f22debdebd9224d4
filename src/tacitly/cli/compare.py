"""``tacitly compare``."""

from typing import Annotated

import typer

from tacitly.cli.console import warn
from tacitly.cli.evaluate import (
    ContextOption,
    CorpusOption,
    EndToEndOption,
    Format,
    FormatOption,
    GoldOption,
    LabelsOption,
    ResamplesOption,
    SeedOption,
    SplitOption,
    chosen_protocol,
)
from tacitly.errors import TacitlyError

_VERSUS = "vs"


def compare(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE",
            help="Two prediction files, or one for each seed: a1 a2 a3 vs b1 b2 b3.",
        ),
    ],
    corpus: CorpusOption,
    split: SplitOption = None,
    labels: LabelsOption = None,
    gold: GoldOption = None,
    context: ContextOption = None,
    end_to_end: EndToEndOption = False,
    output_format: FormatOption = Format.text,
    resamples: ResamplesOption = 1000,
    seed: SeedOption = 0,
) -> None:
    """Test whether two systems differ, over documents and over seeds."""
    from tacitly import evaluation
    from tacitly.views.scores import show_comparison

    first, second = _sides(files)
    protocol, part = chosen_protocol(split, labels, gold, context)
    comparison = evaluation.compare(
        corpus,
        first,
        second,
        protocol=protocol,
        part=part,
        end_to_end=end_to_end,
        resamples=resamples,
        seed=seed,
    )
    for warning in comparison.warnings:
        warn(warning)
    print(comparison.to_json() if output_format == "json" else show_comparison(comparison))


def _sides(files: list[str]) -> tuple[list[str], list[str]]:
    if files.count(_VERSUS) == 1:
        middle = files.index(_VERSUS)
        return files[:middle], files[middle + 1 :]
    if len(files) == 2 and _VERSUS not in files:
        return files[:1], files[1:]
    raise TacitlyError(
        "cannot tell which files belong to which system. Give two files, or put `vs` between "
        "the systems: a1.jsonl a2.jsonl vs b1.jsonl b2.jsonl."
    )
