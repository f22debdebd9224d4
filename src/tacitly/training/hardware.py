"""Choosing the device and the precision."""

import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState

from tacitly.errors import TacitlyError


def make_accelerator(precision: str) -> Accelerator:
    """``auto`` is bfloat16 where the hardware has units for it, and float32 elsewhere."""
    bfloat16 = precision == "bfloat16" or (precision == "auto" and _has_bfloat16_units())
    # Accelerate would hold every later run of this process to the first one's precision.
    AcceleratorState._reset_state()
    accelerator = Accelerator(mixed_precision="bf16" if bfloat16 else "no")
    if accelerator.num_processes > 1:
        raise TacitlyError("training uses one device. Run it without `accelerate launch`.")
    return accelerator


def _has_bfloat16_units() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())
