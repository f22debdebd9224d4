"""What a format cannot hold is counted and reported, never dropped in silence."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator

from tacitly.document import Document, Relation

logger = logging.getLogger("tacitly")


class Losses:
    """Counts of what one file leaves out, by what it is."""

    def __init__(self, format: str) -> None:
        self._format = format
        self._counts: Counter[str] = Counter()

    def add(self, what: str, count: int = 1) -> None:
        self._counts[what] += count

    def add_extras(self, relation: Relation) -> None:
        """Count what none of the field's formats has a place for."""
        scores = (relation.confidence, relation.probabilities, relation.binary)
        self.add("confidences and probabilities", any(score is not None for score in scores))
        self.add("label distributions", relation.distribution is not None)
        self.add("relations' own splits", relation.split is not None)

    def report(self) -> None:
        if lost := [f"{what} ({count:,})" for what, count in self._counts.items() if count]:
            logger.warning(
                "The %s format cannot hold: %s. The jsonl format keeps everything.",
                self._format,
                "; ".join(lost),
            )


def named(documents: Iterable[Document], losses: Losses) -> Iterator[tuple[str, Document]]:
    """Each document with an id of its own, since these formats tell documents apart by id."""
    taken = set()
    for number, document in enumerate(documents, 1):
        name = " ".join(str(document.id).split()) or f"document-{number}"
        while name in taken:
            name += f"-{number}"
        taken.add(name)
        losses.add("empty or repeated ids, which were changed", name != str(document.id))
        yield name, document
