"""From what the user names to a corpus."""

from importlib import import_module
from pathlib import Path

from tacitly.corpora.corpus import Corpus


def read_corpus(source: str | Path) -> Corpus:
    """Read ``KIND=PATH`` or a bare path."""
    kind, _, name = str(source).rpartition("=")
    path = Path(name).expanduser()
    kind = kind or ("gdtb" if path.is_dir() else "jsonl" if path.suffix == ".jsonl" else "table")
    corpus: Corpus = import_module(f"tacitly.corpora.{kind}").read(path)
    return corpus
