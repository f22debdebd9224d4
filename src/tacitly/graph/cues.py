"""The surface cues from which the built-in linker judges whether two nodes corefer."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise
from math import log1p

from tacitly.graph.wordnet import look_up
from tacitly.graph.words import fold, is_content
from tacitly.passages.passage import Node, Passage

_PRONOUNS = {
    "i": "i me my mine myself",
    "we": "we us our ours ourselves",
    "you": "you your yours yourself yourselves",
    "he": "he him his himself",
    "she": "she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves",
}
_MARKERS = {
    **_PRONOUNS,
    "the": "the",
    "this": "this",
    "that": "that",
    "these": "these those",
    "place": "here there",
    "indefinite": "a an",
    "question": "?",
    "quote": '" “ ”',
    "stop": ". !",
}
_MARKER_OF = {word: marker for marker, words in _MARKERS.items() for word in words.split()}
_DEFINITE = {
    "the",
    "this",
    "that",
    "these",
    "those",
    "my",
    "our",
    "your",
    "his",
    "her",
    "its",
    "their",
}
_FILLER_VERBS = {"know", "mean"}
_NODE_CUES = (*_MARKERS, "words", "names", "nouns", "plurals", "definites", "pointer", "command")
_OPENERS = ("he", "she", "it", "they", "this", "that", "these", "the")
_SHARED = ("names", "nouns", "heads", "definites", "bare", "content", "senses", "bigrams")


@dataclass(frozen=True)
class _Profile:
    """What one node holds: how many of each thing, and the words that another node may repeat."""

    counts: Counter[str]
    opener: str | None
    words: dict[str, set[str]]


def pair_cues(passage: Passage) -> dict[tuple[int, int], dict[str, float]]:
    """Name and measure the cues for every pair of nodes that have text."""
    profiles = {index: _profile(node) for index, node in enumerate(passage.nodes) if node.text}
    paragraphs = {index: _paragraph(passage, passage.nodes[index]) for index in profiles}
    cues = {}
    for i, j in combinations(profiles, 2):
        first, second = profiles[i], profiles[j]
        between = [profile for index, profile in profiles.items() if i < index < j]
        others = [profile for index, profile in profiles.items() if index not in (i, j)]
        cues[i, j] = {
            **_distance_cues(j - i, abs(paragraphs[j] - paragraphs[i])),
            **_node_cues("first", first),
            **_node_cues("second", second),
            **_shared_cues(first, second),
            **_surrounding_cues(first, second, between, others),
        }
    return cues


def _paragraph(passage: Passage, node: Node) -> int:
    return bisect_right(passage.document.paragraphs, node.span[0][0], key=lambda piece: piece[0])


def _distance_cues(nodes: int, paragraphs: int) -> dict[str, float]:
    return {
        "neighbours": nodes == 1,
        "distance": log1p(min(nodes, 5)),
        "same paragraph": paragraphs == 0,
        # In dialogue a new paragraph is a new speaker, and "I" and "you" change places.
        "other turn": paragraphs % 2,
    }


def _node_cues(role: str, profile: _Profile) -> dict[str, float]:
    counts = {f"{role} {name}": log1p(min(profile.counts[name], 60)) for name in _NODE_CUES}
    return counts | {f"{role} opens {name}": profile.opener == name for name in _OPENERS}


def _shared_cues(first: _Profile, second: _Profile) -> dict[str, float]:
    cues: dict[str, float] = {}
    for name in _PRONOUNS:
        cues[f"both {name}"] = bool(first.counts[name] and second.counts[name])
    for kind in _SHARED:
        cues[f"shared {kind}"] = log1p(min(len(first.words[kind] & second.words[kind]), 5))
    cues["taken up"] = bool(first.words["heads"] & second.words["definites"])
    cues["name heads"] = bool(first.words["heads"] & second.words["heads"] & second.words["names"])
    return cues


def _surrounding_cues(
    first: _Profile, second: _Profile, between: list[_Profile], others: list[_Profile]
) -> dict[str, float]:
    cues = {
        f"between {name}": log1p(min(sum(other.counts[name] for other in between), 20))
        for name in ("he", "she", "it", "they", "names", "plurals")
    }
    for name in _PRONOUNS:
        cues[f"others {name}"] = sum(bool(other.counts[name]) for other in others) / 4
    shared = first.words["nouns"] & second.words["nouns"]
    cues["topic"] = sum(bool(shared & other.words["nouns"]) for other in others) / 4
    return cues


@lru_cache(maxsize=256)
def _profile(node: Node) -> _Profile:
    folded = [fold(word) for word in node.words]
    markers = [
        None if word in ("i", "you") and after in _FILLER_VERBS else _MARKER_OF.get(word)
        for word, after in pairwise([*folded, ""])
    ]
    counts = Counter(marker for marker in markers if marker)
    words: dict[str, set[str]] = {kind: set() for kind in _SHARED}
    opening = next((index for index, word in enumerate(folded) if word[0].isalnum()), 0)
    nominal = [_is_nominal(word, opens=index == opening) for index, word in enumerate(node.words)]
    determiner = ""
    for index, word in enumerate(folded):
        if not is_content(word):
            if word != "-":
                determiner = word
            continue
        entry = look_up(word)
        kinds = ["content"]
        is_last = index + 1 == len(folded) or not nominal[index + 1]
        after_article = index and folded[index - 1] in (*_DEFINITE, "a", "an")
        if nominal[index] or (after_article and is_last):
            kinds.append("nouns")
            words["senses"] |= entry.senses
            counts["plurals"] += entry.plural and is_last
            if _is_name(node.words[index], opens=index == opening):
                kinds.append("names")
            if is_last:
                kinds.append("heads")
                words["bigrams"].add(f"{folded[index - 1]} {word}")
                if determiner in _DEFINITE:
                    kinds.append("definites")
                elif determiner not in ("a", "an"):
                    kinds.append("bare")
                determiner = ""
        for kind in kinds:
            counts[kind] += 1
            words[kind] |= entry.lemmas if kind in ("content", "nouns") else {word}
    counts["words"] = len(folded)
    counts["pointer"] = sum(
        word in ("this", "that")
        and after in ("is", "'s", "was", "would", "will", "can", ".", "?", ",")
        for word, after in pairwise(folded)
    )
    counts["command"] = _is_command(folded[opening])
    return _Profile(counts, next((m for m in markers[opening : opening + 3] if m), None), words)


def _is_name(word: str, *, opens: bool) -> bool:
    """A capital marks a name, unless the word is a common one that opens the node."""
    return word[0].isupper() and not (opens and look_up(fold(word)).parts)


def _is_nominal(word: str, *, opens: bool) -> bool:
    folded = fold(word)
    if not is_content(folded):
        return False
    parts = look_up(folded).parts
    return not parts or parts.get("noun", 0) >= 0.3 or _is_name(word, opens=opens)


def _is_command(word: str) -> bool:
    entry = look_up(word)
    return entry.lemmas == {word} and entry.parts.get("verb", 0) > 0.5
