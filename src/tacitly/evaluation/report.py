"""What scoring and comparing return. Scores are fractions; ``to_json`` is a versioned format."""

import json
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.evaluation.significance import Difference

SCHEMA = 1


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True, serialize_by_alias=True)


class Score(_Result):
    """A value, its 95% bootstrap interval (None for one document) and the settings behind it."""

    value: float
    low: float | None
    high: float | None
    signature: str


class Retrieval(_Result):
    """How well one label, or one component of a relation, was found."""

    precision: Score
    recall: Score
    f1: Score
    correct: int
    predicted: int
    gold: int


class SenseScores(_Result):
    """The scores of one subset of the gold relations at one level of the sense hierarchy."""

    subset: str
    level: int
    documents: int
    relations: int
    missing: int
    """How many of the relations had no prediction, and so count as wrong."""
    accuracy: Score
    macro_f1: Score
    calibration_error: Score | None
    distribution_distance: Score | None
    labels: dict[str, Retrieval]
    confusion: dict[str, dict[str, int]]
    """Counts by gold label and then by predicted label."""


class EndToEndScores(_Result):
    """The scores of relations found in raw text, by component."""

    subset: str
    edge_punctuation: bool
    """Whether punctuation at the edges of arguments had to match, as in CoNLL 2016."""
    components: dict[str, Retrieval]


class _Signed(_Result):
    schema_: int = Field(default=SCHEMA, alias="schema")
    signature: str
    settings: dict[str, str | int]
    """The fields of the signature."""
    documents: int
    left_out: dict[str, int]
    """Gold relations that have no sense in the label set, by type."""
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Plain data in the report format."""
        return self.model_dump(mode="json")

    def to_json(self) -> str:
        """The report format as JSON."""
        return json.dumps(self.to_dict(), indent=2)


class Report(_Signed):
    """One system's scores."""

    system: str
    senses: list[SenseScores]
    end_to_end: list[EndToEndScores]
    predictions: list[Document] = Field(default=[], exclude=True, repr=False)
    """What was scored. It is not part of the JSON."""

    def scores(self, subset: str = "implicit", level: int = 1) -> SenseScores:
        """Look up the sense scores of ``implicit``, ``between``, ``type:T`` or ``genre:G``."""
        for scores in self.senses:
            if (scores.subset, scores.level) == (subset, level):
                return scores
        known = ", ".join(f"{each.subset} at level {each.level}" for each in self.senses)
        raise TacitlyError(
            f"the report has no scores for {subset!r} at level {level}. "
            f"It has: {known or 'end-to-end scores only'}."
        )


class Contrast(_Result):
    """Two systems on one metric. ``first`` and ``second`` hold a value for each run."""

    subset: str
    metric: str
    level: int | None
    signature: str
    first: list[float]
    second: list[float]
    bootstrap: Difference | None
    """Over documents, if there are two or more."""
    t_test: Difference | None
    """Over runs, if both systems have the same number, and two or more."""


class Comparison(_Signed):
    """Whether two systems differ. ``first`` and ``second`` name their runs."""

    first: list[str]
    second: list[str]
    contrasts: list[Contrast]
