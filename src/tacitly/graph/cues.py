"""The cues from which the built-in linker judges whether two nodes mention the same thing.

The shipped trees depend on every detail here and in ``mentions``: refit them after a change.
"""

from bisect import bisect_right
from functools import lru_cache
from itertools import combinations

from tacitly.graph.mentions import Profile, profile_of
from tacitly.passages.passage import Node, Passage

Cues = dict[str, int]

_SPEAKERS = ("i", "we", "you")
_THIRD = ("he", "she", "it", "they")
_NAMES = ("person name", "place name", "other name", "unknown name")
_NOUNS = ("person", "people", "group", "place", "thing", "abstract", "plural", "measure")
_KINDS = (*_SPEAKERS, *_THIRD, "pointer", *_NAMES, *_NOUNS)
_COUNTS = (
    *_KINDS,
    *(f"free {pronoun}" for pronoun in _THIRD),
    *("the place", "the person", "the people", "the group"),
    *("definite", "demonstrative", "indefinite", "names", "third possessive"),
    *("words", "command", "question", "quote", "stop", "here", "there"),
)
_REPEATS = (
    *("content", "rare", "noun", "head", "head lemma", "lone head", "sense"),
    *("phrase", "bigram", "name", "whole name", "rare head", "pronoun"),
    *(f"{kind} head" for kind in (*_NOUNS, "definite", "bare")),
)
_CROSSINGS = (
    ("head", "definite head"),
    ("content", "definite head"),
    ("content", "demonstrative head"),
    ("head", "indefinite head"),
    ("head", "lone head"),
    ("lone head", "head"),
    ("name", "lone head"),
)


def pair_cues(passage: Passage) -> dict[tuple[int, int], Cues]:
    """Name and measure the cues for every pair of nodes that have text."""
    profiles = {index: profile_of(node) for index, node in enumerate(passage.nodes) if node.text}
    paragraphs = {index: _paragraph(passage, passage.nodes[index]) for index in profiles}
    cues = {}
    for i, j in combinations(profiles, 2):
        first, second = profiles[i], profiles[j]
        between = [profile for index, profile in profiles.items() if i < index < j]
        others = [profile for index, profile in profiles.items() if index not in (i, j)]
        breaks = abs(paragraphs[j] - paragraphs[i])
        cues[i, j] = {
            "distance": j - i,
            "paragraph breaks": breaks,
            **_node_cues("first", passage.nodes[i]),
            **_node_cues("second", passage.nodes[j]),
            **_repeat_cues(first, second),
            **_pronoun_cues(first, second, breaks),
            **_surrounding_cues(first, second, between, others),
        }
    return cues


def _paragraph(passage: Passage, node: Node) -> int:
    return bisect_right(passage.document.paragraphs, node.span[0][0], key=lambda piece: piece[0])


@lru_cache(maxsize=256)
def _node_cues(role: str, node: Node) -> Cues:
    profile = profile_of(node)
    counts = {f"{role} {name}": profile.counts[name] for name in _COUNTS}
    return counts | {f"{role} opens {kind}": profile.subject == kind for kind in _KINDS}


def _repeat_cues(first: Profile, second: Profile) -> Cues:
    roles = (*((role, role) for role in _REPEATS), *_CROSSINGS)
    cues = {
        f"{one} as {other}": len(first.words[one] & second.words[other]) for one, other in roles
    }
    return cues | {
        "any head": bool(first.words["head"] & second.words["head"]),
        "first subject repeated": first.subject_head in second.words["noun"],
        "second subject repeated": second.subject_head in first.words["noun"],
    }


def _pronoun_cues(first: Profile, second: Profile, breaks: int) -> Cues:
    def pair(one: str, other: str) -> int:
        return min(first.counts[one], second.counts[other])

    def free(profile: Profile) -> bool:
        return bool(profile.counts["free he"] or profile.counts["free she"])

    cues: Cues = {f"both {pronoun}": pair(pronoun, pronoun) for pronoun in (*_SPEAKERS, *_THIRD)}
    # In dialogue a new paragraph is a new speaker, and "I" and "you" change places.
    same, swapped = pair("i", "i") or pair("you", "you"), pair("i", "you") or pair("you", "i")
    return cues | {
        "same person, one paragraph": same and breaks == 0,
        "same person, other turn": same and breaks % 2,
        "swapped person, other turn": swapped and breaks % 2,
        "swapped person, one paragraph": swapped and breaks == 0,
        "someone, then pronoun": _is_about_someone(first) and free(second),
        "pronoun, then someone": free(first) and _is_about_someone(second),
        "people, then they": pair("people", "free they"),
        "plural, then they": pair("plural", "free they"),
        "place and its name": pair("place name", "the place") or pair("the place", "place name"),
    }


def _is_about_someone(profile: Profile) -> bool:
    return profile.subject in ("person name", "unknown name", "person")


def _surrounding_cues(
    first: Profile, second: Profile, between: list[Profile], others: list[Profile]
) -> Cues:
    cues = {
        f"between {name}": sum(other.counts[name] for other in between)
        for name in (*_THIRD, "person name", "unknown name", "people", "plural", "question")
    }
    for name in (*_SPEAKERS, *_THIRD, "question", "quote", "command", "person name"):
        cues[f"others {name}"] = sum(bool(other.counts[name]) for other in others)
    cues["someone between"] = sum(_is_about_someone(other) for other in between)
    cues["first subject elsewhere"] = sum(
        first.subject_head in other.words["noun"] for other in others
    )
    shared = first.words["noun"] & second.words["noun"]
    cues["topic"] = sum(bool(shared & other.words["noun"]) for other in others)
    for role, one in (("first", first), ("second", second)):
        cues[f"{role} on topic"] = sum(
            bool(one.words["head"] & other.words["head"]) for other in others
        )
    return cues
