"""The device and the precision, and the other processes that `accelerate launch` may start."""

from collections.abc import Sequence
from typing import TypeVar

import torch
from accelerate import Accelerator, PartialState
from accelerate.state import AcceleratorState
from accelerate.utils import broadcast, broadcast_object_list, reduce
from torch import Tensor, nn

T = TypeVar("T")


def make_accelerator(precision: str) -> Accelerator:
    """``auto`` is bfloat16 where the hardware has units for it, and float32 elsewhere."""
    bfloat16 = precision == "bfloat16" or (precision == "auto" and _has_bfloat16_units())
    # Accelerate would hold every later run of this process to the first one's precision.
    AcceleratorState._reset_state()
    return Accelerator(mixed_precision="bf16" if bfloat16 else "no", cpu=_on_cpus())


def _on_cpus() -> bool:
    """Accelerate joins processes without GPUs only if it is told that there are none."""
    return not torch.accelerator.is_available()


def _has_bfloat16_units() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


class Team:
    """The processes of one run. They share each batch, and only the leader writes.

    PyTorch's own wrapper would see only ``forward``, while a course calls a network's heads.
    """

    def __init__(self) -> None:
        self._state = PartialState(cpu=_on_cpus())
        self.size: int = self._state.num_processes
        self.rank: int = self._state.process_index
        self.leads = self.rank == 0
        self.leader_first = self._state.main_process_first
        self.wait = self._state.wait_for_everyone

    def share(self, batch: Sequence[T]) -> Sequence[T]:
        return batch[self.rank :: self.size]

    def agree(self, value: T) -> T:
        """The leader's value."""
        agreed: T = broadcast_object_list([value])[0]
        return agreed

    def align(self, network: nn.Module) -> None:
        """Give everyone the leader's weights."""
        if self.size > 1:
            network.load_state_dict(broadcast(network.state_dict()))

    def add_up(self, loss: Tensor, weights: Sequence[Tensor]) -> Tensor:
        """Sum everyone's gradients in place, and return the sum of their losses."""
        if self.size == 1:
            return loss
        own = [torch.zeros_like(each) if each.grad is None else each.grad for each in weights]
        used = loss.new_tensor([each.grad is not None for each in weights])
        total = reduce(torch.cat([loss.view(1), used, *(each.flatten() for each in own)]), "sum")
        loss, used, *gradients = total.split([1, len(weights), *(each.numel() for each in own)])
        for weight, gradient, count in zip(weights, gradients, used.tolist(), strict=True):
            weight.grad = gradient.view_as(weight) if count else None
        return loss
