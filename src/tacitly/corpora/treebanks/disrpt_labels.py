"""The 17 labels of DISRPT 2025, which are coarser than PDTB's senses."""

from tacitly.senses import lineage

# As eng.pdtb.gum maps them. PDTB 2's senses and bare classes are placed by analogy. The first
# sense of each label is what the label alone is read as.
_SENSES = {
    "alternation": ["Expansion.Disjunction", "Expansion.Alternative"],
    "causal": ["Contingency.Cause", "Contingency"],
    "concession": [
        "Comparison.Concession",
        "Comparison.Concession+SpeechAct",
        "Comparison.Pragmatic concession",
    ],
    "condition": [
        "Contingency.Condition",
        "Contingency.Condition+SpeechAct",
        "Contingency.Negative-condition",
        "Contingency.Negative-condition+SpeechAct",
        "Contingency.Pragmatic condition",
    ],
    "conjunction": ["Expansion.Conjunction", "Expansion.List"],
    "contrast": [
        "Comparison.Contrast",
        "Comparison",
        "Expansion.Alternative.Chosen alternative",
        "Expansion.Exception",
        "Expansion.Substitution",
    ],
    "elaboration": ["Expansion"],
    "explanation": ["Contingency.Cause+Belief", "Contingency.Pragmatic cause"],
    "mode": ["Expansion.Manner", "Comparison.Similarity"],
    "purpose": ["Contingency.Purpose"],
    "query": ["Hypophora"],
    "reformulation": ["Expansion.Equivalence", "Expansion.Restatement.Equivalence"],
    "temporal": ["Temporal"],
}
_LABELS = {sense: label for label, senses in _SENSES.items() for sense in senses}


def label_of(sense: str) -> str:
    """The label for a sense, or for ``Hypophora``."""
    return next(_LABELS[each] for each in reversed(lineage(sense)) if each in _LABELS)


def sense_of(label: str) -> str:
    """The sense that a label stands for. Those of earlier years are senses already."""
    return _SENSES.get(label.lower(), [label])[0]
