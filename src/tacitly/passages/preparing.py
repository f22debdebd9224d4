"""From what a user gives to what a model reads, and from its answers back to the user's text."""

from dataclasses import dataclass
from typing import get_args

from tacitly import limits
from tacitly.document import SENSELESS_TYPES, Connective, Document, Relation, Skipped
from tacitly.errors import TacitlyError, suggest
from tacitly.text.language import NOT_ENGLISH, other_language
from tacitly.text.markup import MarkupMode, detect, find_prose
from tacitly.text.markup.prose import Prose
from tacitly.text.segmentation import ParagraphMode, segment

Text = str | Document | dict[str, object]
"""Raw text, a document, or a record in the document format."""
_NO_PROSE = "All of this text was skipped as markup or quoted mail. `--markup none` reads it."


def as_document(text: Text) -> Document:
    if not isinstance(text, str | dict | Document):
        raise TacitlyError(f"cannot parse {text!r:.40}. Give a string, a document or a record.")
    if not isinstance(text, Document):
        text = Document.from_dict({"text": text} if isinstance(text, str) else text)
    if len(text.text) > limits.DOCUMENT:
        raise TacitlyError(
            f"the text has {len(text.text):,} characters, and the limit is {limits.DOCUMENT:,}. "
            "Split it into several documents."
        )
    return text


@dataclass(frozen=True)
class Prepared:
    document: Document
    """As it will be returned, but for its relations."""
    readable: Document
    """Its prose, in sentences."""
    prose: Prose | None = None

    def answered(self, parsed: Document) -> Document:
        """The user's document, with what was found in ``readable``."""
        relations = [self._outward(each) for each in parsed.relations]
        changes = {"relations": [each for each in relations if each.arg1 and each.arg2]}
        return self.document.model_copy(update={**changes, "warnings": parsed.warnings})

    def _outward(self, relation: Relation) -> Relation:
        if self.prose is None:
            return relation
        argument, connective = self.prose.argument, relation.connective
        changes = {"arg1": argument(relation.arg1), "arg2": argument(relation.arg2)}
        moved = Connective(text=connective.text, spans=self.prose.outward(connective.spans))
        return relation.model_copy(update={**changes, "connective": moved})


@dataclass(frozen=True)
class Preparer:
    paragraphs: ParagraphMode
    markup: MarkupMode
    skip_non_english: bool

    def __post_init__(self) -> None:
        segment(Document(text=""), paragraphs=self.paragraphs)  # Refuses an unknown mode.
        if self.markup not in (modes := get_args(MarkupMode)):
            raise TacitlyError(f"unknown markup {self.markup!r}. {suggest(self.markup, modes)}")

    def __call__(self, text: Text) -> Prepared:
        document = _cleared(as_document(text))
        prepared = self._segmented(document)
        document, readable = prepared.document, prepared.readable
        for start, end in document.sentences:
            if end - start > limits.SENTENCE:
                raise TacitlyError(
                    f"the sentence at [{start}, {end}] has {end - start:,} characters, and the "
                    f"limit is {limits.SENTENCE:,}. If it is prose, add full stops or blank lines."
                )
        if language := other_language(readable.text):
            outcome = "it was skipped" if self.skip_non_english else "its relations mean little"
            warning = f"{NOT_ENGLISH} (it looks like {language!r}), so {outcome}."
            readable = readable.model_copy(update={"warnings": [*readable.warnings, warning]})
            if self.skip_non_english:
                readable = readable.model_copy(update={"sentences": [], "paragraphs": []})
                whole = Skipped(kind="language", span=(0, len(document.text)))
                document = document.model_copy(update={"skipped": [whole]})
        return Prepared(document, readable, prepared.prose)

    def _segmented(self, document: Document) -> Prepared:
        # Whoever gives offsets has looked at the text already.
        placed = document.sentences or document.paragraphs or hasattr(document, "chains")
        markup = self.markup
        if markup == "auto":
            markup = document.markup or ("none" if placed else detect(document.text))
        if markup == "none":
            document = document.model_copy(update={"markup": document.markup and markup})
            return Prepared(segmented := segment(document, paragraphs=self.paragraphs), segmented)
        prose = find_prose(document.text, markup, keep_lines=self.paragraphs == "line")
        given = {name: getattr(document, name) for name in ("paragraphs", "sentences")}
        inward = {name: prose.inward(pieces) for name, pieces in given.items()}
        nothing = [_NO_PROSE] * bool(prose.skipped and not prose.text.strip())
        bare = Document(id=document.id, text=prose.text, warnings=[*document.warnings, *nothing])
        readable = segment(bare.model_copy(update=inward), paragraphs=self.paragraphs)
        found = {name: given[name] or prose.outward(getattr(readable, name)) for name in given}
        changes = {**found, "markup": markup, "skipped": prose.skipped}
        return Prepared(document.model_copy(update=changes), readable, prose)


def _cleared(document: Document) -> Document:
    """Nothing that the user gave is lost; an earlier model's answers are replaced."""
    warnings = [each for each in document.warnings if not each.startswith((NOT_ENGLISH, _NO_PROSE))]
    changes: dict[str, object] = {"relations": [], "annotated": None, "warnings": warnings}
    if given := [each.to_dict() for each in document.relations if not is_predicted(each)]:
        earlier = getattr(document, "given_relations", [])
        changes["given_relations"] = [
            *(earlier if isinstance(earlier, list) else [earlier]),
            *given,
        ]
    return document.model_copy(update=changes | {"skipped": []})


def is_predicted(relation: Relation) -> bool:
    return bool(relation.confidence if relation.type in SENSELESS_TYPES else relation.probabilities)
