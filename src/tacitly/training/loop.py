"""The training loop for one network."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from tacitly.embeddings.embedder import FrozenEmbedder
from tacitly.embeddings.tuned import TunedEncoder
from tacitly.errors import TacitlyError
from tacitly.models.network import Network
from tacitly.passages.passage import Passage
from tacitly.training.checkpoint import Checkpoint, Position
from tacitly.training.courses import Course
from tacitly.training.hardware import Team, make_accelerator
from tacitly.training.recipe import Schedule
from tacitly.training.validation import Validation
from tacitly.views.progress import progress_bar

logger = logging.getLogger("tacitly")

_SECONDS_BETWEEN_CHECKPOINTS = 30


def precompute(model: nn.Module, passages: Sequence[Passage]) -> None:
    """Put the frozen features that ``passages`` need in the cache."""
    for module in model.modules():
        if isinstance(module, FrozenEmbedder):
            with progress_bar("Frozen features") as report:
                module.store(module.unstored(passages), report)


class Trainer:
    """Trains a network from where its checkpoint stands, as if it had never stopped."""

    def __init__(
        self,
        network: Network,
        course: Course[Any],
        validation: Validation,
        schedule: Schedule,
        *,
        positive: str | None,
        checkpoint: Path,
        only: Sequence[Tensor] = (),
    ) -> None:
        """``only`` names the weights that learn, if not all that can."""
        self.course, self.validation, self.schedule = course, validation, schedule
        self.positive, self.path = positive, checkpoint
        self.accelerator, self.team = make_accelerator(schedule.precision), Team()
        self.network = network.to(self.accelerator.device)
        for module in network.modules() if self.accelerator.mixed_precision == "bf16" else ():
            if isinstance(module, TunedEncoder):
                module.round_frozen()
        self.trained = list(only) or [each for each in network.parameters() if each.requires_grad]
        self.optimizer = _optimizer(self.trained, schedule)
        self.position = Position()
        self.best: dict[str, Tensor] = {}
        self.average = _copy(network.state_dict())
        if checkpoint.exists():
            self._restore(Checkpoint.read(checkpoint))
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS

    def fit(self, *, max_steps: int | None, on_epoch: Callable[[], None]) -> None:
        """Train until dev stops improving or ``max_steps``, and leave the best weights loaded."""
        position = self.position
        self.team.align(self.network)
        while not position.finished and position.step < (max_steps or math.inf):
            epoch = self.course.epoch(position.epoch)
            todo = epoch[position.batch :][: max_steps and max_steps - position.step]
            precompute(self.network, self.course.passages(map(self.team.share, todo)))
            self._train(todo, per_epoch=len(epoch))
            if position.batch == len(epoch):
                self._end_epoch()
                on_epoch()
            self._save()
        self.network.load_state_dict(self.best or self.average)
        self.accelerator.free_memory()

    def _train(self, batches: Sequence[Sequence[Any]], *, per_epoch: int) -> None:
        position = self.position
        self.network.train()
        with progress_bar(self._title(position.epoch + 1), shown=self.team.leads) as report:
            for batch in batches:
                started = time.monotonic()
                for group in self.optimizer.param_groups:
                    group["lr"] = self._rate((position.batch + 0.5) / per_epoch)
                position.loss += self.step(batch)
                position.step += 1
                position.batch += 1
                position.seconds += time.monotonic() - started
                report(position.batch, per_epoch)
                if time.monotonic() >= self._next_save:
                    self._save()

    def _rate(self, share_of_epoch: float) -> float:
        schedule, epoch = self.schedule, self.position.epoch
        rate = schedule.learning_rate * schedule.decay**epoch
        done, warmup = (epoch + share_of_epoch) / schedule.epochs, schedule.warmup
        return rate * min(done / warmup, (1 - done) / (1 - warmup)) if warmup else rate

    def step(self, batch: Sequence[Any]) -> float:
        """Learn from one batch, and return its loss."""
        step, team = self.position.step, self.team
        # Dropout, the same on resuming.
        torch.manual_seed(self.schedule.seed * 1_000_003 + step * team.size + team.rank)
        self.optimizer.zero_grad()
        loss = torch.zeros((), device=self.accelerator.device)
        if own := team.share(batch):
            with self.accelerator.autocast():
                loss = self.course.loss(own) * (len(own) / len(batch))
            self.accelerator.backward(loss, inputs=self.trained)
        loss = team.add_up(loss.detach(), self.trained)
        if not loss.isfinite():
            raise TacitlyError(
                f"training diverged at step {step + 1}. Lower training.learning_rate, and train "
                "into a new folder."
            )
        self.accelerator.clip_grad_norm_(self.trained, self.schedule.clip)
        self.optimizer.step()
        keep = min(self.schedule.average, step / (step + 10))  # Forget the random start quickly.
        for name, weight in self.network.state_dict().items():
            if keep and weight.is_floating_point():
                self.average[name].lerp_(weight, 1 - keep)
            else:
                self.average[name].copy_(weight)
        return loss.item()

    def _end_epoch(self) -> None:
        position = self.position
        precompute(self.network, self.validation.passages)
        with self._averaged(), self.accelerator.autocast():
            scored = self.validation.run(self.network)
        if self.positive:
            scores = self.validation.binary_scores(scored, self.positive)
        else:
            scores = self.validation.scores(scored)
        scores = self.team.agree(scores)
        position.epoch += 1
        if (criterion := self.validation.criterion(scores)) > position.best_criterion:
            position.best_criterion, position.best_epoch = criterion, position.epoch
            self.best = _copy(self.average)
        loss = position.loss / position.batch
        point = {"epoch": position.epoch, "step": position.step, "seconds": position.seconds}
        point |= {"loss": loss, **scores}
        position.curve.append({name: round(value, 4) for name, value in point.items()})
        position.batch, position.loss = 0, 0.0
        last = min(self.schedule.epochs, position.best_epoch + self.schedule.patience)
        position.finished = position.epoch >= last
        left = (self.schedule.epochs - position.epoch) * position.seconds / position.epoch
        logger.info(
            "%s: loss %.3f; dev %s%s",
            self._title(position.epoch),
            loss,
            ", ".join(f"{name} {100 * value:.1f}" for name, value in scores.items()),
            "" if position.finished else f"; at most {math.ceil(left / 60)} min left",
        )

    def _title(self, epoch: int) -> str:
        title = f"Epoch {epoch} of {self.schedule.epochs}"
        return f"{self.positive}: {title}" if self.positive else title

    @contextmanager
    def _averaged(self) -> Iterator[None]:
        current = _copy(self.network.state_dict())
        self.network.load_state_dict(self.average)
        yield
        self.network.load_state_dict(current)

    def _save(self) -> None:
        if not self.team.leads:
            return
        started = time.monotonic()
        moments = {
            f"{index}/{name}": value
            for index, state in self.optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }
        weights = {"weights": self.network.state_dict(), "average": self.average, "best": self.best}
        Checkpoint(self.position, {**weights, "optimizer": moments}).write(self.path)
        # A fully tuned encoder takes seconds to write, so it is written less often.
        now = time.monotonic()
        self._next_save = now + _SECONDS_BETWEEN_CHECKPOINTS * max(1, now - started)

    def _restore(self, checkpoint: Checkpoint) -> None:
        self.position = checkpoint.position
        self.network.load_state_dict(checkpoint.tensors["average"])
        self.average = _copy(self.network.state_dict())
        self.network.load_state_dict(checkpoint.tensors["weights"])
        self.best = checkpoint.tensors.get("best", {})
        state: dict[int, dict[str, Tensor]] = {}
        for key, value in checkpoint.tensors.get("optimizer", {}).items():
            index, _, name = key.partition("/")
            state.setdefault(int(index), {})[name] = value
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": state})


def _optimizer(weights: Sequence[Tensor], schedule: Schedule) -> torch.optim.Optimizer:
    rate = schedule.learning_rate
    if schedule.optimizer == "adagrad":
        return torch.optim.Adagrad(weights, rate, initial_accumulator_value=schedule.accumulator)
    if schedule.optimizer == "adamw":
        return torch.optim.AdamW(weights, rate, fused=True)
    return torch.optim.Adam(weights, rate)


def _copy(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: weight.detach().clone() for name, weight in weights.items()}
