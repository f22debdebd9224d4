"""Experiment files: TOML that lays out tables whose rows are recipes."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from tacitly.errors import TacitlyError, explain, suggest
from tacitly.evaluation.labels import LabelSetName
from tacitly.evaluation.splits import SplitName
from tacitly.settings import Settings
from tacitly.training.toml import find, merge, read_toml

FORMAT = 1
_SHIPPED = Path(__file__).parent / "shipped"

MeasureName = Literal["macro-F1", "accuracy", "Comparison", "Contingency", "Expansion", "Temporal"]


class Column(Settings):
    """A score. A class as the ``measure`` means its F1; ``labels`` overrules the recipe's."""

    measure: MeasureName = "macro-F1"
    level: int = Field(default=1, ge=1, le=3)
    labels: LabelSetName | None = None
    seeds: list[int] | None = None
    """Overrules the table's seeds, which overrule the experiment's."""


class Row(Settings):
    """A system that we run or, without a recipe, one that the paper cites."""

    recipe: str | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    columns: list[str] | None = None
    """Those of the table's columns that are run for this row; by default, all."""
    published: dict[str, float] = Field(default_factory=dict)
    """The paper's figures on PDTB 2, by column."""


class Table(Settings):
    title: str = ""
    columns: list[str] | None = None
    """By default, all of the experiment's."""
    seeds: list[int] | None = None
    reference: str | None = None
    """The row that the others are tested against."""
    rows: dict[str, Row] = Field(min_length=1)


class GraphSection(Settings):
    sentences: int = Field(default=6, ge=2)
    published: str = ""


class Experiment(Settings):
    format: Literal[1] = 1
    title: str = "Experiment"
    seeds: list[int] = Field(default=[1], min_length=1)
    splits: list[SplitName] | None = None
    """By default, each recipe's own."""
    part: Literal["dev", "test"] = "test"
    replace: dict[str, str] = Field(default_factory=dict)
    """Recipes that stand in for others, also where those are extended."""
    settings: dict[str, Any] = Field(default_factory=dict)
    columns: dict[str, Column] = Field(default={"Macro-F1": Column()}, min_length=1)
    tables: dict[str, Table] = Field(min_length=1)
    graph: GraphSection | None = None

    def columns_of(self, table: Table) -> list[str]:
        return table.columns or list(self.columns)

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for name, table in self.tables.items():
            if table.reference and table.reference not in table.rows:
                hint = suggest(table.reference, table.rows)
                raise ValueError(f"tables.{name}.reference: no row {table.reference!r}. {hint}")
            used = [
                each
                for row in table.rows.values()
                for each in (*(row.columns or ()), *row.published)
            ]
            for column in (*self.columns_of(table), *used):
                if column not in self.columns:
                    hint = suggest(column, self.columns)
                    raise ValueError(f"tables.{name}: no column {column!r}. {hint}")
            for title, row in table.rows.items():
                if not (row.recipe or row.published):
                    raise ValueError(f"tables.{name}.rows.{title}: give it a recipe")
        return self


def read_experiment(source: str | Path, preset: str | None) -> tuple[Experiment, Path]:
    """Read a shipped experiment or a file, overlaid with a preset, and say where it is."""
    path = find(source, shipped=_SHIPPED, kind="experiment")
    table = read_toml(path, kind="experiment", version=FORMAT)
    presets = table.pop("presets", {})
    if not isinstance(presets, dict) or not all(isinstance(p, dict) for p in presets.values()):
        raise TacitlyError(f"{source}: write each preset as a table, such as [presets.small].")
    if preset is not None:
        if preset not in presets:
            hint = suggest(preset, presets) if presets else "It has none: leave the preset out."
            raise TacitlyError(f"{source}: no preset {preset!r}. {hint}")
        table = merge(table, presets[preset])
    try:
        return Experiment.model_validate(table), path
    except ValidationError as error:
        raise TacitlyError(f"{source}: {explain(error)}") from None
