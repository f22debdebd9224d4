"""Which relations of a corpus are for training, for choosing and for testing."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tacitly.corpora.corpus import Corpus
from tacitly.document import Document, Relation
from tacitly.errors import TacitlyError

# fmt: off
SplitName = Literal[
    "own", "ji", "lin", "pk", "fu",
    "fold-0", "fold-1", "fold-2", "fold-3", "fold-4", "fold-5",
    "fold-6", "fold-7", "fold-8", "fold-9", "fold-10", "fold-11",
]
# fmt: on
UNSPLIT = "none"
"""What signatures call the split of a corpus that has none."""

_WSJ_ID = re.compile(r"wsj_(\d\d)\d\d", re.IGNORECASE)
_DEV_NAMES = ("dev", "devel", "development", "val", "valid", "validation")
_PART_NAMES = {"training": "train", "testing": "test"} | dict.fromkeys(_DEV_NAMES, "dev")


def _sections(train: range, dev: Sequence[int], test: Sequence[int]) -> dict[int, str]:
    return dict.fromkeys(train, "train") | dict.fromkeys(dev, "dev") | dict.fromkeys(test, "test")


WSJ_SPLITS: dict[str, dict[int, str]] = {
    "ji": _sections(range(2, 21), [0, 1], [21, 22]),
    "lin": _sections(range(2, 22), [22], [23]),
    "pk": _sections(range(2, 23), [0, 1], [23, 24]),
    "fu": _sections(range(2, 21), [0, 1, 23, 24], [21, 22]),
} | {
    f"fold-{fold}": _sections(
        range(25), [2 * fold, 2 * fold + 1], [(2 * fold + 23) % 25, (2 * fold + 24) % 25]
    )
    for fold in range(12)
}


@dataclass(frozen=True)
class Division:
    """A corpus divided into parts. ``parts[i][j]`` is that of relation j in document i."""

    name: str
    documents: Sequence[Document]
    parts: list[list[str | None]]
    notes: list[str]

    def sizes(self) -> Counter[str]:
        """How many relations each part has."""
        return Counter(part for parts in self.parts for part in parts if part)

    def take(self, part: str) -> list[Document]:
        """The documents of a part, holding only its relations.

        An annotated document without relations is among them: it says that there are none.
        """
        part = part_name(part)
        everything = part == "all" or (part == "test" and self.name == UNSPLIT)
        taken = []
        for document, parts in zip(self.documents, self.parts, strict=True):
            pairs = zip(document.relations, parts, strict=True)
            if relations := [relation for relation, own in pairs if everything or own == part]:
                # With other parts' relations gone, a gap no longer means "no relation here".
                annotated = document.annotated if len(relations) == len(parts) else None
                changes = {"relations": relations, "annotated": annotated}
                taken.append(document.model_copy(update=changes))
            elif document.annotated and not parts and (everything or self._home(document) == part):
                taken.append(document)
        return taken

    def _home(self, document: Document) -> str | None:
        if (section := _section(document)) is not None and self.name in WSJ_SPLITS:
            return WSJ_SPLITS[self.name].get(section)
        return part_name(document.split) if isinstance(document.split, str) else None


def part_name(name: str) -> str:
    """A part's name as we spell it: ``Validation`` is ``dev``."""
    folded = name.strip().lower()
    return _PART_NAMES.get(folded, folded)


def is_wsj(corpus: Corpus) -> bool:
    """Whether every document is named after its Wall Street Journal section."""
    return all(_section(document) is not None for document in corpus.documents)


def divide(corpus: Corpus, split: SplitName) -> Division:
    """Give every relation its part under the named split."""
    if split != "own":
        return _by_section(corpus, split, [])
    documents = corpus.documents
    parts = [[_own_part(each, relation) for relation in each.relations] for each in documents]
    found = Counter(part for row in parts for part in row)
    if not any(found):
        if documents and is_wsj(corpus):
            return _by_section(corpus, "ji", ["The corpus has no split of its own: using Ji's."])
        note = (
            "The corpus has no split: all of it is scored as test, and training holds out a tenth "
            "as dev. Scores on it mean little for a model that was trained on it."
        )
        everything: list[list[str | None]] = [["train"] * len(row) for row in parts]
        return Division(UNSPLIT, documents, _hold_out(documents, everything), [note])
    notes = (
        [f"Relations that name no split are in no part: {found[None]:,}."] if found[None] else []
    )
    if "train" in found and "dev" not in found:
        notes.append("The corpus has no dev part: a tenth of train is held out as dev.")
        parts = _hold_out(documents, parts)
    return Division("own", documents, parts, notes)


def _own_part(document: Document, relation: Relation) -> str | None:
    return part_name(document.split_of(relation) or "") or None


def _section(document: Document) -> int | None:
    match = _WSJ_ID.fullmatch(str(document.id))
    return int(match[1]) if match else None


def _by_section(corpus: Corpus, split: str, notes: list[str]) -> Division:
    parts = []
    for document in corpus.documents:
        if (section := _section(document)) is None:
            raise TacitlyError(
                f"the split {split!r} divides Wall Street Journal sections, but document "
                f"{document.id!r} is not named like 'wsj_2100'. Use the split 'own'."
            )
        parts.append([WSJ_SPLITS[split].get(section)] * len(document.relations))
    return Division(split, corpus.documents, parts, notes)


def _hold_out(
    documents: Sequence[Document], parts: list[list[str | None]]
) -> list[list[str | None]]:
    """Move a tenth of the training texts to dev, or of the relations if there is only one text.

    Choosing by a hash keeps copies of a text together, whatever the order of the file.
    """
    rows = list(zip(documents, parts, strict=True))
    one_text = len({document.text for document, row in rows if "train" in row}) == 1
    keys = []
    for document, row in rows:
        digest = hashlib.sha256(document.text.encode(errors="replace")).digest()
        keys.append([(digest, -index if one_text else 0) for index in range(len(row))])
    keyed = [list(zip(*pair, strict=True)) for pair in zip(keys, parts, strict=True)]
    units = sorted({key for row in keyed for key, part in row if part == "train"})
    held = set(units[: max(1, len(units) // 10)]) if len(units) > 1 else set()
    return [
        ["dev" if part == "train" and key in held else part for key, part in row] for row in keyed
    ]
