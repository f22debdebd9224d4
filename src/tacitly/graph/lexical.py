"""Lexical chain edges: nodes that hold the same lemma, or synonyms."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations, product
from typing import Literal, NamedTuple

from tacitly.graph.wordnet import look_up
from tacitly.graph.words import fold, is_content
from tacitly.passages.passage import Node, Passage


class WordPair(NamedTuple):
    """Two words, in lower case, that join two nodes, and what they have in common."""

    first: str
    second: str
    kind: Literal["lemma", "synonym"]


def lexical_links(passage: Passage) -> set[tuple[int, int]]:
    """The pairs of nodes that have a lemma or a common sense in common."""
    keys = [_words_by_key(node).keys() for node in passage.nodes]
    return {(i, j) for i, j in combinations(range(len(keys)), 2) if not keys[i].isdisjoint(keys[j])}


def word_pairs(first: Node, second: Node) -> list[WordPair]:
    """The distinct pairs of words behind a lexical edge, sorted; none if there is no edge."""
    left, right = _words_by_key(first), _words_by_key(second)
    shared = left.keys() & right.keys()
    pairs = {pair for key in shared for pair in product(left[key], right[key])}
    return [
        WordPair(one, other, "lemma" if look_up(one).lemmas & look_up(other).lemmas else "synonym")
        for one, other in sorted(pairs)
    ]


@lru_cache(maxsize=256)
def _words_by_key(node: Node) -> dict[str, list[str]]:
    """File a node's content words under each of their lemmas and senses."""
    words = defaultdict(list)
    for word in filter(is_content, set(map(fold, node.words))):
        entry = look_up(word)
        for key in entry.lemmas | entry.senses:
            words[key].append(word)
    return dict(words)
