"""A run over a user's documents: its warnings, its bad items, and its journal."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from tacitly.cli.console import fail, report, warn
from tacitly.errors import TacitlyError
from tacitly.files import discard_scratch, refuse_overwriting

if TYPE_CHECKING:
    from tacitly.document import Document

_FOREIGN_NAMED = 5


class Batch:
    def __init__(self, output: Path | None, journal: Path | None) -> None:
        self.journal = journal
        # A live line would tangle with results on the same terminal.
        self.progress = output is not None or not sys.stdout.isatty()
        self.good = self.bad = self.foreign = 0

    def fault(self, error: TacitlyError) -> None:
        self.bad += 1
        report(str(error))

    def started(self, documents: Iterator["Document"]) -> Iterator["Document"]:
        """Read one document now, so that a wrong file is reported before a model is loaded."""
        if not (first := list(islice(documents, 1))) and self.bad:
            self._give_up()
        return chain(first, documents)

    def watched(self, documents: Iterable["Document"]) -> Iterator["Document"]:
        """Print the documents' warnings as they pass."""
        from tacitly.text.language import NOT_ENGLISH

        last: list[str] = []
        for document in documents:
            name = str(document.id)
            for warning in document.warnings:
                if foreign := warning.startswith(NOT_ENGLISH):
                    self.foreign += 1
                # Every row of a table carries the warnings about its file.
                if self.foreign <= _FOREIGN_NAMED if foreign else warning not in last:
                    warn(warning if warning.startswith(name) else f"{name}: {warning}")
            last, self.good = document.warnings, self.good + 1
            yield document
        if self.bad and not self.good:
            self._give_up()

    def _give_up(self) -> NoReturn:
        """An earlier output is worth more than an empty one."""
        if self.bad > 1:
            report(f"all {self.bad:,} items were bad, so nothing was written.")
        sys.exit(1)

    def conclude(self) -> None:
        if self.foreign:
            warn(f"Not English: {self.foreign:,} of {self.good:,} documents. Each has a warning.")
        if self.bad:
            fail(
                f"left out {self.bad:,} bad item{'s' * (self.bad > 1)} and wrote the other "
                f"{self.good:,}. Mend what is named above, and run again."
            )


@contextmanager
def batch(inputs: list[str], output: Path | None) -> Iterator[Batch]:
    """The journal lies beside the output until that is whole, so that the command can resume."""
    refuse_overwriting(output, inputs)
    with _journal(output) as journal:
        yield (run := Batch(output, journal))
    run.conclude()


@contextmanager
def _journal(output: Path | None) -> Iterator[Path | None]:
    target = output and output.expanduser().resolve()
    if not target or not target.parent.is_dir() or (target.exists() and not target.is_file()):
        yield None
        return
    from filelock import FileLock, Timeout

    path = target.with_name(f".{target.name[:100]}.journal")
    lock = FileLock(f"{path}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise TacitlyError(f"{output}: another run is writing this. Name another file.") from None
    except OSError:
        yield None  # Writing the output will say why.
        return
    try:
        discard_scratch(target)
        yield path
        path.unlink(missing_ok=True)
    finally:
        if path.exists() and path.stat().st_size < 10_000:  # Too little to be worth the litter.
            path.unlink()
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)
