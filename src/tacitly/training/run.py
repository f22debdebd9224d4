"""A whole training run: from a recipe and corpora to a model folder."""

import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch

from tacitly.corpora import Corpus, read_corpus
from tacitly.embeddings.embedder import Embedder
from tacitly.errors import TacitlyError
from tacitly.export.writing import export
from tacitly.files import write_text
from tacitly.models.config import CARD, CHECKPOINTS, WEIGHTS
from tacitly.models.joint import Joint
from tacitly.models.locating import locate
from tacitly.models.model import MULTICLASS, Model, build_network, members, output_widths
from tacitly.models.network import Network
from tacitly.passages.passage import Passage
from tacitly.runtimes.pytorch import choose_device, score
from tacitly.training.calibration import fit_structure
from tacitly.training.card import write_card
from tacitly.training.checkpoint import Position
from tacitly.training.configuring import check, configure
from tacitly.training.courses import Course, PassageCourse
from tacitly.training.data import TrainingData
from tacitly.training.distilling import TaughtCourse
from tacitly.training.examples import make_examples
from tacitly.training.folder import CURVE, claim, discard_checkpoints, is_finished
from tacitly.training.hardware import Team
from tacitly.training.lessons import WindowCourse
from tacitly.training.loop import Trainer, precompute
from tacitly.training.recipe import Recipe, read_recipe
from tacitly.training.teaching import teach
from tacitly.training.validation import Validation

logger = logging.getLogger("tacitly")

Source = str | Path | Corpus
_TRIAL_RELATIONS = 32
_UNEXPORTED = "unexported"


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
        corpus: One or more corpora, each read already or given as ``KIND=PATH``. The first one's
            dev part chooses the epoch.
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
    if not corpora:
        raise TacitlyError("there is no corpus to train on. Give one or more.")
    for each in corpora:
        if plan.teacher and not any(document.relations for document in each.documents):
            continue  # Plain text needs no split.
        for note in plan.protocol.notes(each):
            logger.warning("%s: %s", each.kind, note)
    check(plan)
    folder = Path(output).expanduser()
    if plan.teacher:
        with Team().leader_first():
            corpora = teach(plan.teacher, corpora, plan.protocol)
    data = TrainingData.select(corpora, plan.protocol, without_genres=plan.training.without_genres)
    Run(plan, data, folder, max_steps).complete()
    return folder


class Run:
    """Trains a model's networks one after another, and saves them as one."""

    def __init__(
        self, recipe: Recipe, data: TrainingData, folder: Path, max_steps: int | None
    ) -> None:
        self.recipe, self.data, self.folder, self.max_steps = recipe, data, folder, max_steps
        self.config, self._team = configure(recipe, data), Team()
        self._positions: dict[str, Position] = {}

    def complete(self) -> None:
        if is_finished(self.folder, self.recipe, self.config.data):
            logger.info("%s already holds this run's finished model.", self.folder)
            return
        team, checkpoints = self._team, self.folder / CHECKPOINTS
        team.wait()
        with claim(self.folder, self.recipe, self.config.data) if team.leads else nullcontext():
            team.wait()
            networks = {
                name: self._train(name, checkpoints / f"{name}.safetensors")
                for name in members(self.config)
            }
            if not team.leads:
                return
            # Dev must score the model as it will be loaded, and not as training held it.
            model = Model.build(self.config)
            model.load_state_dict(Model(self.config, networks).stored())
            self._save(model.to(choose_device(None)))
        if all(position.finished for position in self._positions.values()):
            discard_checkpoints(self.folder)

    def trainer(self, name: str, checkpoint: Path) -> Trainer:
        """Set up one network, from its checkpoint if there is one."""
        schedule, start = self.recipe.training, self.recipe.start
        positive = None if name == MULTICLASS else name
        torch.manual_seed(schedule.seed)
        if start:
            network = Model.load(locate(start)).members[members(self.config).index(name)]
        elif isinstance(network := build_network(self.config), Joint) and not positive:
            network.suggest_senses(self.config.labels.implicit)
        validation = Validation(self.data.dev, self.config, network)
        self._check_outputs(network, validation.passages[0])
        return Trainer(
            network,
            self._course(network, positive),
            validation,
            schedule,
            positive=positive,
            checkpoint=checkpoint,
            only=self._learning(network),
        )

    def _learning(self, network: Network) -> Sequence[torch.Tensor]:
        """The weights that learn, if not all. A parser forgets what it is not shown again."""
        schedule = self.recipe.training
        if not (isinstance(network, Joint) and self.recipe.start and self.config.structure):
            return ()
        if schedule.keep_implicit:
            return network.other_heads()
        return () if schedule.tasks.structure else network.implicit_heads()

    def _course(self, network: Network, positive: str | None) -> Course[Any]:
        schedule, config = self.recipe.training, self.config
        if isinstance(network, Joint):
            course = TaughtCourse if self.recipe.teacher else WindowCourse
            return course(network, self.data, config, schedule, positive=positive)
        examples = make_examples(
            self.data.train,
            config.labels,
            schedule.tasks,
            network,
            context=config.protocol.context,
            positive=positive,
        )
        return PassageCourse(network, examples, schedule)

    def _train(self, name: str, checkpoint: Path) -> Network:
        trainer = self.trainer(name, checkpoint)
        if trainer.position.pretraining_cut_at not in (None, self.max_steps):
            logger.info("Starting afresh, since the trial cut pre-training short.")
            self._team.wait()
            checkpoint.unlink(missing_ok=True)
            trainer = self.trainer(name, checkpoint)
        self._positions[name] = position = trainer.position
        logger.info(
            "%s on %s examples, on %s%s%s.",
            f"Resuming from step {position.step}" if position.step else "Training",
            f"{trainer.course.size:,}",
            trainer.accelerator.device,
            f" and {self._team.size - 1} more" if self._team.size > 1 else "",
            " in bfloat16" if trainer.accelerator.mixed_precision == "bf16" else "",
        )
        embedders = [each for each in trainer.network.modules() if isinstance(each, Embedder)]
        for embedder in () if position.step or self.recipe.start else embedders:
            if embedder.pretrain(self.data.sentences(), max_steps=self.max_steps):
                position.pretraining_cut_at = self.max_steps
        trainer.fit(max_steps=self.max_steps, on_epoch=self._write_curve)
        return trainer.network

    def _save(self, model: Model) -> None:
        # A trial of a few steps should not wait for all of dev's features.
        trial = any(position.epoch == 0 for position in self._positions.values())
        network, dev = model.members[0], self.data.dev
        limit = _TRIAL_RELATIONS if trial else None
        validation = Validation(dev, self.config, network, limit=limit)
        precompute(model, validation.passages)
        scored = validation.run(model)
        fitted: dict[str, object] = {"temperature": validation.temperature(scored)}
        recalibrates = not self.recipe.start or self.recipe.training.keep_implicit
        if isinstance(network, Joint) and not trial and recalibrates:
            logger.info("Calibrating on dev.")
            if self.config.labels.explicit:
                explicit = Validation(dev, self.config, network, kind="Explicit")
                fitted["explicit_temperature"] = explicit.temperature(explicit.run(model))
            if self.config.structure:
                fitted["structure"] = fit_structure(network, self.config.structure, dev)
        model.config = validation.config = self.config.model_copy(update=fitted)
        counts = len(validation.passages), int(validation.between.sum())
        scores = validation.scores(scored)
        card = write_card(model, self.recipe, self.data, self._positions, scores, counts)
        write_text(self.folder / CARD, card)
        self._write_curve()
        if self.recipe.export:
            model.save(self.folder / CHECKPOINTS / _UNEXPORTED)
            export(model.config, self.folder / CHECKPOINTS / _UNEXPORTED / WEIGHTS, self.folder)
            model.config.model_copy(update={"exported": True}).write(self.folder)
        else:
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

    def _write_curve(self) -> None:
        lines = (
            json.dumps({"network": name, **point}) + "\n"
            for name, position in self._positions.items()
            for point in position.curve
        )
        if self._team.leads:
            write_text(self.folder / CURVE, "".join(lines))
