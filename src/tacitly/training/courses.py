"""What a network is shown, batch by batch, and the loss that it is taught by."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, TypeVar

import torch
from torch import Tensor

from tacitly.models.network import Network
from tacitly.passages.passage import Passage
from tacitly.training.examples import Example, Targets, draw_epoch
from tacitly.training.recipe import Schedule

Item = TypeVar("Item")


class Course(ABC, Generic[Item]):
    size: int
    """How many senses it holds."""

    @abstractmethod
    def epoch(self, number: int) -> list[list[Item]]:
        """The batches of one epoch, which depend on the seed and the epoch's number alone."""

    @abstractmethod
    def loss(self, batch: Sequence[Item]) -> Tensor:
        """Run the network on a batch."""

    def passages(self, batches: Iterable[Sequence[Item]]) -> list[Passage]:
        """Those whose frozen features can be computed ahead."""
        return []


class PassageCourse(Course[Example]):
    """One relation at a time, each in a passage of its own."""

    def __init__(self, network: Network, examples: Sequence[Example], schedule: Schedule) -> None:
        self.network, self.examples, self.schedule = network, examples, schedule
        self.size = len(examples)

    def epoch(self, number: int) -> list[list[Example]]:
        return draw_epoch(self.examples, self.schedule, number)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        logits = self.network(self.passages([batch]))
        targets = [example.targets for example in batch]
        return multitask_loss(logits, targets, dict(self.schedule.tasks))

    def passages(self, batches: Iterable[Sequence[Example]]) -> list[Passage]:
        return [example.passage for batch in batches for example in batch]


def multitask_loss(
    logits: Mapping[str, Tensor], targets: Sequence[Targets], weights: Mapping[str, float]
) -> Tensor:
    """Equation 6: each task's weight times its mean cross-entropy on the examples that have it."""
    losses = []
    for task, scores in logits.items():
        right = torch.zeros_like(scores, dtype=torch.bool)
        for row, each in enumerate(targets):
            right[row, each.get(task, [])] = True
        if right.any():
            losses.append(weights[task] * surprise(scores, right).mean())
    return torch.stack(losses).sum()


def surprise(logits: Tensor, right: Tensor) -> Tensor:
    """``-log P(a right answer)`` for each row that has any."""
    rows = right.any(dim=-1)
    likelihoods = logits[rows].float().log_softmax(-1).masked_fill(~right[rows], -math.inf)
    return -likelihoods.logsumexp(dim=-1)
