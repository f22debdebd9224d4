"""An experiment's figures as plain data: means, spread and significance."""

from collections.abc import Iterator
from statistics import mean, stdev
from typing import Literal

from pydantic import BaseModel

from tacitly.evaluation.counts import Measure
from tacitly.evaluation.significance import Bootstrap, difference_of, paired_t_test
from tacitly.experiments.plan import Cell, Plan
from tacitly.experiments.results import Result, Results
from tacitly.graph.statistics import GraphStatistics

SUBSETS = {"implicit": "all implicit relations", "between": "between sentences"}


class Figure(BaseModel):
    """One cell, in percent. One run has an ``interval``; several have a ``spread``."""

    runs: dict[str, float]
    """Under ``split/seed``."""
    mean: float
    spread: float | None
    """The standard deviation over runs."""
    interval: tuple[float, float] | None
    """95%, by resampling documents."""
    difference: float | None
    """From the reference row, on the runs that the two share."""
    p: float | None
    test: Literal["t-test", "bootstrap"] | None


class FilledRow(BaseModel):
    name: str
    figures: dict[str, Figure]
    published: dict[str, float]


class FilledTable(BaseModel):
    name: str
    title: str
    subset: str
    columns: list[str]
    reference: str | None
    rows: list[FilledRow]


class Summary(BaseModel):
    format: Literal[1] = 1
    title: str
    notes: list[str]
    signatures: list[str]
    tables: list[FilledTable]
    graph: dict[str, GraphStatistics]


def fill_tables(plan: Plan, results: Results, *, published: bool) -> Iterator[FilledTable]:
    """Each table that has a result, for each subset, from every seed that has been run."""
    for name, table in plan.experiment.tables.items():
        columns = plan.experiment.columns_of(table)
        for subset in SUBSETS:
            rows = []
            for row_name, row in table.rows.items():
                figures = {}
                for column in columns:
                    ours = _measures(plan, results, (name, row_name, column), subset)
                    against = table.reference if table.reference != row_name else None
                    theirs = _measures(plan, results, (name, against or "", column), subset)
                    if ours:
                        figures[column] = _figure(ours, theirs)
                cited = row.published if published and subset == "implicit" else {}
                if row.recipe or cited:
                    rows.append(FilledRow(name=row_name, figures=figures, published=cited))
            if any(row.figures for row in rows):
                yield FilledTable(
                    name=name,
                    title=table.title,
                    subset=subset,
                    columns=columns,
                    reference=table.reference,
                    rows=rows,
                )


def results_of(plan: Plan, results: Results, cell: Cell) -> Iterator[tuple[str, Result]]:
    """The finished runs behind a cell, each under ``split/seed``."""
    for system in plan.cells.get(cell, ()):
        key = system.key
        for (other, seed), result in sorted(results.by_run.items()):
            if other == key:
                yield f"{system.recipe.protocol.split}/{seed}", result


def _measures(plan: Plan, results: Results, cell: Cell, subset: str) -> dict[str, Measure]:
    column = plan.experiment.columns[cell[2]]
    return {
        run: measure
        for run, result in results_of(plan, results, cell)
        if (measure := result.measure(subset, column))
    }


def _figure(ours: dict[str, Measure], theirs: dict[str, Measure]) -> Figure:
    values = {run: 100 * measure.value for run, measure in ours.items()}
    interval = Bootstrap().interval(*ours.values()) if len(ours) == 1 else None
    paired = [run for run in ours if run in theirs]
    first, second = ([side[run] for run in paired] for side in (ours, theirs))
    difference = None
    if len(paired) > 1:
        difference = paired_t_test([m.value for m in first], [m.value for m in second])
    elif paired and len(first[0].counts) == len(second[0].counts):
        difference = Bootstrap().test(difference_of(first, second))
    return Figure(
        runs=values,
        mean=mean(values.values()),
        spread=stdev(values.values()) if len(values) > 1 else None,
        interval=(100 * interval[0], 100 * interval[1]) if interval else None,
        difference=100 * mean(ours[r].value - theirs[r].value for r in paired) if paired else None,
        p=difference.p if difference else None,
        test=("t-test" if len(paired) > 1 else "bootstrap") if difference else None,
    )
