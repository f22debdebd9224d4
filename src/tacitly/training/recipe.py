"""Recipes: TOML files that say what to train and how."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, ValidationError

from tacitly.errors import TacitlyError, explain
from tacitly.evaluation.protocol import Protocol
from tacitly.models.architectures import architecture
from tacitly.models.config import ModelConfig
from tacitly.models.locating import locate
from tacitly.settings import Settings
from tacitly.training.toml import Table, find, merge, nest, read_toml

FORMAT = 1
_SHIPPED = Path(__file__).parent / "recipes"


class TaskWeights(Settings):
    """Equation 6's alpha, beta and gamma. A task of weight 0 is left out."""

    implicit: PositiveFloat = 1.0
    explicit: NonNegativeFloat = 0.0
    connective: NonNegativeFloat = 0.0
    structure: NonNegativeFloat = 0.0
    """Finding signals, links and arguments, which only the joint architecture can."""


class Schedule(Settings):
    """The ``[training]`` table; docs/training.md explains each setting."""

    seed: int = Field(default=1, ge=0, lt=2**31)
    epochs: PositiveInt = 20
    patience: PositiveInt = 3
    batch_size: PositiveInt = 64
    optimizer: Literal["adam", "adamw", "adagrad"] = "adam"
    learning_rate: PositiveFloat = 0.001
    accumulator: NonNegativeFloat = 0.0
    decay: float = Field(default=1.0, gt=0, le=1)
    warmup: float = Field(default=0.0, ge=0, lt=1)
    clip: PositiveFloat = 5.0
    balance: float = Field(default=0.0, ge=0, le=1)
    downsample: bool = False
    adjust: float = Field(default=0.0, ge=0, le=1)
    alone: float = Field(default=0.0, ge=0, le=1)
    further: float = Field(default=1.0, gt=0, le=1)
    keep_implicit: bool = False
    without_genres: list[str] = Field(default_factory=list)
    average: float = Field(default=0.0, ge=0, lt=1)
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    tasks: TaskWeights = TaskWeights()


class Recipe(Settings):
    format: Literal[1] = 1
    description: str = ""
    architecture: str
    start: str | None = None
    """A model to go on training. It settles ``architecture`` and ``model``."""
    teacher: str | None = None
    """A model to distil."""
    export: bool = False
    """Whether to store the whole model in int8, so that it runs without PyTorch or the Hub."""
    model: dict[str, Any] = Field(default_factory=dict)
    protocol: Protocol = Protocol()
    training: Schedule = Schedule()


def read_recipe(
    source: str | Path,
    settings: Mapping[str, object] | None = None,
    *,
    beside: Path | None = None,
    replace: Mapping[str, str] | None = None,
) -> Recipe:
    """Read a shipped recipe or a file, then apply ``settings`` such as ``{"model.width": 64}``.

    A path is relative to the file ``beside``. ``replace`` names recipes that stand in for others.
    """
    table = merge(_inherit(source, beside, replace or {}, ()), nest(settings or {}))
    if isinstance(start := table.get("start"), str):
        table = _continuing(start, table)
    return check_recipe(table, f"{source} with the given settings" if settings else source)


def check_recipe(table: Table, place: object) -> Recipe:
    """Validate a recipe that extends no other, and fill in its defaults."""
    advice = "Set it in the recipe or with --set KEY=VALUE; the manual's training page lists them."
    try:
        recipe = Recipe.model_validate(table)
    except ValidationError as error:
        raise TacitlyError(f"{place}: {explain(error)} {advice}") from None
    try:
        model = architecture(recipe.architecture).settings_class.model_validate(recipe.model)
    except ValidationError as error:
        fault = explain(error, prefix="model", data=recipe.model)
        raise TacitlyError(f"{place}: {fault} {advice}") from None
    except TacitlyError as error:
        raise TacitlyError(f"{place}: {error}") from None
    # Spelling out the defaults keeps a stored recipe's meaning if they ever change.
    return recipe.model_copy(update={"model": model.model_dump(mode="json")})


def _continuing(start: str, table: Table) -> Table:
    config = ModelConfig.read(locate(start))
    if config.exported:
        raise TacitlyError(
            f"{start} is stored in int8, and cannot learn more. Adapt its teacher, and distil that."
        )
    settled = {"architecture": config.architecture, "model": config.settings}
    if given := [key for key in settled if key in table]:
        raise TacitlyError(f"`{given[0]}` comes from the model that `start` names. Leave it out.")
    protocol = config.protocol.model_dump(mode="json") | {"split": "own"}
    continued = merge({**settled, "protocol": protocol}, table)
    if isinstance(chosen := continued["protocol"], dict) and chosen["labels"] != protocol["labels"]:
        raise TacitlyError(
            "`protocol.labels` comes from the model that `start` names. Leave it out."
        )
    return continued


def _inherit(
    source: str | Path, beside: Path | None, replace: Mapping[str, str], children: tuple[Path, ...]
) -> Table:
    path = find(replace.get(str(source), source), shipped=_SHIPPED, kind="recipe", beside=beside)
    if path.resolve() in children:
        raise TacitlyError(f"{path}: this recipe extends itself. Remove one `extends` line.")
    table = read_toml(path, kind="recipe", version=FORMAT)
    if (parent := table.pop("extends", None)) is None:
        return table
    # A stand-in may itself extend the recipe that it replaces.
    remaining = {name: other for name, other in replace.items() if name != str(source)}
    return merge(_inherit(str(parent), path, remaining, (*children, path.resolve())), table)
