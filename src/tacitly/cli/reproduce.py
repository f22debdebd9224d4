"""``tacitly reproduce``."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from tacitly.cli.train import MaxStepsOption, SettingsOption

logger = logging.getLogger("tacitly")


def reproduce(
    experiment: Annotated[str, typer.Argument(help="ctnet, grn, or a TOML file of your own.")],
    corpus: Annotated[str, typer.Option(metavar="KIND=PATH", help="What to train and score on.")],
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default, runs/reproduce-EXPERIMENT.")
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as reduced, which fits two cores.")
    ] = None,
    table: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run only this table. Repeatable.")
    ] = None,
    row: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run only this row. Repeatable.")
    ] = None,
    seed: Annotated[
        list[int] | None, typer.Option(min=0, max=2**31 - 1, help="Run only this seed. Repeatable.")
    ] = None,
    set_: SettingsOption = None,
    max_steps: MaxStepsOption = None,
    merge: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR", help="First take the finished runs of this folder. Repeatable."
        ),
    ] = None,
    estimate_only: Annotated[
        bool, typer.Option("--estimate-only", help="Say how long it would take, and stop.")
    ] = False,
    report_only: Annotated[
        bool, typer.Option("--report-only", help="Write the tables of the finished runs, and stop.")
    ] = False,
) -> None:
    """Run a paper's tables, or your own grid of recipes, seeds and folds. It resumes."""
    from tacitly.escaping import printable
    from tacitly.experiments.reproduce import Reproduction
    from tacitly.training.toml import parse_settings

    reproduction = Reproduction(
        experiment,
        corpus,
        (output or Path("runs", f"reproduce-{Path(experiment).stem}")).expanduser(),
        preset=preset,
        settings=parse_settings(set_ or []),
        max_steps=max_steps,
    )
    for folder in merge or []:
        reproduction.merge(folder)
    runs = reproduction.pending(table or [], row or [], seed or [])
    if report_only and runs:
        logger.warning("%d runs are still to do, and missing from the tables.", len(runs))
    elif runs or estimate_only:
        logger.info("Timing a few steps of each system.")
        hours, minutes = divmod(round(reproduction.runner.estimate(runs) / 60), 60)
        estimate = f"{len(runs)} runs to do: about {hours} h {minutes} min if none stops early."
        if estimate_only:
            print(estimate)
            return
        logger.info(estimate)
        reproduction.run(runs)
    print(printable(reproduction.write()), end="")
