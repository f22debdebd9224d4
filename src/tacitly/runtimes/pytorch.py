"""Run a network with PyTorch."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from tacitly.batching import batches
from tacitly.document import RelationType
from tacitly.errors import TacitlyError
from tacitly.models.joint import Joint, Reading
from tacitly.passages.decoding import Logits
from tacitly.passages.finding import Found, candidates, with_arguments
from tacitly.passages.passage import Passage, count_tokens
from tacitly.passages.windows import Window

_TOKENS_PER_BATCH = 6000


def choose_device(name: str | None) -> torch.device:
    """The device of that name, or by default a CUDA GPU if there is one."""
    try:
        return torch.empty(
            0, device=name or ("cuda" if torch.cuda.is_available() else "cpu")
        ).device
    except (RuntimeError, AssertionError) as error:
        cause = str(error).partition("\n")[0][:100]
        raise TacitlyError(f"cannot use the device {name!r} ({cause}). Try 'cpu'.") from None


def score(network: nn.Module, passages: Iterable[Passage]) -> Iterator[dict[str, Logits]]:
    """Yield each passage's logits for each task, lazily and in order."""
    network.eval()
    for batch in batches(
        passages, size=lambda each: count_tokens(each.nodes), limit=_TOKENS_PER_BATCH
    ):
        with torch.no_grad(), _without_onednn():
            logits = network(batch)
        yield from _rows(logits)


def find(
    network: Joint, windows: Iterable[Window], types: Collection[RelationType]
) -> Iterator[list[tuple[Found, dict[str, Logits]]]]:
    """Yield each window's relations with their logits for each task, lazily and in order."""
    network.eval()
    for batch in batches(windows, size=lambda each: len(each.ids), limit=_TOKENS_PER_BATCH):
        with torch.no_grad(), _without_onednn():
            answers = [_answer(network, reading, types) for reading in network.read(batch)]
        yield from answers


def _answer(
    network: Joint, reading: Reading, types: Collection[RelationType]
) -> list[tuple[Found, dict[str, Logits]]]:
    signals, links = map(_array, network.tag(reading))
    if not (likely := candidates(reading.window, signals, links, types)):
        return []
    edges = _array(network.point(reading, [each.anchor for each in likely]))
    placed = (with_arguments(reading.window, *each) for each in zip(likely, edges, strict=True))
    if not (found := [each for each in placed if each]):
        return []
    logits = network.senses([(reading, each.question) for each in found])
    return list(zip(found, _rows(logits), strict=True))


def _rows(logits: Mapping[str, Tensor]) -> Iterator[dict[str, Logits]]:
    for row in zip(*map(_array, logits.values()), strict=True):
        yield dict(zip(logits, row, strict=True))


def _array(tensor: Tensor) -> Logits:
    return tensor.float().cpu().numpy()


@contextmanager
def _without_onednn() -> Iterator[None]:
    """It keeps a kernel for each shape of batch, and those stop freed memory from being reused."""
    onednn: Any = torch.backends.mkldnn
    before = onednn.enabled
    onednn.enabled = before and torch.is_autocast_enabled("cpu")  # bfloat16 crawls without it.
    try:
        yield
    finally:
        onednn.enabled = before
