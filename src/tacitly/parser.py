"""From text to relations."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import get_args

from tacitly.batching import batches
from tacitly.corpora.pairs import pair_document
from tacitly.document import RELATION_TYPES, SENSELESS_TYPES, Document, Relation, RelationType
from tacitly.errors import TacitlyError, suggest
from tacitly.evaluation.protocol import Context, Protocol, least
from tacitly.graph.coreference import Linker
from tacitly.models.locating import DEFAULT, locate
from tacitly.passages.filters import Filter
from tacitly.passages.finding import Structure
from tacitly.passages.neighbours import neighbouring_pairs
from tacitly.passages.passage import Passage
from tacitly.passages.windows import Window
from tacitly.runtimes.choosing import open_runtime
from tacitly.runtimes.interface import Precision, Runtime, Scores
from tacitly.text.segmentation import ParagraphMode, segment
from tacitly.views.progress import progress_bar

Text = str | Document | dict[str, object]
"""Raw text, a document, or a record in the document format."""

_CHARACTERS_PER_BATCH = 20_000
_RELATIONS_WORTH_A_BAR = 100
_WINDOWS_WORTH_A_BAR = 20


def load(
    model: str | Path | None = None,
    *,
    device: str | None = None,
    precision: Precision = "auto",
    threads: int | None = None,
    linker: Linker | None = None,
) -> "Parser":
    """Open a model: the shipped default, or a shipped name, a folder or a Hugging Face Hub id.

    Args:
        model: Which one.
        device: Such as ``"cpu"`` or ``"cuda:1"``. By default a GPU is used if there is one.
        precision: ``"int8"``, ``"float32"``, ``"bfloat16"`` or ``"float16"``. By default the
            fastest that the model and the device allow.
        threads: How many cores to use. By default, all.
        linker: Finds the graph's coreference edges, in the place of the model's own.
    """
    runtime = open_runtime(
        locate(model or DEFAULT), device=device, precision=precision, threads=threads, linker=linker
    )
    return Parser(runtime, name=str(model or DEFAULT))


class Parser:
    """Finds and labels discourse relations. Get one from :func:`load`.

    Example:
        >>> document = tacitly.load()("The ferry left late. Fog covered the bay.")
        >>> [relation.type for relation in document.relations]
        ['Implicit']
    """

    def __init__(self, runtime: Runtime, *, name: str) -> None:
        self.name = name
        self.protocol: Protocol = runtime.config.protocol
        """The split and label set that the model was trained under."""
        self.precision = runtime.precision
        """What the encoder computes in."""
        self._runtime = runtime
        self._decoder = runtime.config.decoder()
        self._structure = runtime.config.structure

    @property
    def context(self) -> Context:
        """The most that the model reads beside the arguments."""
        return least(self._runtime.reads, self.protocol.context)

    @property
    def types(self) -> tuple[RelationType, ...]:
        """The types of relation that the model finds in raw text."""
        found = self._structure.types if self._structure else ()
        guessed = () if self._finds_neighbours else ("Implicit",)
        return tuple(each for each in RELATION_TYPES if each in (*found, *guessed))

    @property
    def _finds_neighbours(self) -> bool:
        return self._structure is not None and "neighbours" in self._structure.layers

    @property
    def linker(self) -> str | None:
        """The name of what finds the model's coreference edges, if it has any."""
        return self._runtime.linker

    def __call__(
        self,
        text: Text,
        *,
        paragraphs: ParagraphMode = "auto",
        cross_paragraphs: bool = False,
        types: Iterable[str] = (),
        senses: Iterable[str] = (),
        min_confidence: float = 0,
    ) -> Document:
        """Parse one text. The options are those of :meth:`pipe`."""
        [document] = self.pipe(
            [text],
            paragraphs=paragraphs,
            cross_paragraphs=cross_paragraphs,
            types=types,
            senses=senses,
            min_confidence=min_confidence,
        )
        return document

    def pipe(
        self,
        texts: Iterable[Text],
        *,
        paragraphs: ParagraphMode = "auto",
        cross_paragraphs: bool = False,
        types: Iterable[str] = (),
        senses: Iterable[str] = (),
        min_confidence: float = 0,
    ) -> Iterator[Document]:
        """Parse many texts lazily, in batches and in order.

        Args:
            texts: Strings, documents or records. Sentences and paragraphs that they bring are kept.
            paragraphs: What ends a paragraph: ``"blank-line"``, any ``"line"`` end, or whichever
                suits the text (``"auto"``).
            cross_paragraphs: Also seek implicit relations from one paragraph to the next.
            types: Keep only these, such as ``["Implicit"]``.
            senses: Keep only these and those below them, such as ``["Cause", "Comparison"]``.
            min_confidence: Keep only relations with at least this confidence.
        """
        if isinstance(texts, str | Document | dict):
            raise TacitlyError("pipe takes many texts. For one, call the parser: parser(text).")
        keep, labels = Filter(types, senses, min_confidence), self._decoder.labels
        keep.check(self.name, self.types, [*labels.implicit, *labels.explicit])
        documents = (_cleared(segment(_document(each), paragraphs=paragraphs)) for each in texts)
        return map(keep, self._parse(documents, cross_paragraphs))

    def classify(self, arg1: str, arg2: str, *, context: Sequence[str] | None = None) -> Relation:
        """Label the implicit relation between two arguments, after the sentences in ``context``.

        Its offsets point into the context and the arguments joined by spaces.
        """
        [document] = self.label([pair_document(arg1, arg2, context or ())])
        return document.relations[0]

    def label(
        self, documents: Iterable[Document], *, context: Context = "all"
    ) -> Iterator[Document]:
        """Give a sense to each relation that documents bring, lazily and in order.

        Senses that a relation already has move to its ``gold_senses`` field. ``context`` limits
        what the model reads beside the arguments: ``"all"``, ``"preceding"`` or ``"none"``.
        """
        if context not in (choices := get_args(Context)):
            raise TacitlyError(f"unknown context {context!r}. {suggest(str(context), choices)}")
        segmented = (segment(_document(each)) for each in documents)
        return self._label(segmented, context, exists=1)

    def _parse(self, documents: Iterable[Document], cross_paragraphs: bool) -> Iterator[Document]:
        if not self._finds_neighbours:
            asked = (
                _adding(each, neighbouring_pairs(each, cross_paragraphs=cross_paragraphs))
                for each in documents
            )
            documents = self._label(asked, "all", exists=self._runtime.config.implicit_share or 1)
        for has_text, run in groupby(documents, key=lambda each: bool(each.sentences)):
            if has_text and self._structure:
                yield from self._find(run, self._structure, cross_paragraphs)
            else:
                yield from run

    def _find(
        self, documents: Iterable[Document], structure: Structure, cross_paragraphs: bool
    ) -> Iterator[Document]:
        """The runtime takes windows ahead, from as many documents as keep it busy."""
        unbroken: dict[str, object] = {"paragraphs": []} if cross_paragraphs else {}
        waiting: deque[tuple[Document, int]] = deque()

        def windows() -> Iterator[Window]:
            assert self._runtime.cutter
            for document in documents:
                cut = self._runtime.cutter.layout(document.model_copy(update=unbroken)).windows
                waiting.append((document, len(cut)))
                yield from cut

        answers = self._runtime.find(windows(), structure.types)
        for first in answers:
            (document, count), relations = waiting.popleft(), []
            with progress_bar("Parsing", shown=count >= _WINDOWS_WORTH_A_BAR) as report:
                for done, found in enumerate(chain([first], islice(answers, count - 1)), 1):
                    for (relation, _, chance), logits in found:
                        exists = structure.calibrated(relation.type, chance)
                        relations.append(self._decoder.label(relation, logits, exists=exists))
                    report(done, count)
            yield _adding(document, relations)

    def _label(
        self, documents: Iterable[Document], context: Context, *, exists: float
    ) -> Iterator[Document]:
        for batch in batches(documents, size=_cost, limit=_CHARACTERS_PER_BATCH):
            yield from self._label_batch(batch, context, exists=exists)

    def _label_batch(
        self, documents: Sequence[Document], context: Context, *, exists: float
    ) -> Iterator[Document]:
        runtime, context = self._runtime, least(context, self.context)
        cut: dict[int, set[object]] = {id(document): set() for document in documents}

        def passages() -> Iterator[Passage]:
            for document in documents:
                relations = filter(_needs_sense, document.relations)
                for passage in runtime.passages(document, relations, context):
                    cut[id(document)].update(node.span for node in passage.nodes if node.cut)
                    yield passage

        scores = runtime.score(passages())
        for document in documents:
            relations = self._decode(document, scores, exists)
            warnings = list(document.warnings)
            if count := len(cut[id(document)]):
                warnings.append(
                    f"{count} of the sentences or arguments ran past {runtime.limit}, and the "
                    "model read only that much of each."
                )
            yield document.model_copy(update={"relations": relations, "warnings": warnings})

    def _decode(
        self, document: Document, scores: Iterator[Scores], exists: float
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


def _cleared(document: Document) -> Document:
    """Nothing that the user gave is lost; an earlier model's answers are replaced."""
    changes: dict[str, object] = {"relations": [], "annotated": None}
    if given := [each.to_dict() for each in document.relations if not _is_predicted(each)]:
        changes["given_relations"] = [*getattr(document, "given_relations", ()), *given]
    return document.model_copy(update=changes)


def _is_predicted(relation: Relation) -> bool:
    return bool(relation.probabilities if _needs_sense(relation) else relation.confidence)


def _adding(document: Document, relations: Iterable[Relation]) -> Document:
    """With more relations, all in the order of their Arg2."""
    both = sorted([*document.relations, *relations], key=lambda each: (each.arg2[0], each.arg1[0]))
    return document.model_copy(update={"relations": both})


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
