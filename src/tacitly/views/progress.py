"""Progress on standard error. Bars are drawn only on a terminal."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

from tacitly.document import Document

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_SECONDS_BETWEEN_LINES = 20
_shown: list["Progress"] = []


class Report(Protocol):
    def __call__(self, done: int, total: int) -> None: ...


@contextmanager
def progress_bar(description: str, *, shown: bool = True) -> Iterator[Report]:
    """Yield a function that moves a bar with the time left. The bar goes when the block ends."""
    if not (shown and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    with _task(description) as (progress, task):
        yield lambda done, total: progress.update(task, completed=done, total=total)


def counted(documents: Iterable[Document]) -> Iterator[Document]:
    """Tell how many documents and words have passed: on a live line, or else now and then."""
    if sys.stderr.isatty():
        with _task("Starting") as (progress, task):
            for document, news in _tallied(documents):
                progress.update(task, description=news)
                yield document
        return
    told = time.monotonic()
    for document, news in _tallied(documents):
        if time.monotonic() - told >= _SECONDS_BETWEEN_LINES:
            print(news, file=sys.stderr)
            told = time.monotonic()
        yield document


def _tallied(documents: Iterable[Document]) -> Iterator[tuple[Document, str]]:
    started, words = time.perf_counter(), 0
    for count, document in enumerate(documents, 1):
        words += len(document.text.split())
        speed = words / (time.perf_counter() - started)
        news = f"{count:,} document{'s' * (count > 1)}, {words:,} words, {speed:,.0f} a second"
        yield document, news


@contextmanager
def _task(description: str) -> Iterator[tuple["Progress", "TaskID"]]:
    """A terminal takes one live display, so bars that overlap in time share it."""
    if not _shown:
        _shown.append(_display())
        _shown[0].start()
    task = (progress := _shown[0]).add_task(description, total=None)
    try:
        yield progress, task
    finally:
        progress.remove_task(task)
        if not progress.tasks:
            _shown.pop().stop()


def _display() -> "Progress":
    from rich import console, progress

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=300,
    )
