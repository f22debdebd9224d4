"""What a copy of a corpus holds, and what is wrong with it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

from tacitly.corpora.corpus import Corpus, Skipped
from tacitly.corpora.published import Comparison, compare_with_published
from tacitly.corpora.treebanks.raw import ragged_edges
from tacitly.document import SENSELESS_TYPES, Document, Relation
from tacitly.senses import truncate
from tacitly.text.segmentation import segment

NO_SPLIT = "none"
NO_SENSE = "(no sense)"
_USUAL_SPLITS = ("train", "dev", "test", "test2")


@dataclass
class Counts:
    """One split's rows, as the source lists them. A row counts under its first sense."""

    documents: int = 0
    rows: int = 0
    types: Counter[str] = field(default_factory=Counter)
    implicit_between_sentences: int = 0
    implicit_classes: Counter[str] = field(default_factory=Counter)
    senses: dict[str, Counter[str]] = field(default_factory=dict)
    """By type."""


@dataclass(frozen=True)
class Overlap:
    """How many documents, and how many pairs of arguments, two splits both have."""

    splits: tuple[str, str]
    documents: int
    argument_pairs: int


@dataclass
class Findings:
    """Everything that ``corpus check`` reports. ``failures`` are what makes it exit with 1."""

    kind: str
    documents: int
    rows_read: int
    relations: int
    splits: dict[str, Counts]
    skipped: list[Skipped]
    oddities: dict[str, list[str]]
    """Relations that were kept though they look wrong, as ``document#index``, by what is odd."""
    overlap: list[Overlap]
    published: list[Comparison]
    notes: list[str]
    failures: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        lists = {
            name: map(asdict, getattr(self, name)) for name in ("skipped", "overlap", "published")
        }
        return {
            "schema": 1,
            **vars(self),
            "splits": {name: vars(counts) for name, counts in self.splits.items()},
            "rows_skipped": len(self.skipped),
            **{name: list(records) for name, records in lists.items()},
        }


def check(corpus: Corpus) -> Findings:
    """Count a corpus and look for faults in it."""
    published, whole = compare_with_published(corpus)
    notes, failures = list(corpus.notes), []
    if not corpus.rows_read:
        failures.append("No row could be read.")
    if damaged := sum(row.is_damage for row in corpus.skipped):
        failures.append(f"{damaged:,} rows are damaged. Mend them, or restore their files.")
    if published and not whole:
        notes.append("This is only part of PDTB, so its counts cannot match the published ones.")
    elif wrong := [
        each.name for each in published if each.verified and each.found != each.published
    ]:
        failures.append(f"These differ from the published counts: {'; '.join(wrong)}.")
    return Findings(
        kind=corpus.kind,
        documents=len(corpus.documents),
        rows_read=corpus.rows_read,
        relations=sum(len(document.relations) for document in corpus.documents),
        splits=_count(corpus),
        skipped=corpus.skipped,
        oddities=_oddities(corpus.documents),
        overlap=_overlap(corpus.documents),
        published=published,
        notes=notes,
        failures=failures,
    )


def _count(corpus: Corpus) -> dict[str, Counts]:
    splits: dict[str, Counts] = defaultdict(Counts)
    for document in corpus.documents:
        rows = corpus.rows_of(document)
        starts = [start for start, _ in document.sentences or segment(document).sentences]
        own = document.split if isinstance(document.split, str) else None
        for name in {document.split_of(row) for row in rows} or {own}:
            splits[name or NO_SPLIT].documents += 1
        for row in rows:
            counts = splits[document.split_of(row) or NO_SPLIT]
            counts.rows += 1
            counts.types[row.type] += 1
            if row.type not in SENSELESS_TYPES:
                counts.senses.setdefault(row.type, Counter())[row.sense or NO_SENSE] += 1
            if row.type == "Implicit":
                counts.implicit_classes[truncate(row.sense or NO_SENSE, 1)] += 1
                counts.implicit_between_sentences += _is_between_sentences(row, starts)
    names = [name for name in _USUAL_SPLITS if name in splits] + sorted(splits)
    return {name: splits[name] for name in names}


def _is_between_sentences(relation: Relation, starts: list[int]) -> bool:
    first, second = (
        {bisect_right(starts, offset) for start, end in span for offset in (start, end - 1)}
        for span in (relation.arg1, relation.arg2)
    )
    return not first & second


def _oddities(documents: Iterable[Document]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for document in documents:
        for index, relation in enumerate(document.relations):
            if oddity := _oddity(relation, document.text):
                found[oddity].append(f"{document.id}#{index}")
    return dict(found)


def _oddity(relation: Relation, text: str) -> str | None:
    arg1, arg2 = relation.arg1, relation.arg2
    if arg1 == arg2:
        return "Arg1 equals Arg2"
    if any(start < stop and first < end for start, end in arg1 for first, stop in arg2):
        return "arguments overlap"
    if ragged_edges(text, [*arg1, *arg2, *relation.connective.spans]):
        return "offsets fall inside a word or on a space"
    return None


def _overlap(documents: Iterable[Document]) -> list[Overlap]:
    texts: dict[str, set[Hashable]] = defaultdict(set)
    pairs: dict[str, set[Hashable]] = defaultdict(set)
    for document in documents:
        for relation in document.relations:
            if split := document.split_of(relation):
                arguments = (document.text_of(span) for span in (relation.arg1, relation.arg2))
                texts[split].add(document.text)
                pairs[split].add(tuple(" ".join(each.lower().split()) for each in arguments))
    found = (
        Overlap((one, other), len(texts[one] & texts[other]), len(pairs[one] & pairs[other]))
        for one, other in combinations(sorted(texts), 2)
    )
    return [overlap for overlap in found if overlap.documents or overlap.argument_pairs]
