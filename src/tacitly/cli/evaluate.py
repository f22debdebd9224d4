"""``tacitly evaluate``, and the options that ``compare`` shares with it."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from tacitly.cli import options
from tacitly.cli.console import warn
from tacitly.errors import TacitlyError, suggest
from tacitly.files import refuse_overwriting

if TYPE_CHECKING:
    from tacitly.evaluation import Protocol
    from tacitly.parser import Parser


class Format(StrEnum):
    text = "text"
    json = "json"


def _protocol_option(metavar: str, text: str) -> object:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Protocol")


CorpusOption = Annotated[
    str, typer.Option(metavar="KIND=PATH", help="The gold corpus. A bare path is detected.")
]
SplitOption = Annotated[
    str | None,
    _protocol_option(
        "NAME",
        "The part to score (test, the default; dev; train; all), a split of the Wall Street "
        "Journal (ji, lin, pk, fu, fold-0 to fold-11), or both, as in lin:dev.",
    ),
]
LabelsOption = Annotated[
    str | None,
    _protocol_option(
        "SET", "full, 4-way, one-vs-rest, one-vs-rest+entrel, 11-way, 14-way or conll15."
    ),
]
GoldOption = Annotated[
    str | None, _protocol_option("RULE", "Which of several gold senses is right: any or first.")
]
ContextOption = Annotated[
    str | None,
    _protocol_option(
        "AMOUNT", "What the system sees, or saw, beside the arguments: none, preceding or all."
    ),
]
EndToEndOption = Annotated[
    bool, typer.Option("--end-to-end", help="Score finding relations in raw text, as CoNLL 2016.")
]
FormatOption = Annotated[Format, typer.Option("--format", help="JSON holds every figure.")]
ResamplesOption = Annotated[int, typer.Option(min=1, help="How often the bootstrap draws.")]
SeedOption = Annotated[int, typer.Option(min=0, help="The bootstrap's seed.")]


def evaluate(
    corpus: CorpusOption,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A shipped name, a folder or a Hub id.")
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Any system's output, instead of a model.")
    ] = None,
    precision: options.Precision = "auto",
    split: SplitOption = None,
    labels: LabelsOption = None,
    gold: GoldOption = None,
    context: ContextOption = None,
    end_to_end: EndToEndOption = False,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="type|genre", help="Also break scores down by this. Repeatable."),
    ] = None,
    level: Annotated[
        int, typer.Option(min=1, max=3, help="The sense level of the per-label tables.")
    ] = 1,
    save_predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep what was scored, for `compare`.")
    ] = None,
    output_format: FormatOption = Format.text,
    resamples: ResamplesOption = 1000,
    seed: SeedOption = 0,
) -> None:
    """Score a model, or any system's output. A model's own protocol is the default."""
    from tacitly import evaluation
    from tacitly.corpora import read_corpus, write_documents
    from tacitly.views.scores import show_report

    if (model is None) == (predictions is None):
        raise TacitlyError(
            "give either --model (such as --model ctnet) or --predictions FILE, and not both."
        )
    refuse_overwriting(save_predictions, [corpus, corpus.partition("=")[2], predictions])
    protocol, part = chosen_protocol(split, labels, gold, context)
    report = evaluation.evaluate(
        read_corpus(corpus),  # Before the model, which is slow to load.
        model=None if model is None else _load(model, precision),
        predictions=predictions,
        protocol=protocol,
        part=part,
        by=by or (),
        end_to_end=end_to_end,
        resamples=resamples,
        seed=seed,
    )
    for warning in report.warnings:
        warn(warning)
    if level > 1 and all(scores.level != level for scores in report.senses):
        warn(f"There are no scores at level {level}: these labels or scores do not go so deep.")
    try:
        if save_predictions:
            write_documents(report.predictions, save_predictions)
    finally:  # The scores may have taken long, so a full disk must not cost them too.
        print(report.to_json() if output_format == "json" else show_report(report, level=level))


def chosen_protocol(
    split: str | None, labels: str | None, gold: str | None, context: str | None
) -> tuple["Protocol", str | None]:
    """The protocol with only the fields that the user set, and the part if one was named."""
    from tacitly.evaluation import Protocol

    choices = {name: get_args(field.annotation) for name, field in Protocol.model_fields.items()}
    scheme, colon, part = (split or "").partition(":")
    if not colon and scheme.lower() not in choices["split"] and "fold" not in scheme.lower():
        scheme, part = "", scheme
    given = {"split": scheme, "labels": labels, "gold": gold, "context": context}
    chosen = {name: value.lower() for name, value in given.items() if value}
    for name, value in chosen.items():
        if value not in choices[name]:
            raise TacitlyError(
                f"--{name}: unknown value {value!r}. {suggest(value, choices[name])}"
            )
    return Protocol.model_validate(chosen), part or None


def _load(model: str, precision: options.Precision) -> "Parser":
    from tacitly.parser import load

    return load(model, precision=precision)
