"""One classifier for each task, over shared features."""

from collections.abc import Mapping

from torch import Tensor, nn


class TaskHeads(nn.Module):
    """A two-layer MLP with ReLU for each task. ``outputs`` gives each task's number of labels."""

    def __init__(
        self, *, input_width: int, hidden_width: int, outputs: Mapping[str, int], dropout: float = 0
    ) -> None:
        super().__init__()
        self.tasks = nn.ModuleDict(
            {
                task: nn.Sequential(
                    nn.Dropout(dropout),
                    nn.Linear(input_width, hidden_width),
                    nn.ReLU(),
                    nn.Linear(hidden_width, n_labels),
                )
                for task, n_labels in outputs.items()
            }
        )

    def forward(self, features: Tensor) -> dict[str, Tensor]:
        """Map ``(n, input_width)`` to each task's logits, ``(n, n_labels)``."""
        return {task: head(features) for task, head in self.tasks.items()}
