"""The mapping between PDTB 2 and PDTB 3 senses. It never changes a sense's class."""

from collections.abc import Collection, Iterable, Mapping

from tacitly.senses import PDTB2, PDTB3, canonical, lineage

Hierarchy = tuple[str, ...]


def renames(names: Mapping[str, str]) -> dict[str, str]:
    """Spell out a table that names senses by the ends of their paths."""
    return {canonical(old): canonical(new) for old, new in names.items()}


_TO_PDTB2 = renames(
    {
        "Arg1-as-denier": "Expectation",
        "Arg2-as-denier": "Contra-expectation",
        "Concession+SpeechAct": "Pragmatic concession",
        "Cause+Belief": "Pragmatic cause",
        "Reason+Belief": "Justification",
        "Result+Belief": "Result",
        "Cause+SpeechAct": "Cause",
        "Reason+SpeechAct": "Reason",
        "Result+SpeechAct": "Result",
        "Cause.NegResult": "Result",
        "Negative-cause": "Result",
        "Purpose": "Cause",
        "Arg1-as-goal": "Reason",
        "Arg2-as-goal": "Result",
        "Condition+SpeechAct": "Pragmatic condition",
        "Negative-condition": "Condition",
        "Negative-condition+SpeechAct": "Pragmatic condition",
        "Disjunction": "Alternative",
        "Substitution": "Chosen alternative",
        "Expansion.Equivalence": "Restatement.Equivalence",
        "Level-of-detail": "Restatement",
        "Arg1-as-detail": "Generalization",
        "Arg2-as-detail": "Specification",
        "Synchronous": "Synchrony",
    }
)
_TO_PDTB3 = renames(
    {
        "Expectation": "Arg1-as-denier",
        "Contra-expectation": "Arg2-as-denier",
        "Pragmatic concession": "Concession+SpeechAct",
        "Pragmatic contrast": "Contrast",
        "Pragmatic cause": "Cause+Belief",
        "Justification": "Reason+Belief",
        "Pragmatic condition": "Condition+SpeechAct",
        "Alternative": "Disjunction",
        "Chosen alternative": "Arg2-as-subst",
        "List": "Conjunction",
        "Restatement": "Level-of-detail",
        "Restatement.Equivalence": "Expansion.Equivalence",
        "Generalization": "Arg1-as-detail",
        "Specification": "Arg2-as-detail",
        "Synchrony": "Synchronous",
    }
)


def nearest(sense: str, known: Collection[str], renamed: Mapping[str, str]) -> str:
    """The sense, or else its closest ancestor, that is known or has a new name."""
    found = next(name for name in reversed(lineage(sense)) if name in known or name in renamed)
    return renamed.get(found, found)


def translate(sense: str, hierarchy: Hierarchy) -> str:
    """Name a sense of either hierarchy in the given one."""
    return nearest(sense, hierarchy, _TO_PDTB2 if hierarchy == PDTB2 else _TO_PDTB3)


def hierarchy_of(senses: Iterable[str]) -> Hierarchy:
    """The hierarchy that holds most of these senses, and PDTB 3 if they do not tell."""
    lead = sum((sense in PDTB2) - (sense in PDTB3) for sense in senses)
    return PDTB2 if lead > 0 else PDTB3
