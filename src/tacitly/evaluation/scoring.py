"""Score a model, or any system's predictions, against a corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from math import isnan
from pathlib import Path

from tacitly.corpora import Corpus
from tacitly.errors import TacitlyError, suggest
from tacitly.evaluation.benchmark import Benchmark, Predictions, Run
from tacitly.evaluation.cases import Case, implicit_subsets
from tacitly.evaluation.counts import Array, Measure, precision, recall
from tacitly.evaluation.end_to_end import SUBSETS, EndToEnd
from tacitly.evaluation.probabilities import calibration, distribution_distance
from tacitly.evaluation.protocol import Protocol
from tacitly.evaluation.report import EndToEndScores, Report, Retrieval, Score, SenseScores
from tacitly.evaluation.senses import Tally
from tacitly.evaluation.significance import RESAMPLES, Bootstrap
from tacitly.evaluation.systems import Model, label_blind, parse_blind

_BREAKDOWNS = ("type", "genre")


def evaluate(
    corpus: Corpus | str | Path,
    *,
    model: Model | None = None,
    predictions: Predictions | None = None,
    protocol: Protocol | None = None,
    part: str | None = None,
    by: Collection[str] = (),
    end_to_end: bool = False,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Report:
    """Score a loaded model or a system's predictions.

    Args:
        corpus: The gold corpus, or where to read it from, such as ``"pdtb2=PATH"``.
        model: What ``tacitly.load`` returns. It sees no gold sense or inserted connective.
        predictions: Instead of a model, a file or documents.
        protocol: The fields that it leaves unset come from the model's own protocol.
        part: By default ``test``, or the corpus's only part.
        by: Further breakdowns of the sense scores: ``"type"``, ``"genre"``.
        end_to_end: Score finding relations in raw text, not labelling given arguments.
        resamples: How often the bootstrap draws documents.
        seed: The bootstrap's seed.
    """
    if (model is None) == (predictions is None):
        raise TacitlyError("give either a model or predictions to score.")
    if isinstance(model, str | Path):
        raise TacitlyError(f"load the model first: model=tacitly.load({str(model)!r}).")
    by = [by] if isinstance(by, str) else by
    for name in by:
        if name not in _BREAKDOWNS:
            raise TacitlyError(
                f"cannot break scores down by {name!r}. {suggest(name, _BREAKDOWNS)}"
            )
        if end_to_end:
            raise TacitlyError(f"end-to-end scores have no breakdown by {name}. Ask for one only.")
    trained_under = model.protocol if model else None
    benchmark = Benchmark(corpus, protocol, part, Bootstrap(resamples, seed), trained_under)
    if not end_to_end:
        benchmark.require_senses()
    if model is not None:
        predict = parse_blind if end_to_end else label_blind
        benchmark.linker = model.linker
        predictions, benchmark.context = predict(model, benchmark.gold, benchmark.protocol)
    run = benchmark.read(predictions or [], model.name if model else "predictions")
    if end_to_end:
        senses: list[SenseScores] = []
        found, left_out = _end_to_end_scores(benchmark, run)
    else:
        senses = [_sense_scores(benchmark, *each) for each in tallies(benchmark, run, by)]
        found, left_out = [], benchmark.left_out()
    return Report(
        system=run.name,
        signature=benchmark.sign(),
        settings=benchmark.settings,
        documents=len(benchmark.gold),
        left_out=left_out,
        warnings=benchmark.warnings + run.warnings,
        senses=senses,
        end_to_end=found,
        predictions=run.documents,
    )


def tallies(benchmark: Benchmark, run: Run, by: Collection[str]) -> Iterator[tuple[str, Tally]]:
    """A run's verdicts for each subset, at each level that its gold labels reach."""
    subsets = _subsets(benchmark.cases(run), by)
    if "genre" in by and not any(name.startswith("genre:") for name in subsets):
        benchmark.warnings.append("No implicit relation has a genre to break scores down by.")
    scored = {id(case): case for cases in subsets.values() for case in cases}.values()
    missing = sum(not case.answered(benchmark.labels) for case in scored)
    run.warn(missing, "gold relations without a predicted sense, counted as wrong")
    for name, cases in subsets.items():
        for level in (1, 2, 3):
            if (tally := Tally(cases, benchmark.labels, level)).defined:
                benchmark.check_size(tally.documents, name)
                yield name, tally


def finder(benchmark: Benchmark, run: Run, *, edge_punctuation: bool) -> EndToEnd:
    """A run's end-to-end counts, with a warning for what they cannot judge."""
    found = EndToEnd(
        benchmark.gold, run.relations, benchmark.protocol, edge_punctuation=edge_punctuation
    )
    if edge_punctuation:
        run.warn(found.unjudged, "predictions where the gold is not `annotated` in full, ignored")
    return found


def punctuation_field(edge_punctuation: bool) -> str:
    """How a signature names the two ways of matching arguments."""
    return f"edge-punctuation:{'counted' if edge_punctuation else 'ignored'}"


def _subsets(cases: Sequence[Case], by: Collection[str]) -> dict[str, list[Case]]:
    subsets = defaultdict(list, implicit_subsets(cases))
    if "type" in by or not subsets["implicit"]:
        subsets["all"] = list(cases)
        for case in sorted(cases, key=lambda case: case.gold.type):
            subsets[f"type:{case.gold.type}"].append(case)
    if "genre" in by:
        for case in sorted(subsets["implicit"], key=lambda case: case.genre or ""):
            if case.genre:
                subsets[f"genre:{case.genre}"].append(case)
    return subsets


def _sense_scores(benchmark: Benchmark, subset: str, tally: Tally) -> SenseScores:
    where = f"subset:{subset}|level:{tally.level}"

    def optional(metric: str, measure: Measure | None) -> Score | None:
        if measure is None or isnan(measure.value):
            return None
        return _score(benchmark, f"{metric}|{where}", measure)

    return SenseScores(
        subset=subset,
        level=tally.level,
        documents=tally.documents,
        relations=len(tally.verdicts),
        missing=sum(not verdict.case.answered(tally.label_set) for verdict in tally.verdicts),
        accuracy=_score(benchmark, f"accuracy|{where}", tally.accuracy()),
        macro_f1=_score(benchmark, f"macro-F1|{where}", tally.macro_f1()),
        calibration_error=optional("calibration-error", calibration(tally)),
        distribution_distance=optional("distribution-distance", distribution_distance(tally)),
        labels={
            label: _retrieval(benchmark, f"label:{label}|{where}", tally.f1(label), empty=0)
            for label in tally.labels
        },
        confusion=tally.confusion(),
    )


def _end_to_end_scores(benchmark: Benchmark, run: Run) -> tuple[list[EndToEndScores], Counter[str]]:
    scores = []
    for edge_punctuation in (True, False):
        found = finder(benchmark, run, edge_punctuation=edge_punctuation)
        for subset in SUBSETS:
            where = f"subset:{subset}|{punctuation_field(edge_punctuation)}"
            components = {
                name: _retrieval(benchmark, f"end-to-end:{name}|{where}", measure, empty=1)
                for name, measure in found.measures(subset).items()
            }
            scores.append(
                EndToEndScores(
                    subset=subset, edge_punctuation=edge_punctuation, components=components
                )
            )
    totals = (each.components for each in scores)
    if any(each["overall"].correct > each["strict"].correct for each in totals):
        run.warnings.append(
            "The CoNLL 2016 rules count some wrong or repeated predictions as correct here. "
            "Unless you compare with the shared task, use the score without quirks."
        )
    return scores, found.outside_label_set()


def _retrieval(benchmark: Benchmark, where: str, f1: Measure, *, empty: int) -> Retrieval:
    def score(metric: str, formula: Callable[[Array], Array]) -> Score:
        return _score(benchmark, f"{metric}|{where}", Measure(f1.counts, formula))

    correct, predicted, gold = (int(total) for total in f1.counts.sum(axis=0))
    return Retrieval(
        precision=score("precision", partial(precision, empty=empty)),
        recall=score("recall", partial(recall, empty=empty)),
        f1=score("F1", f1.formula),
        correct=correct,
        predicted=predicted,
        gold=gold,
    )


def _score(benchmark: Benchmark, what: str, measure: Measure) -> Score:
    low, high = benchmark.bootstrap.interval(measure) or (None, None)
    return Score(value=measure.value, low=low, high=high, signature=benchmark.sign(what))
