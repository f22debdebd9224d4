"""The sense hierarchies of PDTB 2 and PDTB 3. A sense is a path, as in ``Contingency.Cause``."""

from collections import defaultdict
from functools import cache
from typing import Literal

from tacitly.errors import TacitlyError, suggest

CLASSES = ("Comparison", "Contingency", "Expansion", "Temporal")


def _either_argument(role: str) -> list[str]:
    return [f"Arg1-as-{role}", f"Arg2-as-{role}"]


def _paths(tree: dict[str, list[str]]) -> tuple[str, ...]:
    leaves = (f"{branch}.{leaf}" for branch, names in tree.items() for leaf in names)
    return tuple(sorted({*CLASSES, *tree, *leaves}))


PDTB2 = _paths(
    {
        "Comparison.Concession": ["Expectation", "Contra-expectation"],
        "Comparison.Contrast": ["Juxtaposition", "Opposition"],
        "Comparison.Pragmatic concession": [],
        "Comparison.Pragmatic contrast": [],
        "Contingency.Cause": ["Reason", "Result"],
        "Contingency.Condition": [
            "Hypothetical",
            "General",
            "Unreal present",
            "Unreal past",
            "Factual present",
            "Factual past",
        ],
        "Contingency.Pragmatic cause": ["Justification"],
        "Contingency.Pragmatic condition": ["Relevance", "Implicit assertion"],
        "Expansion.Alternative": ["Conjunctive", "Disjunctive", "Chosen alternative"],
        "Expansion.Conjunction": [],
        "Expansion.Exception": [],
        "Expansion.Instantiation": [],
        "Expansion.List": [],
        "Expansion.Restatement": ["Specification", "Equivalence", "Generalization"],
        "Temporal.Asynchronous": ["Precedence", "Succession"],
        "Temporal.Synchrony": [],
    }
)

PDTB3 = _paths(
    {
        "Comparison.Concession": _either_argument("denier"),
        "Comparison.Concession+SpeechAct": ["Arg2-as-denier+SpeechAct"],
        "Comparison.Contrast": [],
        "Comparison.Similarity": [],
        "Contingency.Cause": ["Reason", "Result", "NegResult"],
        "Contingency.Cause+Belief": ["Reason+Belief", "Result+Belief"],
        "Contingency.Cause+SpeechAct": ["Reason+SpeechAct", "Result+SpeechAct"],
        "Contingency.Condition": _either_argument("cond"),
        "Contingency.Condition+SpeechAct": [],
        "Contingency.Negative-cause": ["NegResult"],
        "Contingency.Negative-condition": _either_argument("negCond"),
        "Contingency.Negative-condition+SpeechAct": [],
        "Contingency.Purpose": _either_argument("goal"),
        "Expansion.Conjunction": [],
        "Expansion.Disjunction": [],
        "Expansion.Equivalence": [],
        "Expansion.Exception": _either_argument("excpt"),
        "Expansion.Instantiation": _either_argument("instance"),
        "Expansion.Level-of-detail": _either_argument("detail"),
        "Expansion.Manner": _either_argument("manner"),
        "Expansion.Substitution": _either_argument("subst"),
        "Temporal.Asynchronous": ["Precedence", "Succession"],
        "Temporal.Synchronous": [],
    }
)

_ALL = tuple(sorted({*PDTB2, *PDTB3}))
# Spellings that published corpora use.
_RESPELLINGS = {"as-except": "as-excpt", "cmparison": "comparison"}


def _by_ending() -> dict[str, list[str]]:
    endings = defaultdict(list)
    for sense in _ALL:
        parts = sense.lower().split(".")
        for first in range(len(parts)):
            endings[".".join(parts[first:])].append(sense)
    return dict(endings)


_BY_ENDING = _by_ending()


def canonical(label: str) -> str:
    """Spell a sense as PDTB does, given its path or the end of it, in any case.

    ``"reason"`` gives ``"Contingency.Cause.Reason"``. An ending that both hierarchies use means
    the PDTB 3 sense.
    """
    key = ".".join(part.strip() for part in label.lower().split("."))
    for wrong, right in _RESPELLINGS.items():
        key = key.replace(wrong, right)
    if matches := _BY_ENDING.get(key):
        return min(matches, key=lambda sense: sense not in PDTB3)
    names = [*_ALL, *(sense.rpartition(".")[2] for sense in _ALL)]
    hint = suggest(key, names)
    if not hint.startswith("Did"):
        hint = f"Use a PDTB sense such as 'Contingency.Cause', or one of {', '.join(CLASSES)}."
    raise TacitlyError(f"unknown sense {label!r}. {hint}")


def cause_of(sense: str) -> Literal["arg1", "arg2"] | None:
    """Which argument is the cause, if the sense is causal and says so."""
    leaf = sense.rpartition(".")[2].partition("+")[0]
    if leaf in ("Reason", "Justification"):
        return "arg2"
    return "arg1" if leaf in ("Result", "NegResult") else None


@cache
def truncate(sense: str, level: int) -> str:
    """Cut a sense to its first ``level`` parts; a shorter one stays as it is."""
    return ".".join(sense.split(".")[:level])


@cache
def depth(sense: str) -> int:
    """How many levels a sense names."""
    return sense.count(".") + 1


@cache
def lineage(sense: str) -> tuple[str, ...]:
    """A sense's ancestors from the class down, then the sense itself."""
    return tuple(truncate(sense, level) for level in range(1, depth(sense) + 1))
