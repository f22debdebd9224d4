"""A spaCy component. spaCy imports this module for every pipeline, so it loads nothing early."""

import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

if TYPE_CHECKING:
    from tacitly.document import Document
    from tacitly.parser import Parser

KEY = "tacitly"
_PARTS = ("arg1", "arg2", "connective")


class SpanRelation(NamedTuple):
    """A relation of ``doc._.relations``. Each part is a list of spans, since it may have gaps."""

    type: str
    sense: str | None
    confidence: float | None
    arg1: list[Span]
    arg2: list[Span]
    connective: list[Span]
    connective_text: str
    probabilities: dict[str, float] | None
    cause_arg: str | None


@Language.factory(
    KEY,
    assigns=["doc.spans"],
    default_config={"model": None, "device": None, "cross_paragraphs": False, "min_confidence": 0},
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    device: str | None,
    cross_paragraphs: bool,
    min_confidence: float,
) -> "Component":
    return Component(
        model, device, cross_paragraphs=cross_paragraphs, min_confidence=min_confidence
    )


class Component:
    """Keeps everything in ``doc.spans``, which ``DocBin`` stores without being asked."""

    def __init__(self, model: str | None, device: str | None, **options: Any) -> None:
        self._model, self._device, self._options = model, device, options

    @cached_property
    def _parser(self) -> "Parser":
        from tacitly.parser import load

        return load(self._model, device=self._device)

    def __getstate__(self) -> dict[str, Any]:
        """Each of spaCy's processes loads a model of its own."""
        return {name: value for name, value in vars(self).items() if name != "_parser"}

    def __call__(self, doc: Doc) -> Doc:
        [parsed] = self.pipe([doc])
        return parsed

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        waiting: deque[Doc] = deque()

        def records() -> Iterator[dict[str, object]]:
            for doc in docs:
                waiting.append(doc)
                yield {"text": doc.text, "sentences": _sentences(doc)}

        for document in self._parser.pipe(records(), **self._options):
            yield _annotated(waiting.popleft(), document)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """A model of the user's own is copied, so that the pipeline can be moved."""
        from tacitly.models.config import CONFIG, ModelConfig
        from tacitly.models.locating import is_shipped, locate

        (target := Path(path)).mkdir(parents=True, exist_ok=True)
        if not self._model or is_shipped(self._model):
            (target / CONFIG).unlink(missing_ok=True)  # An earlier pipeline's
        elif not (folder := locate(self._model)).samefile(target):
            for name in (*ModelConfig.read(folder).files, CONFIG):
                shutil.copyfile(folder / name, target / name)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        from tacitly.models.config import CONFIG

        if Path(path, CONFIG).exists():
            self._model = str(Path(path).resolve())
            vars(self).pop("_parser", None)
        return self


def _sentences(doc: Doc) -> list[tuple[int, int]]:
    """The pipeline's own, if it has found any."""
    from tacitly.text.lines import trim

    spans = doc.sents if doc.has_annotation("SENT_START") else ()
    return trim(doc.text, ((each.start_char, each.end_char) for each in spans))


def _annotated(doc: Doc, document: "Document") -> Doc:
    records = [each.to_dict() for each in document.relations]
    groups: dict[str, list[Span]] = {KEY: [], **{f"{KEY}_{part}": [] for part in _PARTS}}
    for record in records:
        parts, label = _parts(doc, record), [*record["senses"], record["type"]][0]
        for part, spans in parts.items():
            groups[f"{KEY}_{part}"] += [Span(doc, each.start, each.end, label) for each in spans]
        spans = [each for part in parts.values() for each in part]
        start, end = min(each.start for each in spans), max(each.end for each in spans)
        groups[KEY].append(Span(doc, start, end, label))
    attrs = {"schema": document.schema_, "relations": records, "warnings": document.warnings}
    for name, spans in groups.items():
        doc.spans[name] = SpanGroup(doc, name=name, spans=spans, attrs=attrs if name == KEY else {})
    return doc


def _parts(doc: Doc, record: dict[str, Any]) -> dict[str, list[Span]]:
    """A piece that ends inside one of spaCy's tokens takes the whole token."""
    pieces = {**record, "connective": record["connective"]["spans"]}
    found = {
        part: [doc.char_span(start, end, alignment_mode="expand") for start, end in pieces[part]]
        for part in _PARTS
    }
    return {part: [each for each in spans if each is not None] for part, spans in found.items()}


def _relations(doc: Doc) -> list[SpanRelation]:
    return [
        SpanRelation(
            record["type"],
            next(iter(record["senses"]), None),
            record.get("confidence"),
            **_parts(doc, record),
            connective_text=record["connective"]["text"],
            probabilities=record.get("probabilities"),
            cause_arg=record.get("cause_arg"),
        )
        for record in (doc.spans[KEY].attrs["relations"] if KEY in doc.spans else ())
    ]


if not Doc.has_extension("relations"):
    Doc.set_extension("relations", getter=_relations)
