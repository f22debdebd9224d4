"""Which parts help `default`: a short run for each change, scored on two dev sets.

Usage: python benchmarks/ablation.py GDTB DISCOGEM FOLDER [--set KEY=VALUE]... [--only NAME...]

Runs resume from FOLDER. The parts that `default` does without are here and nowhere else.
"""

import argparse
import logging
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from unittest.mock import patch

import torch
from torch import Tensor, nn

import tacitly
from tacitly import Corpus, Document
from tacitly.corpora.pairs import pair_document
from tacitly.document import Connective, without
from tacitly.evaluation.cases import cases_of
from tacitly.graph.association import EDGE_TYPES, associate
from tacitly.layers.gated_relevance import GatedRelevance
from tacitly.layers.rgcn import RelationalGCN
from tacitly.layers.segments import Segments
from tacitly.models.joint import Joint, Reading
from tacitly.models.model import MULTICLASS, Model
from tacitly.passages.passage import Node, Passage
from tacitly.runtimes.pytorch import PyTorchRuntime, choose_device
from tacitly.training.data import TrainingData
from tacitly.training.recipe import read_recipe
from tacitly.training.run import Run
from tacitly.training.toml import parse_settings

WIDTH, BLOCKS = 128, 5


def silent(inputs: int, outputs: int) -> nn.Linear:
    """A part that starts by adding nothing leaves the first step as it was."""
    layer = nn.Linear(inputs, outputs, bias=False)
    nn.init.zeros_(layer.weight)
    return layer


class WithGraph(Joint):
    """Two relational convolutions over a window's sentences, added to each one's states."""

    def __init__(self, settings, outputs):
        super().__init__(settings, outputs)
        self.down, self.up = nn.Linear(self.encoder.width, WIDTH), silent(WIDTH, self.encoder.width)
        self.rounds = nn.ModuleList(
            RelationalGCN(width=WIDTH, n_edge_types=len(EDGE_TYPES)) for _ in range(2)
        )

    def read(self, windows):
        return [each._replace(states=self._joined(each)) for each in super().read(windows)]

    def _joined(self, reading: Reading) -> Tensor:
        window, states, _ = reading
        openings = [unit.extent for unit in window.units if unit.opens_paragraph]
        document = Document.model_construct(text=window.text, paragraphs=openings)
        nodes = tuple(Node.of(document, [unit.extent]) for unit in window.units)
        graph = associate(Passage(nodes, document)).values()
        edges = [torch.tensor(sorted(each), dtype=torch.long).view(-1, 2) for each in graph]
        units = Segments([1 + len(unit.tokens) for unit in window.units])
        hidden = self.down(units.mean(states))
        for convolution in self.rounds:
            hidden = convolution(hidden, edges)
        return states + units.spread(self.up(hidden))


class WithRelevance(Joint):
    """The pooled relevance of the arguments' word pairs, as a term of the implicit senses."""

    def __init__(self, settings, outputs):
        super().__init__(settings, outputs)
        self.down = nn.Linear(self.encoder.width, WIDTH)
        self.relevance = GatedRelevance(width=WIDTH, slices=2)
        self.up = nn.Sequential(
            nn.Linear(BLOCKS**2, WIDTH), nn.GELU(), silent(WIDTH, outputs["implicit"])
        )

    def senses(self, asked):
        logits, pooled = super().senses(asked), []
        for reading, (_, *arguments) in asked:
            words = (self.down(reading.states[None, each]).tanh() for each in arguments)
            pooled.append(nn.functional.adaptive_max_pool2d(self.relevance(*words).float(), BLOCKS))
        return {**logits, "implicit": logits["implicit"] + self.up(torch.cat(pooled).flatten(1))}


def hidden_connectives(documents: Sequence[Document]) -> Iterator[Document]:
    """The explicit relations between sentences whose connective opens Arg2, as implicit pairs."""
    for case in cases_of(documents, (each.relations for each in documents)):
        relation, spans = case.gold, case.gold.connective.spans
        if relation.type == "Explicit" and case.between_sentences and len(spans) == 1:
            second = without(relation.arg2, spans)
            arg1, arg2 = map(documents[case.document].text_of, (relation.arg1, second))
            if (arg2 := arg2.lstrip(", ")) and relation.arg1[-1][1] <= spans[0][0] < second[0][0]:
                pair = pair_document(arg1, arg2[0].upper() + arg2[1:])
                pair.relations[0].senses = relation.senses
                pair.relations[0].connective = Connective(text=relation.connective.text.lower())
                yield pair


@dataclass(frozen=True)
class Trial:
    network: type[Joint] = Joint
    settings: dict[str, object] = field(default_factory=dict)
    further: str | None = None


TRIALS = {
    "base": Trial(),
    "discogem": Trial(further="discogem"),
    "graph": Trial(WithGraph),
    "relevance": Trial(WithRelevance),
    "no-cues": Trial(settings={"model.cues": []}),
    "hidden": Trial(further="hidden"),
}


def train(trial: Trial, settings: dict, corpora: dict[str, Corpus], folder: Path) -> Model:
    recipe = read_recipe("default", settings | trial.settings)
    used = [corpora[name] for name in ("gdtb", trial.further) if name in corpora]
    data = TrainingData.select(used, recipe.protocol)
    if trial.further == "hidden":
        data = replace(data, by_corpus=[data.train, list(hidden_connectives(data.train))])
        print(f"{len(data.by_corpus[1]):,} connectives are hidden.")
    run = Run(recipe, data, folder, None)
    with patch("tacitly.models.model.architecture", lambda _: trial.network):
        trainer = run.trainer(MULTICLASS, folder / "checkpoint.safetensors")
    trainer.fit(max_steps=None, on_epoch=lambda: None)
    # The last epoch, since the best one would have been chosen on what is scored.
    trainer.network.load_state_dict(trainer.average)
    return Model(run.config, {MULTICLASS: trainer.network.float()})


def predict(model: Model, name: str, corpora: dict[str, Corpus], folder: Path) -> None:
    runtime = PyTorchRuntime(model, choose_device(None))
    configs = {name: model.config}
    if name == "base":
        configs["no-adjust"] = model.config.model_copy(update={"adjustments": {}})
    for title, runtime.config in configs.items():
        parser = tacitly.Parser(runtime, name=title)
        for kind, corpus in corpora.items():
            # DiscoGeM's pairs are learnt without context, and are scored so too.
            protocol = tacitly.Protocol(context="none" if kind == "discogem" else "all")
            report = tacitly.evaluate(corpus, model=parser, protocol=protocol, part="dev")
            tacitly.write_documents(report.predictions, folder / f"{title}.{kind}.jsonl")


def row(name: str, corpora: dict[str, Corpus], folder: Path) -> Iterator[str]:
    """The base's scores, or the difference from them with its paired interval."""
    for kind, subset in (("gdtb", "between"), ("discogem", "implicit")):
        files = (folder / f"{each}.{kind}.jsonl" for each in (name, "base"))
        contrasts = tacitly.compare(corpora[kind], *files, part="dev").contrasts
        named = {(each.subset, each.metric, each.level): each for each in contrasts}
        for each in (named[subset, "macro-F1", 1], named[subset, "accuracy", 2]):
            change, low, high, _ = (100 * value for value in astuple(each.bootstrap))
            difference = f"{change:+.1f} [{low:+.1f}, {high:+.1f}]"
            yield f"{100 * each.first[0]:.1f}" if name == "base" else difference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gdtb", "discogem"):
        parser.add_argument(name, type=tacitly.read_corpus)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", action="append", default=[], help="a change to every run")
    parser.add_argument("--only", nargs="*", choices=TRIALS, default=TRIALS)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tacitly").setLevel(logging.INFO)
    corpora, folder = {"gdtb": arguments.gdtb, "discogem": arguments.discogem}, arguments.folder
    for name in arguments.only:
        if not (folder / f"{name}.discogem.jsonl").exists():
            (folder / name).mkdir(parents=True, exist_ok=True)
            model = train(TRIALS[name], parse_settings(arguments.set), corpora, folder / name)
            if name == "base":  # It has not seen DiscoGeM, so adapting.py can start from it.
                model.save(folder / "model")
            predict(model, name, corpora, folder)
    for name in (*TRIALS, "no-adjust"):
        if (folder / f"{name}.discogem.jsonl").exists():
            print("", name, *row(name, corpora, folder), "", sep=" | ")


if __name__ == "__main__":
    main()
