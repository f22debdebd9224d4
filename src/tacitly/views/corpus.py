"""What ``corpus check`` and ``corpus get`` print."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from textwrap import fill

from rich.console import Console
from rich.progress import FileSizeColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from tacitly.corpora.checking import Counts, Findings
from tacitly.corpora.corpus import Skipped
from tacitly.corpora.releases import Release
from tacitly.corpora.treebanks.tokens import format_ranges, runs
from tacitly.document import RELATION_TYPES
from tacitly.escaping import printable

_EXAMPLES = 3


@contextmanager
def unpacking(name: str) -> Iterator[Callable[[int], None]]:
    """Yield a function that shows how much of an archive is done. Its size is not known."""
    console = Console(stderr=True)
    title = TextColumn("{task.description}", markup=False)
    columns = (SpinnerColumn(), title, FileSizeColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(printable(f"Downloading and unpacking {name}"), total=None)
        yield lambda size: bar.update(task, completed=size)


def show_release(release: Release) -> str:
    """Where a download is, how far it was verified, and its terms."""
    prose = (f"Version: {release.verified}", f"Terms: {release.terms}")
    return "\n".join(
        [
            printable(f"{release.name} is in {release.folder}"),
            *(fill(text, 80, break_long_words=False, break_on_hyphens=False) for text in prose),
            f"Use it as --corpus {release.name}",
        ]
    )


def show_findings(findings: Findings) -> str:
    """Counts first, then whatever deserves attention, and the verdict last."""
    read, skipped = findings.rows_read, len(findings.skipped)
    blocks = [
        [
            f"{findings.kind}: {findings.documents:,} documents, {findings.relations:,} relations",
            f"{read + skipped:,} rows: {read:,} read, {skipped:,} skipped",
        ],
        *_counts(findings.splits),
        list(_skipped(findings.skipped)),
        list(_oddities(findings.oddities)),
        list(_overlap(findings)),
        _published(findings),
        [f"Note: {note}" for note in findings.notes],
        [f"Failed: {failure}" for failure in findings.failures] or ["No damage found."],
    ]
    return printable("\n\n".join("\n".join(block) for block in blocks if block))


def _counts(splits: Mapping[str, Counts]) -> Iterator[list[str]]:
    def breakdown(title: str, counters: Sequence[Mapping[str, int]]) -> list[str]:
        names = sorted({name for counter in counters for name in counter})
        rows = [[name, *(counter.get(name, 0) for counter in counters)] for name in names]
        return _table([title, *splits], rows)

    parts = splits.values()
    rows: list[list[object]] = [
        ["Documents", *(part.documents for part in parts)],
        ["Rows", *(part.rows for part in parts)],
    ]
    for name in RELATION_TYPES:
        if any(part.types[name] for part in parts):
            rows.append([name, *(part.types[name] for part in parts)])
            if name == "Implicit":
                rows.append(["  between sentences", *(p.implicit_between_sentences for p in parts)])
    yield _table(["Split", *splits], rows if splits else [])
    yield breakdown("Implicit, by class", [part.implicit_classes for part in parts])
    for name in RELATION_TYPES:
        yield breakdown(f"{name}, by first sense", [part.senses.get(name, {}) for part in parts])


def _skipped(skipped: Sequence[Skipped]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for row in skipped:
        by_reason[row.reason].append(row)
    for reason, rows in by_reason.items():
        yield f"Skipped, {reason}: {len(rows):,} rows"
        # Whole files get skipped, so rows with nothing to tell them apart share a line.
        for (file, detail), group in groupby(rows, lambda row: (_split_place(row)[0], row.detail)):
            lines = [_split_place(row)[1] for row in group]
            if all(map(str.isdecimal, lines)):
                lines = [format_ranges(runs(int(line) - 1 for line in lines))]
            yield f"  {file}:{','.join(lines)}" + (f": {detail}" if detail else "")


def _split_place(row: Skipped) -> tuple[str, str]:
    file, _, line = row.place.rpartition(":")
    return file, line


def _oddities(oddities: Mapping[str, Sequence[str]]) -> Iterator[str]:
    for name, places in oddities.items():
        more = ", and more in --format json" if places[_EXAMPLES:] else ""
        yield f"Kept, though {name}: {len(places):,} ({', '.join(places[:_EXAMPLES])}{more})"


def _overlap(findings: Findings) -> Iterator[str]:
    for each in findings.overlap:
        yield (
            f"Overlap between {' and '.join(each.splits)}: {each.documents:,} documents, "
            f"{each.argument_pairs:,} pairs of arguments"
        )
    if not findings.overlap and len(findings.splits) > 1:
        yield "No overlap between splits."


def _published(findings: Findings) -> list[str]:
    rows = [
        [
            each.name + ("" if each.verified else " *"),
            each.published,
            each.found,
            "same" if each.found == each.published else "differs",
        ]
        for each in findings.published
    ]
    table = _table(["Published counts", "published", "found", ""], rows)
    return table and [*table, "* Unverified, or from a recount: a difference is no failure."]


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """Names on the left, numbers on the right. Without rows there is no table."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(header, *cells, strict=True))
    return [
        "  ".join([name.ljust(first), *map(str.rjust, rest, widths)]).rstrip()
        for name, *rest in ([header, *cells] if cells else [])
    ]
