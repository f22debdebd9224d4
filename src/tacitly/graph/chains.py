"""Linkers that take coreference chains from elsewhere: a resolver, or the document itself."""

import weakref
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from pydantic import TypeAdapter, ValidationError

from tacitly.document import Document, span_fault
from tacitly.errors import TacitlyError, explain
from tacitly.passages.passage import Node, Passage

Resolver = Callable[[str], Iterable[Iterable[Sequence[int]]]]
"""From a text to its chains, each the ``(start, end)`` of every mention of one thing."""

_Mentions = list[tuple[int, int]]
"""Where each mention starts and the number of its chain, in text order."""

_CHAINS = TypeAdapter(list[list[tuple[int, int]]])
_SHAPE = "Give a list of chains, each a list of [start, end] mentions: [[[0, 4], [19, 22]]]."


class _ChainLinker(ABC):
    """Links nodes in which mentions of one chain start."""

    def __init__(self, *, name: str) -> None:
        self.name = name
        self._mentions: dict[int, _Mentions] = {}

    def links(self, passage: Passage) -> set[tuple[int, int]]:
        """The pairs ``(i, j)`` of nodes, ``i < j``, that mention the same thing."""
        mentions = self._mentions_of(passage.document)
        chains = [_chains_in(node, mentions) for node in passage.nodes]
        return {(i, j) for i, j in combinations(range(len(chains)), 2) if chains[i] & chains[j]}

    def __getstate__(self) -> dict[str, object]:
        # A copy would not learn of a document's death, and might mistake another for it.
        return {**vars(self), "_mentions": {}}

    @abstractmethod
    def _chains_of(self, document: Document) -> object:
        """The document's chains, unchecked."""

    def _mentions_of(self, document: Document) -> _Mentions:
        # Training visits documents in any order, so each result lives as long as its document.
        key = id(document)
        if key not in self._mentions:
            self._mentions[key] = self._index(document)
            weakref.finalize(document, self._mentions.pop, key)
        return self._mentions[key]

    def _index(self, document: Document) -> _Mentions:
        place = f"{_place(document)}, linker {self.name!r}"
        given = self._chains_of(document)
        try:
            chains = _CHAINS.validate_python(given)
        except ValidationError as error:
            raise TacitlyError(f"{place}: {explain(error, prefix='chains')} {_SHAPE}") from None
        mentions = []
        for number, chain in enumerate(chains):
            for index, (start, end) in enumerate(chain):
                if fault := span_fault([(start, end)], len(document.text)):
                    raise TacitlyError(f"{place}: chains.{number}.{index}: {fault}.")
                # Subword offsets often include the space before a word, which is in no sentence.
                mentions.append((end - len(document.text[start:end].lstrip()), number))
        return sorted(mentions)


class ResolverLinker(_ChainLinker):
    """Links by the chains that ``resolve`` finds in a document's text, once for each document.

    Args:
        resolve: Gives the chains of a text. Offsets count code points, with the end exclusive.
        name: What results call this linker.
    """

    def __init__(self, resolve: Resolver, *, name: str = "resolver") -> None:
        super().__init__(name=name)
        self._resolve = resolve

    def _chains_of(self, document: Document) -> object:
        return self._resolve(document.text)


class GivenChainsLinker(_ChainLinker):
    """Links by the ``chains`` field that every document carries, such as gold annotation.

    Args:
        name: What results call this linker.
    """

    def __init__(self, *, name: str = "given") -> None:
        super().__init__(name=name)

    def _chains_of(self, document: Document) -> object:
        fields = document.model_extra or {}
        if "chains" not in fields:
            raise TacitlyError(
                f"{_place(document)}: no 'chains' field. Add one (an empty list if nothing "
                "corefers), or use the built-in linker."
            )
        return fields["chains"]


def _place(document: Document) -> str:
    return f"document {document.text[:30] if document.id == '' else document.id!r}"


def _chains_in(node: Node, mentions: _Mentions) -> set[int]:
    return {
        chain
        for start, end in node.span
        for _, chain in mentions[bisect_left(mentions, (start,)) : bisect_left(mentions, (end,))]
    }
