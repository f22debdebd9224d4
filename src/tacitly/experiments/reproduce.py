"""Run an experiment, and write its tables."""

import logging
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from tacitly.corpora import Corpus, read_corpus
from tacitly.errors import TacitlyError
from tacitly.experiments.experiment import read_experiment
from tacitly.experiments.plan import Plan, System
from tacitly.experiments.plots import plot_table
from tacitly.experiments.rendering import latex, markdown
from tacitly.experiments.results import Results
from tacitly.experiments.running import Runner
from tacitly.experiments.summary import Summary, fill_tables, results_of
from tacitly.files import write_text
from tacitly.graph.chains import GivenChainsLinker
from tacitly.graph.statistics import GraphStatistics, graph_statistics
from tacitly.passages.passage import Passage
from tacitly.text.segmentation import segment

logger = logging.getLogger("tacitly")


class Reproduction:
    """An experiment on one corpus, with the folder that holds its runs."""

    def __init__(
        self,
        experiment: str | Path,
        corpus: str | Path | Corpus,
        output: Path,
        *,
        preset: str | None,
        settings: Mapping[str, object],
        max_steps: int | None,
    ) -> None:
        self.plan = Plan(*read_experiment(experiment, preset), settings)
        self.corpus = corpus if isinstance(corpus, Corpus) else read_corpus(corpus)
        self.output = output
        part = self.plan.experiment.part
        self.results = Results(output, part=part, max_steps=max_steps)
        self.runner = Runner(self.corpus, part=part, max_steps=max_steps)
        systems = (system for cell in self.plan.cells.values() for system in cell)
        protocols = dict.fromkeys(system.recipe.protocol for system in systems)
        self._notes = list(dict.fromkeys(n for each in protocols for n in self.runner.check(each)))
        for note in self._notes:
            logger.warning(note)

    def merge(self, folder: Path) -> None:
        """Take the finished runs of another output folder."""
        other = Results(folder, part=self.results.part, max_steps=self.results.max_steps)
        if not other.by_run:
            raise TacitlyError(
                f"{folder}: no finished run with the same part and step limit. Name the output "
                "folder of another `tacitly reproduce`."
            )
        self._check_data(other)
        self.results.take(other)

    def pending(
        self, tables: Collection[str], rows: Collection[str], seeds: Collection[int]
    ) -> list[tuple[System, int]]:
        """The chosen runs that have no result yet."""
        self._check_data(self.results)
        runs = self.plan.runs(tables, rows, seeds)
        return [run for run in runs if (run[0].key, run[1]) not in self.results.by_run]

    def run(self, runs: list[tuple[System, int]]) -> None:
        for number, (system, seed) in enumerate(runs, 1):
            place = self.results.place(system.name, system.key, seed)
            logger.info("Run %d of %d: %s", number, len(runs), place)
            self.results.add(place, self.runner.run(system, seed, place))

    def write(self) -> str:
        """Write JSON, Markdown, LaTeX and plots of every finished run, and return the Markdown."""
        summary = self._summarise()
        if not summary.tables:
            raise TacitlyError(
                f"{self.output}: no finished run has a score for these tables. Repeat the options "
                "that the runs were made with, and check that the columns suit the label set."
            )
        trial = "trial-" if self.results.max_steps else ""
        write_text(self.output / f"{trial}tables.json", summary.model_dump_json(indent=2) + "\n")
        write_text(self.output / f"{trial}tables.md", text := markdown(summary))
        write_text(self.output / f"{trial}tables.tex", latex(summary))
        try:
            for table in summary.tables:
                name = re.sub(r"[^\w-]", "_", table.name)
                plot_table(table, self.output / f"{trial}table-{name}-{table.subset}.png")
        except TacitlyError as error:
            logger.warning("No plots: %s", error)
        return text

    def _check_data(self, results: Results) -> None:
        systems = {each.key: each for cell in self.plan.cells.values() for each in cell}
        for (key, seed), result in results.by_run.items():
            if key in systems and result.data != self.runner.digest(systems[key].recipe.protocol):
                raise TacitlyError(
                    f"{results.folder}: seed {seed} of {systems[key].name} ran on another corpus, "
                    "or another copy of it. Use that corpus, or a new output folder."
                )

    def _summarise(self) -> Summary:
        plan, experiment = self.plan, self.plan.experiment
        used = [each for cell in plan.cells for _, each in results_of(plan, self.results, cell)]
        on_pdtb2 = self.corpus.kind == "pdtb2"
        notes = list(self._notes)
        if linkers := sorted({result.linker for result in used if result.linker}):
            notes.append(f"Coreference linker: {', '.join(linkers)}.")
        if steps := self.results.max_steps:
            notes.append(f"This is a trial: every network stopped after at most {steps} steps.")
        if others := len(self.results.by_run.keys() - {(r.system, r.seed) for r in used}):
            logger.warning("%s: %d runs of other settings are in no table.", self.output, others)
        if on_pdtb2 and experiment.graph and experiment.graph.published:
            notes.append(experiment.graph.published)
        return Summary(
            title=experiment.title,
            notes=notes,
            signatures=sorted({result.signature for result in used}),
            tables=list(fill_tables(plan, self.results, published=on_pdtb2)),
            graph=self._graphs(given_chains=linkers == ["given"]),
        )

    def _graphs(self, *, given_chains: bool) -> dict[str, GraphStatistics]:
        if not (section := self.plan.experiment.graph) or not self.plan.cells:
            return {}
        protocol = next(iter(self.plan.cells.values()))[0].recipe.protocol
        linker = GivenChainsLinker() if given_chains else None
        statistics = {}
        for part in ("train", "dev", "test"):
            passages = [
                Passage.of(document, relation, context=section.sentences - 2)
                for document in map(segment, protocol.select(self.corpus, part))
                for relation in document.relations
                if relation.type == "Implicit"
            ]
            if passages:
                statistics[part] = graph_statistics(passages, linker=linker)
        return statistics
