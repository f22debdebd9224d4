"""From what the user names to a corpus."""

import gc
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tacitly.corpora.corpus import Corpus
from tacitly.corpora.detection import detect
from tacitly.corpora.releases import RELEASES
from tacitly.corpora.treebanks import conll16, discogem, disrpt, gdtb, pdtb2, pdtb3
from tacitly.corpora.userfiles import jsonl, table
from tacitly.document import SENSELESS_TYPES
from tacitly.errors import TacitlyError, suggest

logger = logging.getLogger("tacitly")

_OVER_RAW_TEXT: dict[str, Callable[[Path, Path | None], Corpus]] = {
    "pdtb2": pdtb2.read,
    "pdtb3": pdtb3.read,
    "conll16": conll16.read,
}
_WHOLE: dict[str, Callable[[Path], Corpus]] = {
    "gdtb": gdtb.read,
    "discogem": discogem.read,
    "disrpt": disrpt.read,
    "jsonl": jsonl.read,
    "table": table.read,
}
KINDS = sorted([*_OVER_RAW_TEXT, *_WHOLE])
_ALIASES = {"ted-mdb": "pdtb3", "conll15": "conll16", "csv": "table", "gum": "gdtb"}
_SOURCE = re.compile(r"(?:(?P<kind>[\w-]+)=)?(?P<path>.*?)(?:,raw=(?P<raw>.*))?", re.DOTALL)


def read_corpus(source: str | Path) -> Corpus:
    """Read ``KIND=PATH``, a bare path, or the name of a downloaded corpus.

    Append ``,raw=FOLDER`` for raw text that is kept apart from PDTB or CoNLL annotation. Notes
    and skipped rows are on the result, and are reported to the logger ``tacitly``.
    """
    corpus = read_quietly(source)
    damage = next((row for row in corpus.skipped if row.is_damage), None)
    if corpus.skipped and not corpus.rows_read:
        raise TacitlyError(
            f"{str(damage or corpus.skipped[0]).rstrip('.')}. No row of {source} could be read "
            f"({corpus.skipped_summary()}). `tacitly corpus check` lists them."
        )
    for note in corpus.notes:
        logger.warning(note)
    if corpus.skipped:
        logger.warning(
            f"Skipped {len(corpus.skipped):,} rows of {source} ({corpus.skipped_summary()}); "
            f"`tacitly corpus check` lists them."
            + (f" The first fault: {damage}" if damage else "")
        )
    return corpus


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes no garbage cycles, and searching a growing corpus for them is not linear."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_collector_paused()
def read_quietly(source: str | Path) -> Corpus:
    """Like :func:`read_corpus`, for a caller that shows the notes and skipped rows itself."""
    kind, path, raw = locate(source)
    if kind in _OVER_RAW_TEXT:
        corpus = _OVER_RAW_TEXT[kind](path, raw)
    elif raw:
        raise TacitlyError(f"{source}: a {kind} corpus holds its own text. Remove ',raw=...'.")
    else:
        corpus = _WHOLE[kind](path)
    relations = (relation for document in corpus.documents for relation in document.relations)
    if bare := sum(not (each.senses or each.type in SENSELESS_TYPES) for each in relations):
        corpus.notes.append(f"{bare:,} relations have no sense: training and scoring pass them by.")
    return corpus


def locate(source: str | Path) -> tuple[str, Path, Path | None]:
    """The kind, path and raw-text folder that a source stands for."""
    if isinstance(source, str) and source in RELEASES and not _holds_corpus(Path(source)):
        release = RELEASES[source]
        if not release.folder.is_dir():
            raise TacitlyError(
                f"{source} is not downloaded yet. Run `tacitly corpus get {source}`, or give "
                f"{release.kind}=PATH."
            )
        return release.kind, release.folder, None
    parts = _SOURCE.fullmatch(str(source))
    if parts is None or (source and _exists(Path(source))):
        return *detect(_existing(str(source))), None
    kind = parts["kind"] and _ALIASES.get(parts["kind"].lower(), parts["kind"].lower())
    if kind and kind not in KINDS:
        raise TacitlyError(f"unknown kind of corpus {kind!r}. {suggest(kind, KINDS)}")
    path = _existing(parts["path"])
    raw = None if parts["raw"] is None else _existing(parts["raw"])
    return (kind, path, raw) if kind else (*detect(path), raw)


def _holds_corpus(path: Path) -> bool:
    """A corpus in the working folder goes before a download of its name; a model does not."""
    try:
        return path.exists() and bool(detect(path))
    except TacitlyError:
        return False


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except (OSError, ValueError):
        return False


def _existing(name: str) -> Path:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (it leaves an unknown ~user alone)
    if name and _exists(path):
        return path
    raise TacitlyError(
        f"{name or repr(name)}: no such file or folder. Give KIND=PATH, a path, or one of the "
        f"names {', '.join(RELEASES)}."
    )
