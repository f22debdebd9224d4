"""Admit a user's documents to a corpus, and account for each relation that cannot be gold."""

import re
from collections import Counter
from collections.abc import Sequence

from tacitly.corpora.corpus import WITHHELD, Corpus, Skipped
from tacitly.corpora.userfiles.sheets import fold
from tacitly.document import SENSELESS_TYPES, Document, Relation

_UNDERSCORES = re.compile(r"[_\s]+")
_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
    "test2": "test2",
}


def admit(corpus: Corpus, document: Document, places: Sequence[str], *, placed: bool) -> None:
    """Add a document with those of its relations that can be gold. Each has one of ``places``.

    Relations that were ``placed`` by offsets are kept as a published corpus's are, so that a
    converted corpus reads back whole.
    """
    kept = []
    for relation, place in zip(document.relations, places, strict=True):
        if reason := _reason_to_skip(document, relation, placed):
            corpus.skipped.append(Skipped(place, reason))
        else:
            kept.append(relation)
    corpus.rows_read += len(kept)
    if len(kept) < len(document.relations):
        if not kept:
            return
        # What was skipped must not be taken for "no relation here".
        document.relations, document.annotated = kept, None
    if isinstance(document.split, str):
        document.split = _respell_split(document.split)
    for relation in kept:
        relation.split = relation.split and _respell_split(relation.split)
    corpus.documents.append(document)


def note_odd_splits(corpus: Corpus, name: str) -> None:
    """Point out relations that training and scoring would pass by, where others have a split."""
    counts = Counter(
        document.split_of(relation)
        for document in corpus.documents
        for relation in document.relations
    )
    for split, count in counts.items():
        if split not in _SPLITS and (split or len(counts) > 1):
            found = f"the split {split!r}" if split else "no split"
            corpus.notes.append(f"{name}: {count} row(s) have {found}. Use train, dev or test.")


def _respell_split(split: str) -> str:
    return _SPLITS.get(fold(split), split)


def _reason_to_skip(document: Document, relation: Relation, placed: bool) -> str | None:
    arg1, arg2 = (document.text_of(span).strip() for span in (relation.arg1, relation.arg2))
    if not (arg1 and arg2):
        return f"{'arg2' if arg1 else 'arg1'} is empty"
    if _UNDERSCORES.fullmatch(arg1) or _UNDERSCORES.fullmatch(arg2):
        return WITHHELD
    if placed:
        return None
    if arg1 == arg2:
        return "Arg1 equals Arg2"
    if not relation.senses and relation.type not in SENSELESS_TYPES:
        return "no sense"
    return None
