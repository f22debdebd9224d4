"""The one document format for input, output and corpora. Offsets count code points of ``text``."""

import json
import re
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    field_validator,
    model_validator,
)

from tacitly.errors import TacitlyError, explain
from tacitly.features import measure
from tacitly.senses import CLASSES, canonical, truncate

SCHEMA = 1

Piece = tuple[int, int]
"""Start and end of a stretch of text; the end is exclusive."""
Span = list[Piece]
"""The pieces of an argument or connective, which may have gaps."""

RelationType = Literal["Explicit", "Implicit", "AltLex", "AltLexC", "EntRel", "Hypophora", "NoRel"]
RELATION_TYPES: tuple[RelationType, ...] = get_args(RelationType)
SENSELESS_TYPES: tuple[RelationType, ...] = ("EntRel", "Hypophora", "NoRel")
Layer = Literal["connectives", "neighbours", "sentences"]
"""What a gold document annotates completely, so that a missing relation means "none here"."""
Markup = Literal["none", "markdown", "email"]


def _respell_type(name: object) -> object:
    known = {known.lower(): known for known in RELATION_TYPES}
    return known.get(name.strip().lower(), name) if isinstance(name, str) else name


Sense = Annotated[str, AfterValidator(canonical)]
Probability = Annotated[float, Field(ge=0, le=1)]


class _Record(BaseModel):
    """Keeps fields that it does not know, and writes optional ones only when they are set."""

    model_config = ConfigDict(extra="allow", serialize_by_alias=True)

    def to_dict(self) -> dict[str, Any]:
        """Plain data in the document format."""
        return self.model_dump(mode="json")


def _optional() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


class Connective(_Record):
    """The words that signal a relation. Text without spans is what a reader could insert."""

    text: str = ""
    spans: Span = []


class Relation(_Record):
    """How two arguments relate. A gold relation may have several senses, a prediction has one."""

    type: Annotated[RelationType, BeforeValidator(_respell_type)] = "Implicit"
    arg1: Span = Field(min_length=1)
    arg2: Span = Field(min_length=1)
    connective: Connective = Field(default_factory=Connective)
    senses: list[Sense] = []
    confidence: Probability | None = _optional()
    probabilities: dict[str, Probability] | None = _optional()
    binary: dict[str, Probability] | None = _optional()
    """From a one-versus-rest model, each class's own classifier's probability of "yes"."""
    cause_arg: Literal["arg1", "arg2"] | None = _optional()
    """Which argument of a predicted causal relation is the cause."""

    sense_connectives: dict[Sense, str] | None = _optional()
    """For a sense that was given with a second connective, that connective."""
    distribution: dict[str, Probability] | None = _optional()
    """The share of annotators who chose each label."""
    split: str | None = _optional()
    """Overrules the document's split, in corpora that are split by relation."""

    @model_validator(mode="before")
    @classmethod
    def _accept_one_sense(cls, record: Any) -> Any:
        """People write ``sense`` as Python reads it; kept as a stray field, it would be ignored."""
        if isinstance(record, dict) and isinstance(record.get("sense"), str):
            record = dict(record)
            sense = record.pop("sense")
            record["senses"] = [sense] if sense else record.get("senses", [])
        return record

    @property
    def sense(self) -> str | None:
        """The predicted sense, or the first gold one."""
        return self.senses[0] if self.senses else None

    def connective_for(self, sense: str) -> str:
        """The connective that goes with one of this relation's senses."""
        return (self.sense_connectives or {}).get(sense, self.connective.text)


class Skipped(_Record):
    """A stretch of the text that was not read as prose."""

    kind: str
    span: Piece


class Document(_Record):
    """A text and what is known about it. Only ``text`` is required."""

    schema_: int = Field(default=SCHEMA, alias="schema")
    id: str | int = ""
    text: str
    paragraphs: list[Piece] = []
    sentences: list[Piece] = []
    warnings: list[str] = []
    relations: list[Relation] = []

    markup: Markup | None = _optional()
    skipped: list[Skipped] = Field(default=[], exclude_if=lambda value: not value)
    annotated: list[Layer] | None = _optional()
    # Users' records may hold anything under these two names, and it must pass through.
    split: JsonValue = _optional()
    genre: JsonValue = _optional()

    @classmethod
    def from_dict(cls, record: object) -> Self:
        """Check plain data against the document format, raising :class:`TacitlyError`."""
        try:
            return cls.model_validate(record)
        except ValidationError as error:
            raise TacitlyError(explain(error)) from None

    def to_json(self) -> str:
        """One line of JSON Lines, without the line end."""
        return json_line(self.to_dict())

    def text_of(self, span: Span) -> str:
        """The words of a span, with a space in each gap."""
        return " ".join(self.text[start:end] for start, end in span)

    def split_of(self, relation: Relation) -> str | None:
        """The split that a relation belongs to."""
        return relation.split or (self.split if isinstance(self.split, str) else None)

    def features(self) -> dict[str, float | None]:
        """Measures of coherence, under the same names for every document."""
        return measure(self)

    def records(self) -> list[dict[str, Any]]:
        """One flat record for each relation, as a data frame wants them."""
        return [
            {
                "id": self.id,
                "type": each.type,
                "sense": each.sense,
                "class": each.sense and truncate(each.sense, 1),
                "confidence": each.confidence,
                "connective": each.connective.text,
                "cause_arg": each.cause_arg,
                **self._flat("arg1", each.arg1),
                **self._flat("arg2", each.arg2),
                **{f"p_{name.lower()}": (each.probabilities or {}).get(name) for name in CLASSES},
            }
            for each in self.relations
        ]

    def _flat(self, name: str, span: Span) -> dict[str, object]:
        return {name: self.text_of(span), f"{name}_start": span[0][0], f"{name}_end": span[-1][1]}

    def _repr_html_(self) -> str:
        from tacitly.views.page import framed

        return framed(self)

    @model_validator(mode="before")
    @classmethod
    def _make_room(cls, record: Any) -> Any:
        """A user's own field under one of these two names passes through with a prefix."""
        if not isinstance(record, dict):
            return record
        skipped, record = record.get("skipped", []), dict(record)
        ours = {
            "markup": record.get("markup") in (None, *get_args(Markup)),
            "skipped": isinstance(skipped, list)
            and all(
                "span" in e if isinstance(e, dict) else isinstance(e, Skipped) for e in skipped
            ),
        }
        for name in (name for name, fits in ours.items() if not fits):
            key = name
            while key in record:
                key = f"input_{key}"
            record[key] = record.pop(name)
        return record

    @field_validator("schema_")
    @classmethod
    def _check_schema(cls, version: int) -> int:
        if version != SCHEMA:
            raise ValueError(
                f"this Tacitly reads document format {SCHEMA}, not {version}. Upgrade Tacitly"
            )
        return version

    @model_validator(mode="after")
    def _check_offsets(self) -> Self:
        spans = {"paragraphs": self.paragraphs, "sentences": self.sentences}
        spans |= {f"skipped.{index}": [each.span] for index, each in enumerate(self.skipped)}
        for index, relation in enumerate(self.relations):
            spans[f"relations.{index}.arg1"] = relation.arg1
            spans[f"relations.{index}.arg2"] = relation.arg2
            spans[f"relations.{index}.connective.spans"] = relation.connective.spans
        for name, span in spans.items():
            if fault := span_fault(span, len(self.text)):
                raise ValueError(f"{name}: {fault}")
        return self


# Terminals obey the first of these, some readers end a line at the next, and UTF-8 lacks the last.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def json_line(data: object) -> str:
    line = json.dumps(data, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def span_fault(span: Span, length: int) -> str | None:
    """Say what is wrong with a span into a text of ``length`` code points, if anything."""
    for start, end in span:
        if not 0 <= start < end <= length:
            return (
                f"[{start}, {end}] is not a stretch of the text, which has {length} characters. "
                "Count code points from 0, with the end exclusive"
            )
    for before, after in pairwise(span):
        if after[0] < before[1]:
            return f"{list(after)} starts before {list(before)} ends. List pieces in text order"
    return None


def without(span: Span, holes: Span) -> Span:
    """What is left of a span when some pieces are cut out."""
    for hole_start, hole_end in holes:
        halves = (
            ((start, min(end, hole_start)), (max(start, hole_end), end)) for start, end in span
        )
        span = [(start, end) for pair in halves for start, end in pair if start < end]
    return span
