"""Exporting a model once, however many processes start with it at the same moment."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tacitly.export import VERSION
from tacitly.files import cache_folder, digest, digest_of_file
from tacitly.models.config import EXPORTED, WEIGHTS, ModelConfig
from tacitly.models.joint_settings import JointSettings

logger = logging.getLogger("tacitly")


@contextmanager
def exported(config: ModelConfig, folder: Path, *, afresh: bool = False) -> Iterator[Path]:
    """Yield a folder with the model's exported files. ``afresh`` replaces cached ones."""
    place = cache_folder() / "exports" / _key(config, folder / WEIGHTS)
    try:
        if afresh or not _is_whole(place):
            from filelock import FileLock

            place.mkdir(parents=True, exist_ok=True)
            with FileLock(place / "lock"):
                if afresh or not _is_whole(place):
                    logger.info("Preparing the model for this machine. This is needed only once.")
                    _export(config, folder, place)
    except OSError as error:
        logger.warning(
            "%s: cannot keep the prepared model here (%s), so each start will be slower. Set "
            "TACITLY_CACHE to a folder with room.",
            place.parent,
            error.strerror,
        )
        with TemporaryDirectory() as temporary:
            _export(config, folder, Path(temporary))
            yield Path(temporary)
    else:
        yield place


def _export(config: ModelConfig, folder: Path, place: Path) -> None:
    from tacitly.export.writing import export

    export(config, folder / WEIGHTS, place)


def _is_whole(place: Path) -> bool:
    """Each file appears whole or not at all."""
    return all((place / name).is_file() for name in EXPORTED)


def _key(config: ModelConfig, weights: Path) -> str:
    content = digest_of_file(weights)
    encoder = JointSettings.model_validate(config.settings).encoder.identity()
    return digest(
        json.dumps([VERSION, content, encoder, config.settings, [*config.labels.tasks()]])
    )
