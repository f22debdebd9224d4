"""Opening a model's folder with what runs it fastest here."""

import logging
import platform
import shutil
import sys
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from tacitly.errors import TacitlyError, explain, suggest
from tacitly.export import ExportError
from tacitly.graph.coreference import Linker
from tacitly.models.config import CONFIG, ModelConfig
from tacitly.runtimes.interface import Precision, Runtime
from tacitly.threads import default_threads

logger = logging.getLogger("tacitly")


def open_runtime(
    folder: Path,
    *,
    device: str | None = None,
    precision: Precision = "auto",
    threads: int | None = None,
    linker: Linker | None = None,
) -> Runtime:
    """On a CPU, a joint model runs in int8 without PyTorch. All else runs on PyTorch."""
    if precision not in (choices := get_args(Precision)):
        raise TacitlyError(f"unknown precision {precision!r}. {suggest(str(precision), choices)}")
    if threads is not None and threads < 1:
        raise TacitlyError(f"threads is {threads}. Give 1 or more, or leave it out.")
    config = ModelConfig.read(folder)
    possible = config.architecture == "joint" and not config.one_versus_rest and not linker
    wanted = precision in ("auto", "int8") and device in (None, "cpu")
    if config.exported and linker:
        raise _no_coreference(folder)
    if config.exported and not (possible and wanted):
        raise TacitlyError(
            f"{folder}: this model is stored in int8, for CPUs. Leave the device and the precision "
            "out."
        )
    obstacle = None
    if possible and wanted and (config.exported or device or precision == "int8" or not _has_gpu()):
        try:
            return _open_onnx(config, folder, threads or default_threads())
        except ValidationError as error:
            fault = explain(error, prefix="settings")
            raise TacitlyError(f"{folder / CONFIG}: {fault} Copy the model again.") from None
        except ExportError as error:
            obstacle = error
    runtime = _open_pytorch(folder, device, precision, threads, linker)
    if obstacle:
        logger.info("%s runs in float32, which is slower than int8 (%s).", folder, obstacle)
    return runtime


def _open_onnx(config: ModelConfig, folder: Path, threads: int) -> Runtime:
    from tacitly.export.cache import exported
    from tacitly.runtimes.onnx import OnnxRuntime

    if config.exported:
        return OnnxRuntime(config, folder, threads=threads)
    for afresh in (False, True):  # The cache may have been damaged.
        with exported(config, folder, afresh=afresh) as place:
            try:
                return OnnxRuntime(config, place, threads=threads)
            except TacitlyError as error:
                cause = error.__cause__
    raise ExportError(str(cause).partition("\n")[0][:200])


def _open_pytorch(
    folder: Path,
    device: str | None,
    precision: Precision,
    threads: int | None,
    linker: Linker | None,
) -> Runtime:
    import torch

    from tacitly.models.model import Model
    from tacitly.runtimes.pytorch import PyTorchRuntime, choose_device

    chosen, model = choose_device(device), Model.load(folder)
    if precision == "int8":
        raise TacitlyError(
            f"{folder}: int8 is for joint models on a BERT or RoBERTa, on a CPU. Leave the "
            "precision out."
        )
    for network in model.members if linker else ():
        if network.linker is None:
            raise _no_coreference(folder)
        network.linker = linker
    if threads:
        torch.set_num_threads(threads)
    return PyTorchRuntime(model, chosen, precision)


def _no_coreference(folder: Path) -> TacitlyError:
    return TacitlyError(f"{folder}: this model uses no coreference. Leave the linker out.")


def _has_gpu() -> bool:
    """Importing PyTorch takes seconds, so it is asked only on a machine that may have one."""
    apple = sys.platform == "darwin" and platform.machine() == "arm64"
    if not (apple or shutil.which("nvidia-smi") or Path("/dev/kfd").exists()):
        return False
    from tacitly.runtimes.pytorch import choose_device

    return choose_device(None).type != "cpu"
