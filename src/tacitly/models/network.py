"""What an architecture must provide to be trained, saved, loaded and scored."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

from torch import Tensor, nn

from tacitly.document import Document, Relation
from tacitly.evaluation.protocol import Context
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

    @property
    def reads(self) -> Context:
        """The most that it can read beside the arguments."""
        return "preceding" if self.context else "none"

    @property
    def limit(self) -> str:
        """In words, the length past which a passage's node is cut."""
        return f"{self.longest_node:,} tokens"

    def passages(
        self, document: Document, relations: Iterable[Relation], context: Context
    ) -> Iterator[Passage]:
        """What it reads for each of some relations, when allowed so much context."""
        sentences = 0 if context == "none" else self.context
        for relation in relations:
            yield Passage.of(document, relation, context=sentences, longest=self.longest_node)

    @abstractmethod
    def forward(self, passages: Sequence[Passage]) -> dict[str, Tensor]:
        """Return logits ``(n_passages, n_labels)`` for each task."""
