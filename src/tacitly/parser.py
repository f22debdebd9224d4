"""From text to relations."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import get_args

from tacitly.batching import batches
from tacitly.corpora.pairs import pair_document
from tacitly.document import RELATION_TYPES, SENSELESS_TYPES, Document, Relation, RelationType
from tacitly.errors import OnError, TacitlyError, refuse, suggest, surviving
from tacitly.evaluation.protocol import Context, Protocol, least
from tacitly.files import stamp
from tacitly.graph.coreference import Linker
from tacitly.journal import resuming
from tacitly.models.config import CONFIG
from tacitly.models.locating import DEFAULT, locate
from tacitly.passages.filters import Filter
from tacitly.passages.finding import Structure
from tacitly.passages.neighbours import neighbouring_pairs
from tacitly.passages.passage import Passage
from tacitly.passages.preparing import Prepared, Preparer, Text, as_document
from tacitly.passages.windows import Window
from tacitly.runtimes.choosing import open_runtime
from tacitly.runtimes.interface import Precision, Runtime, Scores
from tacitly.text.markup import MarkupMode
from tacitly.text.segmentation import ParagraphMode, segment
from tacitly.version import __version__
from tacitly.views.progress import counted, progress_bar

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
    folder = locate(model or DEFAULT)
    runtime = open_runtime(
        folder, device=device, precision=precision, threads=threads, linker=linker
    )
    return Parser(runtime, name=str(model or DEFAULT), identity=stamp(folder / CONFIG))


class Parser:
    """Finds and labels discourse relations. Get one from :func:`load`.

    Example:
        >>> document = tacitly.load()("The ferry left late. Fog covered the bay.")
        >>> [relation.type for relation in document.relations]
        ['Implicit']
    """

    def __init__(self, runtime: Runtime, *, name: str, identity: str = "") -> None:
        self.name, self._identity = name, identity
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
        markup: MarkupMode = "auto",
        skip_non_english: bool = False,
        types: Iterable[str] = (),
        senses: Iterable[str] = (),
        min_confidence: float = 0,
    ) -> Document:
        """Parse one text. The options are those of :meth:`pipe`."""
        [document] = self.pipe(
            [text],
            paragraphs=paragraphs,
            cross_paragraphs=cross_paragraphs,
            markup=markup,
            skip_non_english=skip_non_english,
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
        markup: MarkupMode = "auto",
        skip_non_english: bool = False,
        types: Iterable[str] = (),
        senses: Iterable[str] = (),
        min_confidence: float = 0,
        on_error: OnError = refuse,
        resume: str | Path | None = None,
        progress: bool = False,
    ) -> Iterator[Document]:
        """Parse many texts lazily, in batches and in order.

        Args:
            texts: Strings, documents or records. Sentences and paragraphs that they bring are kept.
            paragraphs: What ends a paragraph: ``"blank-line"``, any ``"line"`` end, or whichever
                suits the text (``"auto"``).
            cross_paragraphs: Also seek implicit relations from one paragraph to the next.
            markup: ``"markdown"``, ``"email"``, ``"none"``, or whichever a text seems to be.
            skip_non_english: Seek no relations in a text that is not English.
            types: Keep only these, such as ``["Implicit"]``.
            senses: Keep only these and those below them, such as ``["Cause", "Comparison"]``.
            min_confidence: Keep only relations with at least this confidence.
            on_error: Is given the error about a bad text, which is then left out. By default the
                error is raised.
            resume: A file that records each result. Called again with it and the same texts,
                ``pipe`` yields those results from there and parses the rest.
            progress: Count documents and words on standard error.
        """
        if isinstance(texts, str | Document | dict):
            raise TacitlyError("pipe takes many texts. For one, call the parser: parser(text).")
        keep, labels = Filter(types, senses, min_confidence), self._decoder.labels
        keep.check(self.name, self.types, [*labels.implicit, *labels.explicit])
        prepare = Preparer(paragraphs, markup, skip_non_english)
        prepared = surviving(prepare, texts, on_error)
        parse = partial(self._answer, cross_paragraphs=cross_paragraphs)
        if resume is None:
            documents = parse(prepared)
        else:
            run = [__version__, self._identity, self.precision, self.linker, cross_paragraphs]
            documents = resuming(Path(resume).expanduser(), run, prepared, parse)
        return map(keep, counted(documents) if progress else documents)

    def classify(self, arg1: str, arg2: str, *, context: Sequence[str] | None = None) -> Relation:
        """Label the implicit relation between two arguments, after the sentences in ``context``.

        Its offsets point into the context and the arguments joined by spaces.
        """
        [document] = self.label([pair_document(arg1, arg2, context or ())])
        return document.relations[0]

    def label(
        self, documents: Iterable[Document], *, context: Context = "all", on_error: OnError = refuse
    ) -> Iterator[Document]:
        """Give a sense to each relation that documents bring, lazily and in order.

        Senses that a relation already has move to its ``gold_senses`` field. ``context`` limits
        what the model reads beside the arguments: ``"all"``, ``"preceding"`` or ``"none"``.
        ``on_error`` is as for :meth:`pipe`.
        """
        if context not in (choices := get_args(Context)):
            raise TacitlyError(f"unknown context {context!r}. {suggest(str(context), choices)}")
        segmented = surviving(lambda each: segment(as_document(each)), documents, on_error)
        return self._label(segmented, context, exists=1)

    def explain(self, document: Document) -> Document:
        """Add to each relation its word pairs' ``relevance``, if the model is a ``grn``."""
        relations = []
        for relation in document.relations:
            matrix = self._runtime.relevance(document, relation) if relation.sense else None
            relations.append(relation.model_copy(update={"relevance": matrix} if matrix else {}))
        return document.model_copy(update={"relations": relations})

    def _answer(self, texts: Iterable[Prepared], *, cross_paragraphs: bool) -> Iterator[Document]:
        waiting: deque[Prepared] = deque()

        def readable() -> Iterator[Document]:
            for text in texts:
                waiting.append(text)
                yield text.readable

        for parsed in self._parse(readable(), cross_paragraphs):
            yield waiting.popleft().answered(parsed)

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
