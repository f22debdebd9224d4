"""From text to relations."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from tacitly.batching import batches
from tacitly.corpora.pairs import pair_document
from tacitly.document import SENSELESS_TYPES, Document, Relation
from tacitly.errors import TacitlyError, suggest
from tacitly.evaluation.protocol import Context, Protocol
from tacitly.graph.coreference import Linker
from tacitly.models.locating import DEFAULT, locate
from tacitly.passages.decoding import Decoder, Logits
from tacitly.passages.neighbours import neighbouring_pairs
from tacitly.passages.passage import Passage
from tacitly.text.segmentation import ParagraphMode, segment
from tacitly.views.progress import progress_bar

if TYPE_CHECKING:
    from tacitly.models.model import Model

Text = str | Document | dict[str, object]
"""Raw text, a document, or a record in the document format."""

_CHARACTERS_PER_BATCH = 20_000
_RELATIONS_WORTH_A_BAR = 100


def load(
    model: str | Path | None = None, *, device: str | None = None, linker: Linker | None = None
) -> "Parser":
    """Open a model: the shipped default, or a shipped name, a folder or a Hugging Face Hub id.

    Args:
        model: Which one.
        device: Such as ``"cpu"`` or ``"cuda:1"``. By default a CUDA GPU is used if there is one.
        linker: Finds the graph's coreference edges, in the place of the model's own.
    """
    folder = locate(model or DEFAULT)

    from tacitly.models.model import Model
    from tacitly.runtimes.pytorch import choose_device

    loaded = Model.load(folder).to(choose_device(device))
    for network in loaded.members if linker else ():
        if network.linker is None:
            raise TacitlyError(f"{model}: this model uses no coreference. Leave the linker out.")
        network.linker = linker
    return Parser(loaded, name=str(model or DEFAULT))


class Parser:
    """Finds and labels discourse relations. Get one from :func:`load`.

    Example:
        >>> document = tacitly.load()("The ferry left late. Fog covered the bay.")
        >>> [relation.type for relation in document.relations]
        ['Implicit']
    """

    def __init__(self, model: "Model", *, name: str) -> None:
        config = model.config
        self.name = name
        self.protocol: Protocol = config.protocol
        """The split and label set that the model was trained under."""
        self._model = model
        self._network = model.members[0]
        self._decoder = Decoder(config.labels, config.one_versus_rest, config.temperature)

    @property
    def context(self) -> Context:
        """The most that the model reads beside the arguments."""
        return "preceding" if self._network.context and self.protocol.context != "none" else "none"

    @property
    def linker(self) -> str | None:
        """The name of what finds the model's coreference edges, if it has any."""
        return self._network.linker.name if self._network.linker else None

    def __call__(
        self, text: Text, *, paragraphs: ParagraphMode = "auto", cross_paragraphs: bool = False
    ) -> Document:
        """Parse one text. The options are those of :meth:`pipe`."""
        return next(self.pipe([text], paragraphs=paragraphs, cross_paragraphs=cross_paragraphs))

    def pipe(
        self,
        texts: Iterable[Text],
        *,
        paragraphs: ParagraphMode = "auto",
        cross_paragraphs: bool = False,
    ) -> Iterator[Document]:
        """Parse many texts lazily, in batches and in order.

        Args:
            texts: Strings, documents or records. Sentences and paragraphs that they bring are kept.
            paragraphs: What ends a paragraph: ``"blank-line"``, any ``"line"`` end, or whichever
                suits the text (``"auto"``).
            cross_paragraphs: Also relate a paragraph's last sentence to the next one's first.
        """
        if isinstance(texts, str | Document | dict):
            raise TacitlyError("pipe takes many texts. For one, call the parser: parser(text).")

        def with_candidates(text: Text) -> Document:
            document = segment(_document(text), paragraphs=paragraphs)
            found = list(neighbouring_pairs(document, cross_paragraphs=cross_paragraphs))
            changes: dict[str, object] = {"relations": found, "annotated": None}
            if given := [each.to_dict() for each in document.relations if not each.probabilities]:
                # Nothing that the user gave is lost; an earlier model's answers are replaced.
                changes["given_relations"] = [*getattr(document, "given_relations", ()), *given]
            return document.model_copy(update=changes)

        share = self._model.config.implicit_share
        return self._label(map(with_candidates, texts), "preceding", 1 if share is None else share)

    def classify(self, arg1: str, arg2: str, *, context: Sequence[str] | None = None) -> Relation:
        """Label the implicit relation between two arguments, after the sentences in ``context``.

        Its offsets point into the context and the arguments joined by spaces.
        """
        [document] = self.label([pair_document(arg1, arg2, context or ())])
        return document.relations[0]

    def label(
        self, documents: Iterable[Document], *, context: Context = "preceding"
    ) -> Iterator[Document]:
        """Give a sense to each relation that documents bring, lazily and in order.

        Senses that a relation already has move to its ``gold_senses`` field. With
        ``context="none"`` the model reads only the arguments.
        """
        if context not in (choices := get_args(Context)):
            raise TacitlyError(f"unknown context {context!r}. {suggest(str(context), choices)}")
        return self._label((segment(_document(each)) for each in documents), context, 1)

    def _label(
        self, documents: Iterable[Document], context: Context, exists: float
    ) -> Iterator[Document]:
        sentences = 0 if "none" in (context, self.context) else self._network.context
        for batch in batches(documents, size=_cost, limit=_CHARACTERS_PER_BATCH):
            yield from self._label_batch(batch, sentences, exists)

    def _label_batch(
        self, documents: Sequence[Document], sentences: int, exists: float
    ) -> Iterator[Document]:
        from tacitly.runtimes.pytorch import score

        longest = self._network.longest_node
        cut: dict[int, set[object]] = {id(document): set() for document in documents}

        def passages() -> Iterator[Passage]:
            for document in documents:
                for relation in filter(_needs_sense, document.relations):
                    passage = Passage.of(document, relation, context=sentences, longest=longest)
                    cut[id(document)].update(node.span for node in passage.nodes if node.cut)
                    yield passage

        scores = score(self._model, passages())
        for document in documents:
            relations = self._decode(document, scores, exists)
            warnings = list(document.warnings)
            if count := len(cut[id(document)]):
                warnings.append(
                    f"{count} of the sentences or arguments ran past {longest:,} tokens, and the "
                    "model read only that much of each."
                )
            yield document.model_copy(update={"relations": relations, "warnings": warnings})

    def _decode(
        self, document: Document, scores: Iterator[dict[str, Logits]], exists: float
    ) -> list[Relation]:
        relations: list[Relation] = []
        slow = len(document.relations) >= _RELATIONS_WORTH_A_BAR
        with progress_bar("Labelling", shown=slow) as report:
            for relation in document.relations:
                if _needs_sense(relation):
                    kept = _keeping_gold(relation)
                    relation = self._decoder.label(kept, next(scores), exists=exists)
                relations.append(relation)
                report(len(relations), len(document.relations))
        return relations


def _document(text: Text) -> Document:
    if isinstance(text, Document):
        return text
    if not isinstance(text, str | dict):
        raise TacitlyError(f"cannot parse {text!r:.40}. Give a string, a document or a record.")
    return Document.from_dict({"text": text} if isinstance(text, str) else text)


def _cost(document: Document) -> int:
    return len(document.text) + 50  # Empty documents must fill a batch too.


def _needs_sense(relation: Relation) -> bool:
    return relation.type not in SENSELESS_TYPES


def _keeping_gold(relation: Relation) -> Relation:
    """Set aside what labelling will replace, unless that is an earlier model's answer."""
    inserted = relation.connective.text if relation.type == "Implicit" else ""
    given: dict[str, object] = {"gold_senses": relation.senses, "gold_connective": inserted}
    given["gold_sense_connectives"] = relation.sense_connectives
    kept = {name: value for name, value in given.items() if value and not relation.probabilities}
    return relation.model_copy(update=kept)
