"""Tacitly finds how the parts of an English text relate, above all where no connective says so.

The names in ``__all__`` are the public interface. Each is imported when first used, so that
``import tacitly`` is instant.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from tacitly.errors import TacitlyError
from tacitly.version import __version__

if TYPE_CHECKING:
    from tacitly.corpora import Corpus, read_corpus, write_documents
    from tacitly.document import Connective, Document, Relation
    from tacitly.evaluation import Comparison, Protocol, Report, compare, evaluate
    from tacitly.graph.chains import ResolverLinker
    from tacitly.graph.coreference import Linker
    from tacitly.integrations.ray import distribute
    from tacitly.models.network import Network
    from tacitly.parser import Parser, load
    from tacitly.passages.passage import Passage
    from tacitly.settings import Settings
    from tacitly.training.run import train

__all__ = [
    "Comparison",
    "Connective",
    "Corpus",
    "Document",
    "Linker",
    "Network",
    "Parser",
    "Passage",
    "Protocol",
    "Relation",
    "Report",
    "ResolverLinker",
    "Settings",
    "TacitlyError",
    "__version__",
    "compare",
    "distribute",
    "evaluate",
    "load",
    "read_corpus",
    "train",
    "write_documents",
]

# ONNX Runtime reports to its makers unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = {
    "corpora": ("Corpus", "read_corpus", "write_documents"),
    "document": ("Connective", "Document", "Relation"),
    "evaluation": ("Comparison", "Protocol", "Report", "compare", "evaluate"),
    "graph.chains": ("ResolverLinker",),
    "graph.coreference": ("Linker",),
    "integrations.ray": ("distribute",),
    "models.network": ("Network",),
    "parser": ("Parser", "load"),
    "passages.passage": ("Passage",),
    "settings": ("Settings",),
    "training.run": ("train",),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"tacitly.{module}"), name)
    raise AttributeError(f"module 'tacitly' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
