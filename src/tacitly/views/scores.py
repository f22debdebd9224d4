"""Reports and comparisons as plain text that fits 80 columns. Scores appear as percentages."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from statistics import fmean

from rich.cells import cell_len

from tacitly.escaping import printable
from tacitly.evaluation.report import (
    Comparison,
    Contrast,
    EndToEndScores,
    Report,
    Retrieval,
    Score,
    SenseScores,
)
from tacitly.evaluation.senses import NO_LABEL
from tacitly.evaluation.significance import Difference

WIDTH = 80
_GAP = "  "
_IN_DETAIL = ("implicit", "between", "all")
_SUBSETS = {
    "implicit": "Implicit",
    "between": "Implicit, between sentences",
    "all": "All types",
    "explicit": "Explicit",
    "non-explicit": "Non-explicit",
}
_COMPONENTS = {"arguments": "Both arguments", "strict": "Overall, without quirks"}

Row = Sequence[str]


def show_report(report: Report, *, level: int = 1) -> str:
    """Headline scores, then each label's scores and the confusion matrix at one level."""
    blocks = [_heading(_one_line(report.system), report)]
    if report.senses:
        blocks += [_headlines(report.senses), _probabilities(report.senses)]
    for scores in report.senses:
        if scores.level == level and scores.subset in _IN_DETAIL:
            blocks += [_labels(scores), *_confusion(scores)]
    for edge_punctuation, group in groupby(report.end_to_end, lambda each: each.edge_punctuation):
        blocks.append(_end_to_end(group, edge_punctuation))
    return _page(blocks, report)


def show_comparison(comparison: Comparison) -> str:
    """Both systems' means, their difference and its p-values, a metric a row."""
    runs = [
        f"{side}{number if len(names) > 1 else ''}: {_one_line(name)}"
        for side, names in (("A", comparison.first), ("B", comparison.second))
        for number, name in enumerate(names, start=1)
    ]
    paired = any(contrast.t_test for contrast in comparison.contrasts)
    rows: list[Row] = [["", "A", "B", "A - B", "", "p", *["t-test p"] * paired]]
    for subset, contrasts in groupby(comparison.contrasts, lambda each: each.subset):
        rows += [[_subset(subset)], *(_contrast(contrast) for contrast in contrasts)]
    legend = ["p is from a paired bootstrap over documents. Tests are two-sided."]
    return _page([_heading("A against B", comparison), runs, _table(rows), legend], comparison)


def _heading(subject: str, result: Report | Comparison) -> list[str]:
    settings, plural = result.settings, "" if result.documents == 1 else "s"
    part = _one_line(str(settings["part"]))
    lines = [f"{subject} on {settings['corpus']} ({part}), {result.documents:,} document{plural}"]
    if result.left_out:
        counts = [f"{count:,} {kind}" for kind, count in sorted(result.left_out.items())]
        lines += _fill(f"Left out, with no sense in the label set: {', '.join(counts)}", " ")
    return lines


def _page(blocks: Iterable[list[str]], result: Report | Comparison) -> str:
    footer = [
        "Brackets hold 95% bootstrap intervals over documents. Signature:",
        *_fill(_one_line(result.signature), "|"),
    ]
    return "\n\n".join("\n".join(block) for block in (*blocks, footer) if block)


def _headlines(senses: Sequence[SenseScores]) -> list[str]:
    rows: list[Row] = [["", "Level", "Gold", "Macro-F1", "Accuracy"]]
    for name, scores in _named(senses):
        figures = _estimate(scores.macro_f1), _estimate(scores.accuracy)
        rows.append([name, str(scores.level), f"{scores.relations:,}", *figures])
    unanswered = [
        f"{_subset(scores.subset)}: {scores.missing:,} without a prediction count as wrong."
        for scores in senses
        if scores.missing and scores.level == 1 and scores.subset in ("implicit", "all")
    ]
    return _table(rows) + unanswered


def _probabilities(senses: Sequence[SenseScores]) -> list[str]:
    shown = [
        scores
        for scores in senses
        if scores.subset in _IN_DETAIL
        and (scores.calibration_error or scores.distribution_distance)
    ]
    columns = {
        "Calibration error": [scores.calibration_error for scores in shown],
        "Distance to votes": [scores.distribution_distance for scores in shown],
    }
    columns = {title: column for title, column in columns.items() if any(column)}
    rows = [
        [name, str(scores.level), *(_estimate(column[index]) for column in columns.values())]
        for index, (name, scores) in enumerate(_named(shown))
    ]
    return _table([["", "Level", *columns], *rows]) if rows else []


def _named(senses: Sequence[SenseScores]) -> Iterator[tuple[str, SenseScores]]:
    """Name each subset on its first row only."""
    for subset, group in groupby(senses, lambda scores: scores.subset):
        for index, scores in enumerate(group):
            yield ("" if index else _subset(subset)), scores


def _labels(scores: SenseScores) -> list[str]:
    rows = [[_short(label), *_retrieval(each)] for label, each in scores.labels.items()]
    return _table([[_subset(scores.subset), "Gold", "Said", "P", "R", "F1"], *rows])


def _confusion(scores: SenseScores) -> Iterator[list[str]]:
    """The matrix, in as many blocks of columns as the width needs."""
    said = {label for row in scores.confusion.values() for label in row}
    labels = sorted((said | set(scores.confusion)) - {NO_LABEL})
    if scores.level == 1:
        titles, names = labels, labels
    else:
        titles = [str(number) for number in range(1, len(labels) + 1)]
        names = [f"{title:>2} {_short(label)}" for title, label in zip(titles, labels, strict=True)]
    columns = list(zip(labels, titles, strict=True)) + [(NO_LABEL, NO_LABEL)] * (NO_LABEL in said)
    stub = ["Gold \\ predicted", *names]
    block = [stub]
    for predicted, title in columns:
        counts = (scores.confusion.get(gold, {}).get(predicted) for gold in labels)
        column = [title, *(str(count or ".") for count in counts)]
        if sum(max(map(len, each)) + len(_GAP) for each in (*block, column)) > WIDTH + len(_GAP):
            yield _table(list(zip(*block, strict=True)))
            block = [stub]
        block.append(column)
    yield _table(list(zip(*block, strict=True)))


def _end_to_end(subsets: Iterable[EndToEndScores], edge_punctuation: bool) -> list[str]:
    title = "As in CoNLL 2016" if edge_punctuation else "Ignoring edge punctuation"
    rows: list[Row] = [[title, "Gold", "Said", "P", "R", "F1"]]
    for scores in subsets:
        if any(each.gold or each.predicted for each in scores.components.values()):
            rows.append([_subset(scores.subset)])
            for name, each in scores.components.items():
                if each.gold or each.predicted:
                    rows.append([f"  {_COMPONENTS.get(name, name.title())}", *_retrieval(each)])
    return _table(rows)


def _contrast(contrast: Contrast) -> Row:
    first, second = fmean(contrast.first), fmean(contrast.second)
    test = contrast.bootstrap
    return [
        f"  {f'Level {contrast.level} ' if contrast.level else ''}{contrast.metric}",
        _percent(first),
        _percent(second),
        f"{100 * (first - second):+z.1f}",
        f"[{100 * test.low:+z.1f}, {100 * test.high:+z.1f}]" if test else "",
        _p_value(test),
        _p_value(contrast.t_test) if contrast.t_test else "",
    ]


def _p_value(test: Difference | None) -> str:
    if test is None:
        return "-"
    return "<0.001" if test.p < 0.001 else f"{test.p:.3f}"


def _retrieval(scores: Retrieval) -> Row:
    shares = _percent(scores.precision.value), _percent(scores.recall.value)
    return [f"{scores.gold:,}", f"{scores.predicted:,}", *shares, _estimate(scores.f1)]


def _estimate(score: Score | None) -> str:
    if score is None:
        return "-"
    if score.low is None or score.high is None:
        return _percent(score.value)
    low, high = (_percent(end).replace("100.0", "100") for end in (score.low, score.high))
    return f"{_percent(score.value)} [{low:>4}, {high:>4}]"


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def _subset(name: str) -> str:
    kind, _, value = name.partition(":")
    return _SUBSETS.get(name) or f"{'Genre' if kind == 'genre' else 'Type'} {_one_line(value)}"


def _short(label: str) -> str:
    """A label by its last part, as papers name it."""
    return label.rpartition(".")[2]


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _table(rows: Sequence[Row]) -> list[str]:
    """Names to the left and figures to the right. A row of one cell is a subheading."""
    body = [row for row in rows if len(row) > 1]
    widths = [
        max(cell_len(row[column]) for row in body if column < len(row))
        for column in range(max(map(len, body)))
    ]
    room = min(widths[0], WIDTH - sum(widths[1:]) - len(_GAP) * len(widths[1:]))
    lines = []
    for name, *cells in rows:
        if cells and cell_len(name) > room:  # A long name gets a line of its own.
            lines.append(name)
            name = ""
        figures = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=False))
        lines.append(_GAP.join([name + " " * (room - cell_len(name)), *figures]).rstrip())
    return lines


def _fill(text: str, separator: str) -> list[str]:
    """Break a line after a separator wherever it would grow too long."""
    lines = [""]
    for field in text.split(separator):
        if lines[-1] and len(lines[-1]) + len(field) >= WIDTH:
            lines.append("")
        lines[-1] += field + separator
    lines[-1] = lines[-1].removesuffix(separator)
    return [line.rstrip() for line in lines]
