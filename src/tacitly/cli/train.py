"""``tacitly train``."""

import logging
from pathlib import Path
from typing import Annotated

import typer

MaxStepsOption = Annotated[
    int | None, typer.Option(min=1, help="Stop each network after this many steps, as a trial.")
]
SettingsOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, as in model.width=64."),
]


def train(
    recipe: Annotated[str, typer.Argument(help="A shipped recipe, such as ctnet, or a TOML file.")],
    corpus: Annotated[
        list[str], typer.Option(metavar="KIND=PATH", help="What to train on. Repeatable.")
    ],
    output: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the model.")],
    max_steps: MaxStepsOption = None,
    seed: Annotated[int | None, typer.Option(help="Overrules the recipe's seed.")] = None,
    set_: SettingsOption = None,
) -> None:
    """Train a model, or resume the unfinished run in the output folder."""
    from tacitly.training import run
    from tacitly.training.hardware import Team
    from tacitly.training.toml import parse_settings

    settings = parse_settings(set_ or [])
    if not (leads := Team().leads):
        logging.getLogger("tacitly").setLevel(logging.ERROR)
    folder = run.train(recipe, corpus, output, seed=seed, max_steps=max_steps, settings=settings)
    if leads:
        print(folder)
