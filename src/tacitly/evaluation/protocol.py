"""The choices that make two scores comparable, shared by training and scoring."""

from collections.abc import Iterable
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from tacitly.corpora.corpus import Corpus
from tacitly.document import Document
from tacitly.evaluation.labels import LABEL_SETS, LabelSetName
from tacitly.evaluation.splits import SplitName, divide

Context = Literal["none", "preceding", "all"]


def least(*contexts: Context) -> Context:
    return min(contexts, key=get_args(Context).index)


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
        documents = relabel(divide(corpus, self.split).take(part), self)
        return [document for document in documents if document.relations]

    def notes(self, corpus: Corpus) -> list[str]:
        """What to tell the user about how this corpus gets split, such as a held-out tenth."""
        return divide(corpus, self.split).notes


def relabel(documents: Iterable[Document], protocol: Protocol) -> list[Document]:
    """The same documents, holding the relations that the protocol's label set keeps."""
    labels, first_only = LABEL_SETS[protocol.labels], protocol.gold == "first"
    relabelled = []
    for document in documents:
        mapped = (labels.relabel(each, first_only=first_only) for each in document.relations)
        relations = [relation for relation in mapped if relation is not None]
        relabelled.append(document.model_copy(update={"relations": relations}))
    return relabelled
