"""From a model's name to its folder."""

import logging
import re
from pathlib import Path

from tacitly.errors import TacitlyError, suggest
from tacitly.hub import fetch
from tacitly.models.config import CHECKPOINTS, CONFIG, EXPORTED, WEIGHTS, ModelConfig

logger = logging.getLogger("tacitly")

DEFAULT = "default"
_SHIPPED = Path(__file__).parents[1] / "weights"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def locate(model: str | Path) -> Path:
    """Find a shipped name, a folder or a Hub id, in that order. A ``Path`` is always a folder."""
    if is_shipped(model):
        if Path(model, CONFIG).exists():
            logger.warning("Using the shipped %s. For the folder here, write ./%s.", model, model)
        return _SHIPPED / model
    folder = Path(model).expanduser()
    if (folder / CHECKPOINTS).is_dir():
        unfinished = f"{model}: training is unfinished. Run `tacitly train` again to resume."
        if not (folder / CONFIG).exists():
            raise TacitlyError(unfinished)
        logger.warning("%s These are the weights of its last trial.", unfinished)
    # "runs/typo" has the shape of a Hub id, but where "runs" exists it is meant as a path.
    on_hub = isinstance(model, str) and _HUB_ID.fullmatch(model) and not folder.parent.exists()
    if not folder.is_dir() and not on_hub:
        raise TacitlyError(
            f"{model}: not a model folder, a Hub id or a shipped model. "
            f"{suggest(str(model), _shipped())}"
        )
    files = (CONFIG, WEIGHTS, *EXPORTED)
    config = ModelConfig.read(fetch(str(model), revision=None, files=files, needs=[CONFIG]))
    return fetch(str(model), revision=None, files=files, needs=config.files)


def is_shipped(model: str | Path) -> bool:
    return model in _shipped()


def _shipped() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob(f"*/{CONFIG}"))
