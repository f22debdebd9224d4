"""From an experiment's tables to the distinct runs that fill them."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tacitly.errors import TacitlyError, suggest
from tacitly.experiments.experiment import Experiment, Row
from tacitly.files import digest
from tacitly.training.recipe import Recipe, read_recipe
from tacitly.training.toml import flatten, nest

Cell = tuple[str, str, str]
"""A table's name, a row's and a column's."""


@dataclass(frozen=True)
class System:
    """A recipe on one split. Cells whose recipes are equal share a system, and so its runs."""

    name: str
    recipe: Recipe

    @cached_property
    def key(self) -> str:
        """The same on every machine, since files count by their content and not their place."""
        table = self.recipe.model_dump(mode="json")
        # A setting that a later release adds must not rename the runs made before it.
        table["training"] = self.recipe.training.model_dump(mode="json", exclude_defaults=True)
        settings = {
            key: _fingerprint(Path(value).expanduser()) if key.endswith("path") else value
            for key, value in flatten(table).items()
            if key not in ("description", "training.seed") and value is not None
        }
        return digest(json.dumps(settings, sort_keys=True))[:8]

    def seeded(self, seed: int) -> Recipe:
        schedule = self.recipe.training.model_copy(update={"seed": seed})
        return self.recipe.model_copy(update={"training": schedule})


class Plan:
    """``cells`` gives the systems behind each cell of each table, one for each split."""

    def __init__(self, experiment: Experiment, path: Path, settings: Mapping[str, object]) -> None:
        self.experiment = experiment
        self._path, self._settings = path, settings
        self._splits: Sequence[str | None] = experiment.splits or (None,)
        self.cells: dict[Cell, list[System]] = {
            (table_name, row_name, column): list(self._systems(row.recipe, row, column))
            for table_name, table in experiment.tables.items()
            for row_name, row in table.rows.items()
            if row.recipe
            for column in row.columns or experiment.columns_of(table)
        }

    def runs(
        self, tables: Collection[str], rows: Collection[str], seeds: Collection[int]
    ) -> list[tuple[System, int]]:
        """Each chosen system with each seed, once. An empty choice means all."""
        _check("table", tables, list(self.experiment.tables))
        cells = [cell for cell in self.cells if not tables or cell[0] in tables]
        _check("row", rows, list(dict.fromkeys(row for _, row, _ in cells)))
        runs: dict[tuple[str, int], tuple[System, int]] = {}
        for cell in (cell for cell in cells if not rows or cell[1] in rows):
            table, column = self.experiment.tables[cell[0]], self.experiment.columns[cell[2]]
            for seed in seeds or column.seeds or table.seeds or self.experiment.seeds:
                for system in self.cells[cell]:
                    runs.setdefault((system.key, seed), (system, seed))
        # Seed by seed, so that an experiment stopped early has whole tables.
        return sorted(runs.values(), key=lambda run: run[1])

    def _systems(self, recipe: str, row: Row, column: str) -> Iterator[System]:
        experiment = self.experiment
        labels = experiment.columns[column].labels
        for split in self._splits:
            protocol = {key: name for key, name in (("split", split), ("labels", labels)) if name}
            # What makes a row differ from the others comes last, so that nothing undoes it.
            settings = nest(
                experiment.settings, {"protocol": protocol}, self._settings, row.settings
            )
            read = read_recipe(recipe, settings, beside=self._path, replace=experiment.replace)
            yield System(Path(recipe).stem, read)


def _fingerprint(path: Path) -> str:
    if not path.is_file():  # A spaCy package, which its name identifies.
        return path.name
    with path.open("rb") as file:
        return digest(f"{path.stat().st_size} {file.read(1 << 20).hex()}")


def _check(kind: str, chosen: Collection[str], known: list[str]) -> None:
    for name in chosen:
        if name not in known:
            raise TacitlyError(f"no {kind} {name!r} to run. {suggest(name, known)}")
