"""Run a model on gold documents without showing it the answers."""

import typing
from collections.abc import Iterable, Iterator, Sequence

from tacitly.document import SENSELESS_TYPES, Connective, Document, Relation
from tacitly.errors import TacitlyError
from tacitly.evaluation.labels import LABEL_SETS
from tacitly.evaluation.protocol import Context, Protocol, least


class Model(typing.Protocol):
    """What scoring needs of a parser."""

    @property
    def name(self) -> str: ...
    @property
    def context(self) -> Context: ...
    @property
    def protocol(self) -> Protocol: ...
    @property
    def linker(self) -> str | None: ...
    def pipe(self, texts: Iterable[Document], /) -> Iterator[Document]: ...
    def label(
        self, documents: Iterable[Document], /, *, context: Context
    ) -> Iterator[Document]: ...


def parse_blind(
    model: Model, gold: Sequence[Document], protocol: Protocol
) -> tuple[list[Document], Context]:
    """What a model finds in the bare texts, and the context that it saw."""
    if least(protocol.context, model.context) != model.context:
        raise TacitlyError(
            f"end to end, {model.name} reads {model.context} context, which cannot be cut down "
            f"to {protocol.context!r}. Leave the context unset."
        )
    texts = [_bare(model, document, markup="none") for document in gold]
    return list(model.pipe(texts)), least(model.context, _context_in(gold))


def label_blind(
    model: Model, gold: Sequence[Document], protocol: Protocol
) -> tuple[list[Document], Context]:
    """The senses that a model gives to the gold arguments, and the context that it saw."""
    questions = [
        _bare(
            model,
            document,
            paragraphs=document.paragraphs,
            sentences=document.sentences,
            relations=[_question(each, document, protocol) for each in document.relations],
        )
        for document in gold
    ]
    allowed = least(protocol.context, model.context)
    return list(model.label(questions, context=allowed)), least(allowed, _context_in(gold))


def _bare(model: Model, gold: Document, **shown: object) -> Document:
    """The text and ``shown``, with the corpus's coreference chains for a model that links."""
    if model.linker and "chains" in (gold.model_extra or {}):
        shown["chains"] = gold.to_dict()["chains"]
    return Document.model_validate({"id": gold.id, "text": gold.text, **shown})


def _question(gold: Relation, document: Document, protocol: Protocol) -> Relation:
    """A new relation, so that no field of the gold one can leak, known to us or not."""
    disguised = gold.type in SENSELESS_TYPES and LABEL_SETS[protocol.labels].senses_of(gold)
    spans = gold.connective.spans
    # Some corpora name an explicit connective without saying where it stands.
    words = document.text_of(spans) or (gold.connective.text if gold.type == "Explicit" else "")
    return Relation(
        type="Implicit" if disguised else gold.type,
        arg1=gold.arg1,
        arg2=gold.arg2,
        connective=Connective(text=words, spans=spans),
    )


def _context_in(documents: Sequence[Document]) -> Context:
    """Whether there is any context to see: a table of argument pairs may have none."""
    for document in documents:
        for relation in document.relations:
            pieces = [*relation.arg1, *relation.arg2, *relation.connective.spans]
            start, end = min(pieces)[0], max(end for _, end in pieces)
            if any(map(str.isalnum, document.text[:start] + document.text[end:])):
                return "all"
    return "none"
