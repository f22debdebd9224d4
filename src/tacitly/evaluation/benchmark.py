"""One part of a corpus under one protocol: what every system is held against."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tacitly.corpora import Corpus, read_corpus
from tacitly.corpora.predictions import read_predictions
from tacitly.document import Document, Relation
from tacitly.errors import TacitlyError, suggest
from tacitly.evaluation.alignment import align_documents, align_relations
from tacitly.evaluation.cases import Case, cases_of
from tacitly.evaluation.labels import LABEL_SETS
from tacitly.evaluation.protocol import Protocol
from tacitly.evaluation.significance import Bootstrap
from tacitly.evaluation.splits import UNSPLIT, Division, divide, is_wsj, part_name
from tacitly.text.segmentation import segment
from tacitly.version import __version__

Predictions = str | Path | Iterable[Document]
"""A system's output: a file, or the documents themselves."""

_FEW_DOCUMENTS = 10


@dataclass
class Run:
    """A system's output, with its relations listed for each gold document."""

    name: str
    documents: list[Document]
    relations: list[list[Relation]]
    warnings: list[str] = field(default_factory=list)

    def warn(self, count: int, message: str) -> None:
        """Note how often something happened, unless it never did."""
        if count:
            self.warnings.append(f"{self.name}: {message}: {count:,}.")


class Benchmark:
    """Settles the protocol and the part, and sets predictions beside the gold that they select.

    The fields that ``protocol`` leaves unset come from ``trained_under``, where they can apply.
    """

    def __init__(
        self,
        corpus: Corpus | str | Path,
        protocol: Protocol | None,
        part: str | None,
        bootstrap: Bootstrap,
        trained_under: Protocol | None = None,
    ) -> None:
        self.corpus = corpus if isinstance(corpus, Corpus) else read_corpus(corpus)
        chosen = protocol.model_dump(exclude_unset=True) if protocol else {}
        self.protocol = _defaults(self.corpus, trained_under).model_copy(update=chosen)
        self.context: str = chosen.get("context", "unstated")
        self.linker: str | None = None
        self.bootstrap = bootstrap
        division = divide(self.corpus, self.protocol.split)
        self._split, self._part = division.name, _choose_part(division, part)
        self.gold = [
            document if document.sentences else segment(document)
            for document in division.take(self._part)
        ]
        self.warnings = list(division.notes)
        self.check_size(len(self.gold))
        labels, first_only = LABEL_SETS[self.protocol.labels], self.protocol.gold == "first"
        self._mapped = [
            [labels.relabel(relation, first_only=first_only) for relation in document.relations]
            for document in self.gold
        ]
        self.labels = labels.fitted(each for row in self._mapped for each in row if each)

    @property
    def settings(self) -> dict[str, str | int]:
        """Everything that a score depends on besides the system and the metric."""
        return {
            "corpus": self.corpus.kind,
            "split": self._split,
            "part": self._part,
            "labels": self.protocol.labels,
            "gold": self.protocol.gold,
            "context": self.context,
            **({"linker": self.linker} if self.linker else {}),
            "resamples": self.bootstrap.resamples,
            "seed": self.bootstrap.seed,
            "version": __version__,
        }

    def sign(self, *fields: str) -> str:
        """A signature: the metric and what it was measured on, then the settings."""
        return "|".join([*fields, *(f"{key}:{value}" for key, value in self.settings.items())])

    def check_size(self, documents: int, subset: str = "") -> None:
        """Warn where resampling has too few documents to go on, once for each kind of subset."""
        where = f" in a {subset.partition(':')[0]}" if ":" in subset else ""
        warning = (
            f"Intervals and p-values resample documents, and there are too few{where} to trust "
            f"them (under {_FEW_DOCUMENTS})."
        )
        if documents < _FEW_DOCUMENTS and warning not in self.warnings:
            self.warnings.append(warning)

    def left_out(self) -> Counter[str]:
        """How many gold relations of each type have no sense in the label set."""
        return Counter(
            relation.type
            for document, row in zip(self.gold, self._mapped, strict=True)
            for relation, mapped in zip(document.relations, row, strict=True)
            if mapped is None
        )

    def require_senses(self) -> None:
        """Refuse a part in which no sense could be scored."""
        if not any(relation and relation.senses for row in self._mapped for relation in row):
            raise TacitlyError(
                f"no relation of the part {self._part!r} has a gold sense in the label set "
                f"{self.protocol.labels!r}. Use a labelled corpus, or a label set that fits it."
            )

    def read(self, predictions: Predictions, name: str) -> Run:
        """Find the gold document of each predicted one. A file is named by its path."""
        if isinstance(predictions, str | Path):
            name, predictions = str(predictions), read_predictions(predictions, self._texts())
        if not (documents := list(predictions)):
            raise TacitlyError(f"{name}: it is empty. Give a system's output for this corpus.")
        try:
            relations, outcomes = align_documents(documents, self.gold, self.corpus.documents)
        except TacitlyError as error:
            raise TacitlyError(f"{name}: {error}") from None
        if not outcomes["matched"]:
            raise TacitlyError(
                f"{name}: no document belongs to the part {self._part!r} of this corpus "
                f"({outcomes['other_part']:,} belong to other parts, {outcomes['unknown']:,} are "
                "unknown). Name the corpus and the part that the predictions were made for."
            )
        run = Run(name, documents, relations)
        run.warn(outcomes["absent"], "gold documents that it lacks")
        run.warn(outcomes["other_part"], "documents of other parts, ignored")
        run.warn(outcomes["unknown"], "documents that the corpus lacks, ignored")
        fields = {field for document in documents for field in document.model_extra or ()}
        if decoys := sorted(field for field in fields if field.lower().startswith("pred")):
            run.warnings.append(
                f"{name}: `sense` was scored, not {decoys[0]!r}. If that holds the predictions, "
                "name it `sense` and remove the gold."
            )
        several = sum(len(relation.senses) > 1 for row in relations for relation in row)
        run.warn(several, "predictions with several senses, of which the first is scored")
        return run

    def cases(self, run: Run) -> list[Case]:
        """The gold relations that have a sense in the label set, each with its prediction."""
        documents, answers, unused = [], [], 0
        for document, mapped, predicted in zip(self.gold, self._mapped, run.relations, strict=True):
            found = align_relations(document, predicted)
            unused += len(predicted) - sum(answer is not None for answer in found)
            kept = [pair for pair in zip(mapped, found, strict=True) if pair[0] is not None]
            documents.append(document.model_copy(update={"relations": [each for each, _ in kept]}))
            answers.append([answer for _, answer in kept])
        run.warn(unused, "predictions that repeat another or answer no gold relation, ignored")
        return list(cases_of(documents, answers))

    def _texts(self) -> Sequence[Document]:
        """The scored documents first, for formats that list predictions in the gold's order."""
        scored = {(document.id, document.text) for document in self.gold}
        others = (each for each in self.corpus.documents if (each.id, each.text) not in scored)
        return [*self.gold, *others]


def _defaults(corpus: Corpus, trained_under: Protocol | None) -> Protocol:
    protocol = trained_under or Protocol()
    if not is_wsj(corpus):
        protocol = protocol.model_copy(update={"split": "own"})
    if corpus.kind == "conll16" and protocol.labels == "full":
        protocol = protocol.model_copy(update={"labels": "conll15"})
    return protocol


def _choose_part(division: Division, part: str | None) -> str:
    sizes = division.sizes()
    if not any(document.relations for document in division.documents):
        raise TacitlyError("the corpus has no relations to score against. Use a labelled corpus.")
    whole = ("all", "test") if division.name == UNSPLIT else ("all",)
    if part is None:
        part = next(iter(sizes)) if len(sizes) == 1 and division.name != UNSPLIT else "test"
    if (name := part_name(part)) in whole:
        return "all"
    if name not in sizes:
        raise TacitlyError(
            f"the corpus has no part {part!r} under the split {division.name!r}. "
            f"{suggest(name, [*sorted(sizes), 'all'])}"
        )
    return name
