"""The windows in which the joint model reads a document, whatever runs it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tacitly.document import Document, Relation
from tacitly.evaluation.protocol import Context
from tacitly.models.joint_settings import JointSettings
from tacitly.passages.layout import Layout
from tacitly.passages.passage import Passage
from tacitly.passages.questions import Question, WindowPassage
from tacitly.passages.windows import Speller, Window
from tacitly.text.subwords import Subwords


class Cutter:
    def __init__(self, settings: JointSettings, subwords: Subwords) -> None:
        self._size, self._overlap = settings.window, settings.overlap
        self._speller = Speller(subwords)
        self.limit = f"{self._speller.longest:,} subwords"

    def layout(self, document: Document, *, first: int | None = None) -> Layout:
        return Layout(document, self._speller, size=self._size, overlap=self._overlap, first=first)

    def passages(
        self, document: Document, relations: Iterable[Relation], context: Context
    ) -> Iterator[WindowPassage]:
        layout = self.layout(document)
        for relation in relations:
            window = self.window_for(layout, relation, context)
            nodes = Passage.of(document, relation, context=0).nodes
            nodes = tuple(replace(node, cut=not window.holds(list(node.span))) for node in nodes)
            yield WindowPassage(nodes, document, window, Question.of(window, relation))

    def window_for(self, layout: Layout, relation: Relation, context: Context) -> Window:
        if context == "preceding":
            return layout.preceding(relation, room=self._size // 2)
        return layout.shared(relation) if context == "all" else layout.alone(relation)
