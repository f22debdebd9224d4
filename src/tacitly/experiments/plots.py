"""A table as a dot plot."""

from pathlib import Path

from tacitly.experiments.rendering import caption_of
from tacitly.experiments.summary import FilledTable
from tacitly.extras import require
from tacitly.files import replacing


def plot_table(table: FilledTable, path: Path) -> None:
    """A panel for each column: means with their spread or interval, and published figures."""
    figures = require("matplotlib.figure", extra="plots", purpose="Plotting")
    size = (2.5 + 2.4 * len(table.columns), 1.6 + 0.32 * len(table.rows))
    figure = figures.Figure(figsize=size, layout="constrained")
    panels = figure.subplots(1, len(table.columns), sharey=True, squeeze=False)[0]
    marks = {}
    for panel, column in zip(panels, table.columns, strict=True):
        for height, row in enumerate(table.rows):
            if ours := row.figures.get(column):
                spread = ours.spread or 0
                ends = ours.interval or (ours.mean - spread, ours.mean + spread)
                panel.hlines(height, *ends, color="C0", alpha=0.5)
                name = (
                    "one run, 95% interval" if ours.spread is None else "mean, standard deviation"
                )
                style = "o" if ours.spread is None else "s"
                [marks[name]] = panel.plot(ours.mean, height, style, color="C0")
            if column in row.published:
                [marks["published"]] = panel.plot(row.published[column], height, "x", color="C1")
        panel.set_title(column, parse_math=False, fontsize="medium")
        panel.grid(axis="x", alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    names = [row.name for row in table.rows]
    panels[0].set_yticks(range(len(names)), names, parse_math=False)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    figure.suptitle(caption_of(table), parse_math=False, fontsize="medium", wrap=True)
    figure.legend(marks.values(), marks, loc="outside lower center", ncols=3, frameon=False)
    with replacing(path) as scratch:
        figure.savefig(scratch, format="png", dpi=150)
