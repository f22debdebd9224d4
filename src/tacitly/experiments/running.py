"""Training and scoring one run of an experiment, and timing it beforehand."""

import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tacitly.corpora import Corpus, write_documents
from tacitly.embeddings.embedder import FrozenEmbedder
from tacitly.errors import TacitlyError
from tacitly.evaluation.benchmark import Benchmark
from tacitly.evaluation.protocol import Protocol
from tacitly.evaluation.scoring import tallies
from tacitly.evaluation.significance import Bootstrap
from tacitly.evaluation.splits import UNSPLIT
from tacitly.evaluation.systems import label_blind
from tacitly.experiments.plan import System
from tacitly.experiments.results import PREDICTIONS, Result
from tacitly.models.model import Model, members
from tacitly.parser import Parser
from tacitly.passages.passage import Passage, count_tokens
from tacitly.runtimes.pytorch import PyTorchRuntime, choose_device
from tacitly.training.configuring import check
from tacitly.training.data import TrainingData, digest_of
from tacitly.training.hardware import Team
from tacitly.training.loop import Trainer, precompute
from tacitly.training.recipe import Recipe
from tacitly.training.run import Run


class Runner:
    """Runs systems on one corpus."""

    def __init__(self, corpus: Corpus, *, part: str, max_steps: int | None) -> None:
        if Team().size > 1:
            raise TacitlyError("an experiment uses one device. Run it without `accelerate launch`.")
        self.corpus, self.part, self.max_steps = corpus, part, max_steps
        self._select = cache(
            lambda protocol, *genres: TrainingData.select([corpus], protocol, without_genres=genres)
        )
        self.digest = cache(self._digest)

    def check(self, protocol: Protocol) -> list[str]:
        """Refuse a corpus that could be trained on but not scored, and say what else to know."""
        benchmark = Benchmark(self.corpus, protocol, self.part, Bootstrap())
        benchmark.require_senses()
        if benchmark.settings["split"] == UNSPLIT and self.part == "test":
            raise TacitlyError(
                "the corpus has no split, so test would be what was trained on. Give it a `split` "
                'column with train, dev and test, or set part = "dev" in the experiment.'
            )
        return benchmark.warnings

    def run(self, system: System, seed: int, place: Path) -> Result:
        """Train into ``place`` or resume there, then score, keeping the predictions."""
        recipe = system.seeded(seed)
        Run(recipe, self._data(recipe), place / "model", self.max_steps).complete()
        runtime = PyTorchRuntime(Model.load(place / "model"), choose_device(None), "float32")
        benchmark = Benchmark(self.corpus, recipe.protocol, self.part, Bootstrap())
        # The tables are about implicit relations; labelling the others would double the time.
        wanted = {"Implicit", "EntRel"} if benchmark.labels.entrel_is_expansion else {"Implicit"}
        asked = [
            each.model_copy(update={"relations": [r for r in each.relations if r.type in wanted]})
            for each in benchmark.gold
        ]
        context = recipe.protocol.context
        passages = [p for each in asked for p in runtime.passages(each, each.relations, context)]
        precompute(runtime.model, passages)
        parser = Parser(runtime, name=system.name)
        benchmark.linker = parser.linker
        predictions, benchmark.context = label_blind(parser, asked, recipe.protocol)
        write_documents(predictions, place / PREDICTIONS)
        counts = {}
        for subset, tally in tallies(benchmark, benchmark.read(predictions, system.name), ()):
            measures = {"macro-F1": tally.macro_f1(), "accuracy": tally.accuracy()}
            measures |= {label: tally.f1(label) for label in tally.labels if tally.level == 1}
            for name, measure in measures.items():
                counts[f"{subset}/{tally.level}/{name}"] = measure.counts.astype(int).tolist()
        return Result(
            system=system.key,
            seed=seed,
            part=self.part,
            max_steps=self.max_steps,
            data=self.digest(recipe.protocol),
            signature=benchmark.sign(),
            linker=parser.linker,
            counts=counts,
        )

    def estimate(self, runs: Sequence[tuple[System, int]]) -> float:
        """Seconds that the runs take if none stops early, from a few steps of each system."""
        features: dict[str, float] = {}
        seconds: dict[str, float] = {}
        for system, _ in runs:
            if system.key not in seconds:
                seconds[system.key] = self._time(system, features)
        return sum(features.values()) + sum(seconds[system.key] for system, _ in runs)

    def _time(self, system: System, features: dict[str, float]) -> float:
        recipe, total = system.recipe, 0.0
        with TemporaryDirectory() as scratch:
            run = Run(recipe, self._data(recipe), Path(scratch), self.max_steps)
            for name in members(run.config):
                trainer = run.trainer(name, Path(scratch) / name)
                epoch = trainer.course.epoch(0)
                steps = len(epoch) * recipe.training.epochs
                steps = min(steps, self.max_steps or steps)
                passages = [trainer.course.passages([batch]) for batch in epoch[:steps]]
                _time_features(trainer, passages, features)
                trainer.step(epoch[0])  # The first step also builds graphs and allocates memory.
                started = time.perf_counter()
                trainer.step(epoch[0])
                total += steps * (time.perf_counter() - started)
        return total

    def _data(self, recipe: Recipe) -> TrainingData:
        check(recipe)
        if recipe.teacher or recipe.export:
            raise TacitlyError("experiments neither distil nor export. Use `tacitly train`.")
        return self._select(recipe.protocol, *recipe.training.without_genres)

    def _digest(self, protocol: Protocol) -> str:
        data = self._select(protocol)
        return digest_of([*data.train, *data.dev, *protocol.select(self.corpus, self.part)])


def _time_features(
    trainer: Trainer, batches: Sequence[Sequence[Passage]], seconds: dict[str, float]
) -> None:
    """Store the first batch's frozen features, and note how long all the others would take."""
    for module in trainer.network.modules():
        if isinstance(module, FrozenEmbedder):
            first = module.unstored(batches[0])
            rest = module.unstored(passage for batch in batches for passage in batch)
            sample = first or rest[:16]
            started = time.perf_counter()
            module.store(sample, lambda done, total: None)
            done, total = (
                count_tokens(n for each in part for n in each) for part in (sample, rest)
            )
            needed = (time.perf_counter() - started) * total / max(done, 1)
            seconds[module.identity] = max(needed, seconds.get(module.identity, 0))
