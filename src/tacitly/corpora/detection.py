"""Telling a corpus's kind from its files."""

from pathlib import Path

from tacitly.corpora.treebanks import conll16, discogem, disrpt, gdtb, pdtb2, pdtb3
from tacitly.corpora.treebanks.folders import head, upwards, walk
from tacitly.errors import TacitlyError

_TABLES = (".csv", ".tsv", ".xlsx")


def detect(path: Path) -> tuple[str, Path]:
    """The kind of the corpus at ``path``, and what to hand to its reader."""
    if not path.is_dir():
        return kind_of(path) or "table", path
    # A GUM checkout holds other formats too, which do not count as other corpora.
    gold = gdtb.gold_folder(path)
    checkout = next((each for each in path.iterdir() if gold == each / gdtb.GOLD), None)
    if gold and not checkout:
        return "gdtb", path
    files: dict[str, list[Path]] = {"gdtb": []} if gold else {}
    for file in (each for each in walk(path) if checkout not in each.parents):
        if kind := kind_of(file) or ("table" if file.suffix.lower() in _TABLES else None):
            files.setdefault(kind, []).append(file)
    published = [kind for kind in files if kind not in ("jsonl", "table")]
    if len(published) > 1:
        raise TacitlyError(
            f"{path}: this holds several kinds of corpus ({', '.join(published)}). Name the "
            f"folder of one, or its kind, as in {published[0]}={path}."
        )
    if published:
        return published[0], path
    if len(own := [file for found in files.values() for file in found]) == 1:
        return next(iter(files)), own[0]
    if own:
        raise TacitlyError(f"{path}: this holds {len(own)} files. Name one, such as {own[0]}.")
    if upwards(path, 0)[0].name in ("raw", "dep"):
        return detect(upwards(path, 1)[1])
    raise TacitlyError(f"{path}: found no corpus here. Name the folder that holds the annotation.")


def kind_of(file: Path) -> str | None:
    """The kind of one file, by its content. Tables of any other shape are left undecided."""
    if not file.is_file():  # A pipe can be read only once, so its reader must be the one to look.
        return "jsonl"
    if disrpt.is_rels(file):
        return "disrpt"
    if conll16.is_relations(file):
        return "conll16"
    start = head(file)
    if start.startswith(("{", "[")) and ('"text"' in start or '"arg1"' in start.lower()):
        return "jsonl"
    if file.suffix.lower() in (".jsonl", ".ndjson"):
        return "jsonl"
    if pdtb2.format_of(file):
        return "pdtb2"
    if pdtb3.is_annotation(file):
        return "gdtb" if gdtb.is_annotation(file) else "pdtb3"
    return "discogem" if discogem.role_of(file) else None
