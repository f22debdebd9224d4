"""Run a network with PyTorch."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import torch
from torch import nn

from tacitly.batching import batches
from tacitly.errors import TacitlyError
from tacitly.passages.decoding import Logits
from tacitly.passages.passage import Passage, count_tokens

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
            logits = {task: each.float().cpu().numpy() for task, each in network(batch).items()}
        for row in range(len(batch)):
            yield {task: each[row] for task, each in logits.items()}


@contextmanager
def _without_onednn() -> Iterator[None]:
    """It keeps a kernel for each shape of batch, and those stop freed memory from being reused."""
    before, torch.backends.mkldnn.enabled = torch.backends.mkldnn.enabled, False
    try:
        yield
    finally:
        torch.backends.mkldnn.enabled = before
