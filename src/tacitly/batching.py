"""Cutting a stream into batches of bounded cost."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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


def alike(lengths: Sequence[int], *, ratio: float) -> list[list[int]]:
    """Group indices, longest first, so that no length is below ``ratio`` of its group's longest."""
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if not groups or lengths[index] < ratio * lengths[groups[-1][0]]:
            groups.append([])
        groups[-1].append(index)
    return groups
