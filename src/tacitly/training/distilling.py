"""The joint model's course under a teacher: each relation's senses are learnt as shares."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tacitly.document import Relation
from tacitly.senses import lineage
from tacitly.training.courses import multitask_loss
from tacitly.training.examples import accepted
from tacitly.training.lessons import Asked, WindowCourse
from tacitly.training.teaching import TAUGHT


class TaughtCourse(WindowCourse):
    def sense_loss(self, logits: Mapping[str, Tensor], asked: Sequence[Asked]) -> Tensor:
        weights, losses = dict(self.schedule.tasks), []
        for task, scores in logits.items():
            rows = [row for row, each in enumerate(asked) if task in each.targets]
            if rows and task == "connective":
                losses.append(multitask_loss({task: scores}, [a.targets for a in asked], weights))
            elif rows:
                shares = np.array([self._shares(asked[row].relation, task) for row in rows])
                wanted = torch.from_numpy(shares).to(scores.device)
                surprise = torch.nn.functional.cross_entropy(scores[rows].float(), wanted)
                losses.append(weights[task] * surprise)
        return torch.stack(losses).sum()

    def _shares(self, relation: Relation, task: str) -> NDArray[np.float32]:
        """The teacher's senses may be finer or coarser than the pupil's."""
        labels = self.config.labels.tasks()[task]
        shares = np.full(len(labels), 1e-6, np.float32)
        for sense, share in getattr(relation, TAUGHT).items():
            found = (accepted(name, labels) for name in reversed(lineage(sense)))
            if columns := next(filter(None, found), None):
                shares[columns] += share / len(columns)
        shares /= shares.sum()
        return shares
