"""The label sets that papers train and score on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

from tacitly.document import SENSELESS_TYPES, Relation
from tacitly.evaluation.mapping import Hierarchy, hierarchy_of, nearest, renames, translate
from tacitly.senses import CLASSES, PDTB2, PDTB3, canonical, depth, lineage, truncate

LabelSetName = Literal[
    "full", "4-way", "one-vs-rest", "one-vs-rest+entrel", "11-way", "14-way", "conll15"
]


@dataclass(frozen=True)
class LabelSet:
    """Some senses of one hierarchy, and how all others map onto them.

    Without ``members`` it stands for whichever hierarchy the gold senses use: see :meth:`fitted`.
    """

    members: frozenset[str] = frozenset()
    hierarchy: Hierarchy = PDTB3
    folded: Mapping[str, str] = field(default_factory=dict)
    one_versus_rest: bool = False
    entrel_is_expansion: bool = False

    def fitted(self, gold: Iterable[Relation]) -> Self:
        """This label set, or if it is the open one, the finest senses of the gold hierarchy."""
        if self.members:
            return self
        hierarchy = hierarchy_of(sense for relation in gold for sense in relation.senses)
        parents = {sense.rpartition(".")[0] for sense in hierarchy}
        return replace(self, members=frozenset(hierarchy) - parents, hierarchy=hierarchy)

    def project(self, sense: str) -> str:
        """The member that a sense maps to, or else as much of a member's path as it shares."""
        return self._projections.get(sense, sense)

    def label(self, sense: str, level: int) -> str | None:
        """What a sense counts as at one level, unless it is too coarse or outside the set."""
        return self._labels.get((self.project(sense), level))

    def senses_of(self, relation: Relation) -> list[str]:
        """A relation's senses, counting an EntRel as an Expansion where this set does."""
        if relation.type == "EntRel" and self.entrel_is_expansion:
            return ["Expansion"]
        return relation.senses

    def relabel(self, gold: Relation, *, first_only: bool) -> Relation | None:
        """A gold relation in this set's terms, or None if it needs a sense and none is left."""
        senses = self.senses_of(gold)
        if gold.type in SENSELESS_TYPES:
            if senses == gold.senses:
                return gold
            return gold.model_copy(update={"type": "Implicit", "senses": senses})
        connectives: dict[str, str] = {}
        for sense in senses:
            label = self.project(sense)
            if (label in self.members or not self.members) and not (first_only and connectives):
                connectives.setdefault(label, gold.connective_for(sense))
        if not connectives:
            return None
        seconds = {
            label: text for label, text in connectives.items() if text != gold.connective.text
        }
        changes = {
            "senses": list(connectives),
            "sense_connectives": seconds or None,
            "distribution": gold.distribution and self._merge(gold.distribution),
        }
        return gold.model_copy(update=changes)

    def _merge(self, distribution: Mapping[str, float]) -> dict[str, float]:
        merged: dict[str, float] = {}
        for sense, share in distribution.items():
            label = self.project(sense)
            merged[label] = min(1.0, merged.get(label, 0.0) + share)
        return merged

    @cached_property
    def _projections(self) -> dict[str, str]:
        known = {name for member in self.members for name in lineage(member)}
        return {
            sense: nearest(translate(sense, self.hierarchy), known, self.folded)
            for sense in (*PDTB2, *PDTB3)
            if known
        }

    @cached_property
    def _labels(self) -> dict[tuple[str, int], str]:
        return {
            (name, level): truncate(name, level)
            for member in self.members
            for name in lineage(member)
            for level in (1, 2, 3)
            if name == member or depth(name) >= level
        }


def _members(names: str) -> frozenset[str]:
    return frozenset(canonical(name) for name in names.split(","))


LABEL_SETS: dict[LabelSetName, LabelSet] = {
    "full": LabelSet(),
    "4-way": LabelSet(frozenset(CLASSES)),
    "one-vs-rest": LabelSet(frozenset(CLASSES), one_versus_rest=True),
    "one-vs-rest+entrel": LabelSet(
        frozenset(CLASSES), one_versus_rest=True, entrel_is_expansion=True
    ),
    "11-way": LabelSet(
        _members(
            "Asynchronous, Synchrony, Cause, Pragmatic cause, Contrast, Concession, Conjunction,"
            "Instantiation, Restatement, Alternative, List"
        ),
        PDTB2,
    ),
    "14-way": LabelSet(
        _members(
            "Synchronous, Asynchronous, Cause, Cause+Belief, Condition, Purpose, Concession,"
            "Contrast, Conjunction, Equivalence, Instantiation, Level-of-detail, Manner,"
            "Substitution"
        )
    ),
    # The fifteenth label is EntRel, which is a type here.
    "conll15": LabelSet(
        _members(
            "Precedence, Succession, Synchrony, Reason, Result, Condition, Contrast, Concession,"
            "Conjunction, Instantiation, Restatement, Alternative, Chosen alternative, Exception"
        ),
        PDTB2,
        folded=renames(
            {
                "Pragmatic cause": "Reason",
                "Pragmatic condition": "Condition",
                "Pragmatic contrast": "Contrast",
                "Pragmatic concession": "Concession",
                "List": "Conjunction",
            }
        ),
    ),
}
