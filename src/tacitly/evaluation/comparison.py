"""Test whether two systems differ."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tacitly.corpora import Corpus
from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.evaluation.benchmark import Benchmark, Predictions, Run
from tacitly.evaluation.counts import Measure
from tacitly.evaluation.end_to_end import SUBSETS
from tacitly.evaluation.protocol import Protocol
from tacitly.evaluation.report import Comparison, Contrast
from tacitly.evaluation.scoring import finder, punctuation_field, tallies
from tacitly.evaluation.significance import RESAMPLES, Bootstrap, difference_of, paired_t_test

Runs = str | Path | Sequence[Document] | Sequence[Predictions]
"""One system's predictions, or a list of them with one for each seed."""


class _Metric(NamedTuple):
    subset: str
    name: str
    level: int | None
    signature: str


def compare(
    corpus: Corpus | str | Path,
    first: Runs,
    second: Runs,
    *,
    protocol: Protocol | None = None,
    part: str | None = None,
    end_to_end: bool = False,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Comparison:
    """Compare two systems by a paired bootstrap over documents and a paired t-test over runs.

    ``first`` and ``second`` are each a predictions file, a list of documents, or a list of either
    with one entry for each seed, paired in order. The other arguments are those of ``evaluate``.
    """
    benchmark = Benchmark(corpus, protocol, part, Bootstrap(resamples, seed))
    if not end_to_end:
        benchmark.require_senses()
    sides = _read(benchmark, first, "first"), _read(benchmark, second, "second")
    measure = _end_to_end_measures if end_to_end else _sense_measures
    ours, theirs = ([dict(measure(benchmark, run)) for run in runs] for runs in sides)
    if len(ours) != len(theirs):
        benchmark.warnings.append(
            f"No t-test: it pairs runs, but the systems have {len(ours)} and {len(theirs)}."
        )
    left_out = benchmark.left_out()
    if end_to_end:
        left_out = finder(benchmark, sides[0][0], edge_punctuation=False).outside_label_set()
    warnings = (warning for runs in sides for run in runs for warning in run.warnings)
    return Comparison(
        signature=benchmark.sign(),
        settings=benchmark.settings,
        documents=len(benchmark.gold),
        left_out=left_out,
        warnings=list(dict.fromkeys([*benchmark.warnings, *warnings])),
        first=[run.name for run in sides[0]],
        second=[run.name for run in sides[1]],
        contrasts=[
            _contrast(benchmark, key, [run[key] for run in ours], [run[key] for run in theirs])
            for key in ours[0]
        ],
    )


def _read(benchmark: Benchmark, runs: Runs, side: str) -> list[Run]:
    if isinstance(runs, str | Path):
        return [benchmark.read(runs, side)]
    entries = list(runs)
    if not entries:
        raise TacitlyError(f"the {side} system has no predictions. Give at least one file.")
    if documents := [entry for entry in entries if isinstance(entry, Document)]:
        return [benchmark.read(documents, side)]
    return [
        benchmark.read(entry, f"{side} {number}")
        for number, entry in enumerate(entries, start=1)
        if not isinstance(entry, Document)
    ]


def _sense_measures(benchmark: Benchmark, run: Run) -> Iterator[tuple[_Metric, Measure]]:
    for subset, tally in tallies(benchmark, run, ()):
        where = f"subset:{subset}|level:{tally.level}"
        for name, measure in (("macro-F1", tally.macro_f1()), ("accuracy", tally.accuracy())):
            yield _Metric(subset, name, tally.level, f"{name}|{where}"), measure
        if tally.label_set.one_versus_rest:
            for label in sorted({label for each in tally.verdicts for label in each.acceptable}):
                signature = f"F1|label:{label}|{where}"
                yield _Metric(subset, f"{label} F1", tally.level, signature), tally.f1(label)


def _end_to_end_measures(benchmark: Benchmark, run: Run) -> Iterator[tuple[_Metric, Measure]]:
    variants = {edge: finder(benchmark, run, edge_punctuation=edge) for edge in (True, False)}
    for subset in SUBSETS:
        for edge_punctuation, found in variants.items():
            where = f"subset:{subset}|{punctuation_field(edge_punctuation)}"
            measures = found.measures(subset)
            for component in ("overall", "strict"):
                name = f"{component} F1{'' if edge_punctuation else ', trimmed'}"
                signature = f"F1|end-to-end:{component}|{where}"
                yield _Metric(subset, name, None, signature), measures[component]


def _contrast(
    benchmark: Benchmark, metric: _Metric, first: list[Measure], second: list[Measure]
) -> Contrast:
    ours, theirs = ([measure.value for measure in side] for side in (first, second))
    return Contrast(
        subset=metric.subset,
        metric=metric.name,
        level=metric.level,
        signature=benchmark.sign(metric.signature),
        first=ours,
        second=theirs,
        bootstrap=benchmark.bootstrap.test(difference_of(first, second)),
        t_test=paired_t_test(ours, theirs) if len(ours) == len(theirs) > 1 else None,
    )
