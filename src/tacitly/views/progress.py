"""Progress bars on standard error, drawn only on a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn


class Report(Protocol):
    def __call__(self, done: int, total: int) -> None: ...


@contextmanager
def progress_bar(description: str, *, shown: bool = True) -> Iterator[Report]:
    """Yield a function that moves a bar with the time left. The bar goes when the block ends."""
    if not (shown and (console := Console(stderr=True)).is_terminal):
        yield lambda done, total: None
        return
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=300,
    ) as progress:
        task = progress.add_task(description, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
