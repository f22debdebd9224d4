"""What a parser needs of whatever runs its model."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal, Protocol

from tacitly.document import Document, Relation, RelationType
from tacitly.evaluation.protocol import Context
from tacitly.models.config import ModelConfig
from tacitly.models.cutter import Cutter
from tacitly.passages.decoding import Logits
from tacitly.passages.finding import Found, candidates, with_arguments
from tacitly.passages.passage import Passage
from tacitly.passages.questions import Anchor, Question
from tacitly.passages.windows import Window

Precision = Literal["auto", "int8", "float32", "bfloat16", "float16"]
Scores = dict[str, Logits]
"""One relation's logits for each task."""
Answer = list[tuple[Found, Scores]]


class Runtime(ABC):
    config: ModelConfig
    precision: Precision
    reads: Context
    """The most that the model can read beside the arguments."""
    limit: str
    """In words, the length past which an argument is cut."""
    cutter: Cutter | None = None
    linker: str | None = None

    @abstractmethod
    def passages(
        self, document: Document, relations: Iterable[Relation], context: Context
    ) -> Iterator[Passage]:
        """What the model reads for each of some relations."""

    @abstractmethod
    def score(self, passages: Iterable[Passage]) -> Iterator[Scores]:
        """Yield each passage's scores, lazily and in order."""

    @abstractmethod
    def find(self, windows: Iterable[Window], types: Collection[RelationType]) -> Iterator[Answer]:
        """Yield each window's relations, lazily and in order. Only a joint model can."""

    def relevance(self, document: Document, relation: Relation) -> dict[str, object] | None:
        """The words of both arguments and a score for each pair, if the model computes those."""
        return None


class Heads(Protocol):
    """The joint model's heads, on one window that the encoder has read."""

    window: Window

    def tag(self) -> tuple[Logits, Logits]: ...
    def point(self, anchors: Sequence[Anchor]) -> Logits: ...
    def senses(self, questions: Sequence[Question]) -> Mapping[str, Logits]: ...


def answer(heads: Heads, types: Collection[RelationType]) -> Answer:
    """Ask for signals and links, then for their arguments, then for their senses."""
    if not (likely := candidates(heads.window, *heads.tag(), types)):
        return []
    edges = heads.point([each.anchor for each in likely])
    if not (found := with_arguments(heads.window, likely, edges)):
        return []
    return list(zip(found, rows(heads.senses([each.question for each in found])), strict=True))


def rows(logits: Mapping[str, Logits]) -> Iterator[Scores]:
    for row in zip(*logits.values(), strict=True):
        yield dict(zip(logits, row, strict=True))
