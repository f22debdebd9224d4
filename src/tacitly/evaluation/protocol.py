"""The choices that make two scores comparable, shared by training and scoring."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from tacitly.corpora.corpus import Corpus
from tacitly.document import Document
from tacitly.evaluation.labels import LABEL_SETS, LabelSetName
from tacitly.evaluation.splits import SplitName, divide

Context = Literal["none", "preceding", "all"]


class Protocol(BaseModel):
    """A split, a label set, a rule for several gold senses, and how much context a model sees."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    split: SplitName = "own"
    labels: LabelSetName = "full"
    gold: Literal["any", "first"] = "any"
    context: Context = "preceding"

    def select(self, corpus: Corpus, part: str) -> list[Document]:
        """The documents that have relations of a part: ``train``, ``dev``, ``test`` or ``all``.

        They hold only those relations, of every type, with senses mapped into the label set.
        A relation that needs a sense and is left with none is dropped.
        """
        labels, first_only = LABEL_SETS[self.labels], self.gold == "first"
        selected = []
        for document in divide(corpus, self.split).take(part):
            mapped = (labels.relabel(each, first_only=first_only) for each in document.relations)
            if relations := [relation for relation in mapped if relation is not None]:
                selected.append(document.model_copy(update={"relations": relations}))
        return selected

    def notes(self, corpus: Corpus) -> list[str]:
        """What to tell the user about how this corpus gets split, such as a held-out tenth."""
        return divide(corpus, self.split).notes
