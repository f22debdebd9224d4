"""Keeping only the relations that a user asks for."""

from collections.abc import Collection, Iterable

from tacitly.document import RELATION_TYPES, Document, Relation
from tacitly.errors import TacitlyError, suggest
from tacitly.senses import canonical, lineage


class Filter:
    """A relation passes if it has one of the types, one of the senses, and enough confidence."""

    def __init__(self, types: Iterable[str], senses: Iterable[str], min_confidence: float) -> None:
        if not 0 <= min_confidence <= 1:
            raise TacitlyError(
                f"the least confidence is {min_confidence}. Give a number from 0 to 1, such as 0.5."
            )
        self.types = set(map(_type, _listed(types)))
        self.senses = set(map(canonical, _listed(senses)))
        self.min_confidence = min_confidence

    def __call__(self, document: Document) -> Document:
        kept = [relation for relation in document.relations if self._passes(relation)]
        return document.model_copy(update={"relations": kept})

    def check(self, model: str, types: Collection[str], senses: Iterable[str]) -> None:
        """Refuse what a model can never give, since an empty result would mislead."""
        known = sorted({name for sense in senses for name in lineage(sense)})
        for wanted, offered in ((self.types, types), (self.senses, known)):
            if never := sorted(wanted - set(offered)):
                raise TacitlyError(
                    f"{model} never finds {never[0]}. Leave it out, or choose from: "
                    f"{', '.join(each for each in offered if each.count('.') < 2)}."
                )

    def _passes(self, relation: Relation) -> bool:
        names = lineage(relation.sense) if relation.sense else ()
        return (
            (not self.types or relation.type in self.types)
            and (not self.senses or not self.senses.isdisjoint(names))
            and (relation.confidence or 0) >= self.min_confidence
        )


def _listed(names: Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def _type(name: str) -> str:
    for known in RELATION_TYPES:
        if known.lower() == name.strip().lower():
            return known
    raise TacitlyError(f"unknown type {name!r}. {suggest(name, RELATION_TYPES)}")
