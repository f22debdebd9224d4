"""A whole training run: from a recipe and corpora to a model folder."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from pydantic import ValidationError

from tacitly.corpora import Corpus, read_corpus
from tacitly.embeddings.embedder import Embedder
from tacitly.errors import TacitlyError, explain
from tacitly.evaluation.labels import LABEL_SETS
from tacitly.files import write_text
from tacitly.models.architectures import architecture
from tacitly.models.config import CARD, ModelConfig
from tacitly.models.model import MULTICLASS, Model, build_network, members, output_widths
from tacitly.models.network import Network
from tacitly.passages.passage import Passage
from tacitly.runtimes.pytorch import score
from tacitly.training.card import write_card
from tacitly.training.checkpoint import Position
from tacitly.training.data import TrainingData, digest_of
from tacitly.training.examples import collect_labels, make_examples
from tacitly.training.folder import CURVE, claim, discard_checkpoints, is_finished
from tacitly.training.loop import Trainer, precompute
from tacitly.training.recipe import Recipe, read_recipe
from tacitly.training.validation import Validation

logger = logging.getLogger("tacitly")

Source = str | Path | Corpus
_TRIAL_RELATIONS = 32


def train(
    recipe: str | Path,
    corpus: Source | Sequence[Source],
    output: str | Path,
    *,
    seed: int | None = None,
    max_steps: int | None = None,
    settings: Mapping[str, object] | None = None,
) -> Path:
    """Train a model into the folder ``output``, resuming if that holds an unfinished run.

    Args:
        recipe: A shipped recipe's name, or a TOML file.
        corpus: One or more corpora, each read already or given as ``KIND=PATH``.
        output: The model's folder, which is also returned.
        seed: Overrules the recipe's.
        max_steps: Stop each network after this many steps in all, and save the model as it is.
            The run can be resumed.
        settings: Changes to the recipe, such as ``{"model.width": 64}``.
    """
    if max_steps is not None and max_steps < 1:
        raise TacitlyError(f"max_steps is {max_steps}. Give 1 or more, or leave it out.")
    seeded = {} if seed is None else {"training.seed": seed}
    plan = read_recipe(recipe, {**(settings or {}), **seeded})
    sources = [corpus] if isinstance(corpus, Source) else corpus
    corpora = [each if isinstance(each, Corpus) else read_corpus(each) for each in sources]
    for each in corpora:
        for note in plan.protocol.notes(each):
            logger.warning("%s: %s", each.kind, note)
    folder = Path(output).expanduser()
    Run(plan, TrainingData.select(corpora, plan.protocol), folder, max_steps).complete()
    return folder


class Run:
    """Trains a model's networks one after another, and saves them as one."""

    def __init__(
        self, recipe: Recipe, data: TrainingData, folder: Path, max_steps: int | None
    ) -> None:
        self.recipe, self.data, self.folder, self.max_steps = recipe, data, folder, max_steps
        self.config = _configure(recipe, data)
        self._positions: dict[str, Position] = {}

    def complete(self) -> None:
        if is_finished(self.folder, self.recipe, self.config.data):
            logger.info("%s already holds this run's finished model.", self.folder)
            return
        with claim(self.folder, self.recipe, self.config.data) as checkpoints:
            networks = {
                name: self._train(name, checkpoints / f"{name}.safetensors")
                for name in members(self.config)
            }
            self._save(Model(self.config, networks))
        if all(position.finished for position in self._positions.values()):
            discard_checkpoints(self.folder)

    def trainer(self, name: str, checkpoint: Path) -> Trainer:
        """Set up one network, from its checkpoint if there is one."""
        schedule = self.recipe.training
        torch.manual_seed(schedule.seed)
        network = build_network(self.config)
        positive = None if name == MULTICLASS else name
        examples = make_examples(
            self.data.train,
            self.config.labels,
            schedule.tasks,
            network,
            context=self._context(network),
            positive=positive,
        )
        self._check_outputs(network, examples[0].passage)
        validation = self._validation(network, limit=None)
        return Trainer(
            network, examples, validation, schedule, positive=positive, checkpoint=checkpoint
        )

    def _train(self, name: str, checkpoint: Path) -> Network:
        trainer = self.trainer(name, checkpoint)
        if trainer.position.pretraining_cut_at not in (None, self.max_steps):
            logger.info("Starting afresh, since the trial cut pre-training short.")
            checkpoint.unlink()
            trainer = self.trainer(name, checkpoint)
        self._positions[name] = position = trainer.position
        logger.info(
            "%s on %s examples, on %s%s.",
            f"Resuming from step {position.step}" if position.step else "Training",
            f"{len(trainer.examples):,}",
            trainer.accelerator.device,
            " in bfloat16" if trainer.accelerator.mixed_precision == "bf16" else "",
        )
        embedders = [each for each in trainer.network.modules() if isinstance(each, Embedder)]
        for embedder in () if position.step else embedders:
            if embedder.pretrain(self.data.sentences(), max_steps=self.max_steps):
                position.pretraining_cut_at = self.max_steps
        trainer.fit(max_steps=self.max_steps, on_epoch=self._write_curve)
        return trainer.network

    def _save(self, model: Model) -> None:
        # A trial of a few steps should not wait for all of dev's features.
        trial = any(position.epoch == 0 for position in self._positions.values())
        validation = self._validation(model.members[0], limit=_TRIAL_RELATIONS if trial else None)
        precompute(model, validation.passages)
        model.half().float()  # Score the weights as they will be stored.
        model.config = self.config.model_copy(update={"temperature": validation.temperature(model)})
        scored = len(validation.passages), int(validation.between.sum())
        scores = validation.scores(model)
        card = write_card(model, self.recipe, self.data, self._positions, scores, scored)
        write_text(self.folder / CARD, card)
        self._write_curve()
        model.save(self.folder)

    def _check_outputs(self, network: Network, passage: Passage) -> None:
        wanted = {task: (1, width) for task, width in output_widths(self.config).items()}
        found = {task: (1, *each.shape) for task, each in next(score(network, [passage])).items()}
        if found != wanted:
            raise TacitlyError(
                f"for one passage, {self.config.architecture} gives logits of the shapes {found}, "
                f"but the recipe needs {wanted}. Give it a head for each of its `outputs`, or set "
                "the other tasks' weights to 0."
            )

    def _context(self, network: Network) -> int:
        return 0 if self.config.protocol.context == "none" else network.context

    def _validation(self, network: Network, *, limit: int | None) -> Validation:
        context = self._context(network)
        return Validation(self.data.dev, self.config, network, context=context, limit=limit)

    def _write_curve(self) -> None:
        lines = (
            json.dumps({"network": name, **point}) + "\n"
            for name, position in self._positions.items()
            for point in position.curve
        )
        write_text(self.folder / CURVE, "".join(lines))


def _configure(recipe: Recipe, data: TrainingData) -> ModelConfig:
    settings_class = architecture(recipe.architecture).settings_class
    try:
        pinned = settings_class.model_validate(recipe.model, context={"pin": True})
    except ValidationError as error:
        raise TacitlyError(explain(error, prefix="model")) from None
    return ModelConfig(
        architecture=recipe.architecture,
        settings=pinned.model_dump(mode="json"),
        protocol=recipe.protocol,
        labels=collect_labels(
            data.train, recipe.training.tasks, LABEL_SETS[recipe.protocol.labels]
        ),
        implicit_share=data.implicit_share(),
        recipe=recipe.model_dump(mode="json"),
        data=digest_of([*data.train, *data.dev]),
    )
