"""The rows of a DISRPT ``.rels`` file, in the column layout of any year."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tacitly.corpora.corpus import BAD_OFFSETS, MALFORMED, WITHHELD, Corpus, SkipRow
from tacitly.corpora.treebanks.annotation import is_withheld
from tacitly.corpora.treebanks.disrpt_labels import label_of, sense_of
from tacitly.corpora.treebanks.folders import read_rows
from tacitly.corpora.treebanks.tokens import parse_ranges
from tacitly.corpora.userfiles.sheets import fold
from tacitly.errors import TacitlyError
from tacitly.senses import canonical, lineage

GAP = "<*>"
COLUMNS = (
    *("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "u1_raw", "u2_raw"),
    *("s1_toks", "s2_toks", "unit1_sent", "unit2_sent", "dir", "rel_type", "orig_label", "label"),
)
"""Those of 2025. Earlier layouts lack some."""

_NAMES = {fold(name): name for name in COLUMNS}
_QUOTED = re.compile(r'"(?! )(?:[^"]|"")+"')
_REQUIRED = ("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "label")


@dataclass(frozen=True)
class Stretch:
    """A unit or its sentence: runs of tokens, their words, and those with natural spacing."""

    ranges: list[range]
    words: dict[int, str]
    natural: str


@dataclass(frozen=True)
class Row:
    """One relation. The column ``dir`` is never read, because it gives the sense away."""

    place: str
    units: tuple[Stretch, Stretch]
    sentences: list[Stretch]
    type: str
    """Empty in the layouts that have no ``rel_type``."""
    original_senses: list[str]
    label: str

    @property
    def senses(self) -> list[str]:
        return self.original_senses or [sense_of(self.label)]

    @property
    def in_one_sentence(self) -> bool:
        return len(self.sentences) == 2 and self.sentences[0].ranges == self.sentences[1].ranges

    def label_agrees(self) -> bool:
        """Whether ``label`` follows from ``orig_label``, as it does unless a system replaced it."""
        try:
            senses = [canonical(sense) for sense in self.original_senses]
        except TacitlyError:
            return sense_of(self.label).lower() in map(str.lower, self.original_senses)
        labels = {name.lower() for sense in senses for name in (label_of(sense), *lineage(sense))}
        return self.label.lower() in (labels or {"", "_"})


def read_rels(path: Path, corpus: Corpus) -> dict[str, list[Row]]:
    """Each document's rows. Those that cannot be read are skipped in ``corpus``."""
    lines = read_rows(path)
    header = next((line for _, line in lines if is_header(line)), None)
    if header is None:
        raise TacitlyError(
            f"{path}: found no DISRPT header, with the columns {', '.join(_REQUIRED)}. "
            "The file must have one, and keep its tabs."
        )
    names = [_NAMES.get(fold(name), name) for name in header.rstrip().split("\t")]
    documents = defaultdict(list)
    for place, line in lines:
        if line != header:  # Files that were joined repeat it.
            with corpus.row(place):
                fields = _fields(line, names)
                row = _row(place, fields)
                documents[fields["doc"]].append(row)
    return documents


def is_header(line: str) -> bool:
    """Whether a line names the columns that every layout has."""
    return set(_REQUIRED) <= {_NAMES.get(fold(name)) for name in line.split("\t")}


def _fields(line: str, names: list[str]) -> dict[str, str]:
    cells = [cell.strip() for cell in line.split("\t")]
    fields = {
        name: cell if name.endswith("_raw") else _unquoted(cell)
        for name, cell in zip(names, cells, strict=False)
    }
    # First, because GUM's withheld rows have more columns than their header.
    if is_withheld(fields.get("unit1_txt", "") + fields.get("unit2_txt", "")):
        raise SkipRow(WITHHELD)
    if len(cells) < len(names) or any(cells[len(names) :]):
        raise SkipRow(MALFORMED, f"it has {len(cells)} columns, not {len(names)}")
    return fields


def _unquoted(cell: str) -> str:
    """Undo a spreadsheet's quoting. A quotation mark that is a token has a space after it."""
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _row(place: str, fields: dict[str, str]) -> Row:
    def stretch(tokens: str, words: str, natural: str = "") -> Stretch | None:
        ranges = parse_ranges(fields.get(tokens, ""))
        forms = [form for form in fields.get(words, "").split() if form != GAP]
        if sum(map(len, ranges)) != len(forms):
            return None
        indices = (index for run in ranges for index in run)
        return Stretch(ranges, dict(zip(indices, forms, strict=True)), fields.get(natural, ""))

    first, second = (stretch(f"unit{n}_toks", f"unit{n}_txt", f"u{n}_raw") for n in "12")
    if not first or not second:
        raise SkipRow(BAD_OFFSETS, "a unit's token numbers and words differ in number")
    sentences = [each for n in "12" if (each := stretch(f"s{n}_toks", f"unit{n}_sent"))]
    senses = [sense.strip() for sense in fields.get("orig_label", "").split(";")]
    original = [sense for sense in senses if sense not in ("", "_")]
    return Row(
        place, (first, second), sentences, fields.get("rel_type", ""), original, fields["label"]
    )
