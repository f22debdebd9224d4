"""What is kept of a finished run, and the folder that keeps it."""

from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ValidationError

from tacitly.errors import TacitlyError, explain
from tacitly.evaluation.counts import Measure, f1, macro_f1, mean
from tacitly.experiments.experiment import Column
from tacitly.files import replacing, write_text

RESULT = "result.json"
PREDICTIONS = "predictions.jsonl"


class Result(BaseModel):
    """A run's counts for each document, from which scores, intervals and tests all follow."""

    format: Literal[1] = 1
    system: str
    seed: int
    part: str
    max_steps: int | None
    data: str
    """A digest of the documents that were trained on and scored."""
    signature: str
    linker: str | None
    counts: dict[str, list[list[int]]]
    """Under ``subset/level/measure``."""

    def measure(self, subset: str, column: Column) -> Measure | None:
        counts = self.counts.get(f"{subset}/{column.level}/{column.measure}")
        formula = {"macro-F1": macro_f1, "accuracy": mean}.get(column.measure, f1)
        return None if counts is None else Measure(np.array(counts, dtype=float), formula)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise TacitlyError(
                f"{path}: {explain(error)} It is damaged, or from a newer Tacitly. Upgrade "
                "Tacitly, or delete the file to score that run again."
            ) from None


class Results:
    """The runs under an output folder that were scored on ``part`` after the same ``max_steps``."""

    def __init__(self, folder: Path, *, part: str, max_steps: int | None) -> None:
        self.folder, self.part, self.max_steps = folder, part, max_steps
        self.by_run: dict[tuple[str, int], Result] = {}
        self._places: dict[tuple[str, int], Path] = {}
        for path in sorted(folder.glob(f"runs/*/*/{RESULT}")):
            result = Result.read(path)
            if (result.part, result.max_steps) == (part, max_steps):
                self.by_run[result.system, result.seed] = result
                self._places[result.system, result.seed] = path.parent

    def place(self, name: str, system: str, seed: int) -> Path:
        trial = f"-steps-{self.max_steps}" if self.max_steps else ""
        return self.folder / "runs" / f"{name}-{system}" / f"{self.part}-seed-{seed}{trial}"

    def add(self, place: Path, result: Result) -> None:
        write_text(place / RESULT, result.model_dump_json() + "\n")
        self.by_run[result.system, result.seed] = result

    def take(self, other: "Results") -> None:
        """Copy the results and predictions that are new here."""
        for run, source in other._places.items():
            if run not in self.by_run:
                place = self.folder / source.relative_to(other.folder)
                if (source / PREDICTIONS).exists():
                    with replacing(place / PREDICTIONS) as scratch:
                        scratch.write_bytes((source / PREDICTIONS).read_bytes())
                self.add(place, other.by_run[run])
