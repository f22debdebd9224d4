"""Cutting a stream into batches of bounded cost."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], *, size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Group neighbouring items up to a total ``size`` of ``limit``. A larger item goes alone."""
    batch: list[T] = []
    total = 0
    for item in items:
        cost = size(item)
        if batch and total + cost > limit:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += cost
    if batch:
        yield batch
