"""A summary as Markdown and as LaTeX."""

import re
from collections.abc import Iterator

from tacitly.experiments.summary import SUBSETS, FilledRow, FilledTable, Summary

Grid = list[list[str]]

_KEY = (
    "Scores are percentages. Several runs show their mean ± standard deviation and their number "
    "n; one run shows its 95% bootstrap interval over documents. d is the difference from the "
    "table's reference row on the seeds and folds that they share, and p is from a paired t-test "
    "over those, uncorrected for multiple tests. If they share one, p is from a paired bootstrap "
    "over documents on that run alone, which ignores the seed's noise."
)
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "[": "{[}",
    "]": "{]}",
} | {character: f"\\{character}" for character in "&%$#_{}"}


def markdown(summary: Summary) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(map(_markdown_text, cells)) + " |"

    blocks = [f"# {_markdown_text(summary.title)}", _KEY, *map(_markdown_text, summary.notes)]
    for caption, (head, *rows) in _grids(summary):
        table = [line(head), "|" + "---|" * len(head), *map(line, rows)]
        blocks += [f"## {_markdown_text(caption)}", "\n".join(table)]
    if summary.signatures:
        blocks += ["## Signatures", "\n".join(f"- `{each}`" for each in summary.signatures)]
    return "\n\n".join(blocks) + "\n"


def latex(summary: Summary) -> str:
    """``table`` environments, which need the booktabs package."""

    def line(cells: list[str]) -> str:
        return " & ".join(map(_latex_text, cells)) + r" \\"

    notes = (_KEY, *summary.notes, *summary.signatures)
    lines = [f"% {' '.join(note.split())}" for note in notes]
    for caption, (head, *rows) in _grids(summary):
        lines += [
            "",
            r"\begin{table}\centering",
            rf"\begin{{tabular}}{{l{'r' * (len(head) - 1)}}}\toprule",
            line(head) + r" \midrule",
            *map(line, rows),
            r"\bottomrule\end{tabular}",
            rf"\caption{{{_latex_text(caption)}}}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def caption_of(table: FilledTable) -> str:
    title = f": {table.title}" if table.title else ""
    return f"Table {table.name}{title} ({SUBSETS[table.subset]})"


def _grids(summary: Summary) -> Iterator[tuple[str, Grid]]:
    for table in summary.tables:
        rows = [[row.name, *(_cell(row, each) for each in table.columns)] for row in table.rows]
        yield caption_of(table), [["System", *table.columns], *rows]
    if summary.graph:
        types = list(next(iter(summary.graph.values())).mean_edges_by_type)
        grid = [["Part", "Relations", "With a WordNet synonym edge", "Edges", *types]]
        for part, graphs in summary.graph.items():
            means = (graphs.mean_edges, *graphs.mean_edges_by_type.values())
            counts = [part, f"{graphs.n_passages:,}", f"{graphs.synonym_share:.1%}"]
            grid.append([*counts, *(f"{each:.1f}" for each in means)])
        yield "The association graphs of implicit relations, on average", grid


def _cell(row: FilledRow, column: str) -> str:
    parts = []
    if figure := row.figures.get(column):
        if figure.spread is not None:
            parts.append(f"{figure.mean:.1f} ± {figure.spread:.1f}, n={len(figure.runs)}")
        else:
            interval = " [{:.1f}, {:.1f}]".format(*figure.interval) if figure.interval else ""
            parts.append(f"{figure.mean:.1f}{interval}")
        if figure.difference is not None:
            parts.append(f"d={figure.difference:+.1f}")
        if figure.p is not None:
            parts.append("p<0.01" if figure.p < 0.01 else f"p={figure.p:.2f}")
    if column in row.published:
        parts.append(f"published {row.published[column]:.2f}")
    return ", ".join(parts) or "-"


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\|*`]|<(?![\d ])|\](?=\()", r"\\\g<0>", " ".join(text.split()))


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))
