"""Frozen features on disk, in half precision, shared by all runs that use the same embedder."""

import sqlite3
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from tacitly.errors import TacitlyError
from tacitly.files import cache_folder, digest

# Raise this when tokenising or pooling changes, so that old features are not used.
_VERSION = 1


class FeatureStore:
    """Maps a text to its ``(n_tokens, width)`` vectors. SQLite survives kills and other runs."""

    def __init__(self, identity: str, *, width: int) -> None:
        self.width = width
        self.path = cache_folder() / "features" / f"{digest(f'{_VERSION} {identity}')}.sqlite"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(self.path, timeout=600, isolation_level=None)
        self._run("PRAGMA journal_mode = WAL")
        self._run("PRAGMA synchronous = NORMAL")
        self._run("PRAGMA mmap_size = 2000000000")
        self._run("CREATE TABLE IF NOT EXISTS features (key TEXT PRIMARY KEY, vectors BLOB)")

    def __contains__(self, text: str) -> bool:
        return self._run("SELECT 1 FROM features WHERE key = ?", digest(text)) is not None

    def put(self, text: str, vectors: Tensor) -> None:
        data = vectors.half().numpy().tobytes()
        self._run("INSERT OR REPLACE INTO features VALUES (?, ?)", digest(text), data)

    def get(self, texts: Iterable[str]) -> dict[str, Tensor]:
        """The vectors of those texts that are stored."""
        return {
            text: torch.frombuffer(bytearray(row[0]), dtype=torch.half).view(-1, self.width)
            for text in texts
            if (row := self._run("SELECT vectors FROM features WHERE key = ?", digest(text)))
        }

    def _run(self, statement: str, *values: str | bytes) -> Any:
        try:
            return self._database.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            raise TacitlyError(
                f"{self.path}: the feature cache failed ({error}). Delete that file, or set "
                "TACITLY_CACHE to a local folder with free space."
            ) from error
