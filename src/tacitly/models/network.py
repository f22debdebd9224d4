"""What an architecture must provide to be trained, saved, loaded and scored."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from torch import Tensor, nn

from tacitly.graph.coreference import Linker
from tacitly.passages.passage import LONGEST_NODE, Passage
from tacitly.settings import Settings


class Network(nn.Module, ABC):
    """Scores passages for each task.

    It is built from an instance of its ``settings_class`` (the ``[model]`` table of a recipe) and
    the number of labels of each task.
    """

    settings_class: ClassVar[type[Settings]] = Settings
    context: int = 0
    """How many sentences before the arguments its passages hold."""
    longest_node: int = LONGEST_NODE
    """How many tokens of a sentence or argument it reads."""
    linker: Linker | None = None
    """What finds its coreference edges, if it has any."""

    def __init__(self, settings: Settings, outputs: Mapping[str, int]) -> None:
        super().__init__()

    @abstractmethod
    def forward(self, passages: Sequence[Passage]) -> dict[str, Tensor]:
        """Return logits ``(n_passages, n_labels)`` for each task."""
