"""The output folder of a run: who may write there, and what is left when the run ends."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tacitly.errors import TacitlyError
from tacitly.files import write_text
from tacitly.models.config import CHECKPOINTS, CONFIG, ModelConfig
from tacitly.training.recipe import Recipe, check_recipe
from tacitly.training.toml import flatten

CURVE = "curve.jsonl"
_FORMAT = 1
_LOCK = "lock"
_RECORD = "run.json"


def is_finished(folder: Path, recipe: Recipe, data: str) -> bool:
    """Whether ``folder`` holds this very run's finished model. Any other content is refused."""
    if folder.exists() and not folder.is_dir():
        raise TacitlyError(f"{folder}: this is a file. Name a folder for the model.")
    # A kill may have come before the run's record was written.
    others = {path.name for path in folder.rglob("*") if path.suffix != ".part"} - {
        CHECKPOINTS,
        _LOCK,
    }
    if (folder / CHECKPOINTS / _RECORD).exists() or not others:
        return False
    if (folder / CONFIG).exists():
        config = ModelConfig.read(folder)
        if config.data == data and not _differences(config.recipe, recipe):
            return True
    raise TacitlyError(
        f"{folder}: this folder holds other files or another finished model. Name a new or empty "
        "folder, so that nothing is overwritten."
    )


@contextmanager
def claim(folder: Path, recipe: Recipe, data: str) -> Iterator[Path]:
    """Start a run or resume the same one, and yield the folder for its checkpoints."""
    checkpoints = folder / CHECKPOINTS
    checkpoints.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(checkpoints / _LOCK).acquire(blocking=False)
    except Timeout:
        raise TacitlyError(
            f"{folder}: another run is training here. Wait for it, or name another folder."
        ) from None
    with lock:
        record = checkpoints / _RECORD
        if any(checkpoints.glob("*.safetensors")):
            _check_same_run(record, recipe, data)
        run = {"format": _FORMAT, "recipe": recipe.model_dump(mode="json"), "data": data}
        write_text(record, json.dumps(run, indent=2))
        yield checkpoints


def discard_checkpoints(folder: Path) -> None:
    # Renaming first means that a kill cannot leave half of them behind to be resumed.
    shutil.rmtree((folder / CHECKPOINTS).rename(folder / f".{CHECKPOINTS}.old"))


def _check_same_run(record: Path, recipe: Recipe, data: str) -> None:
    try:
        run = json.loads(record.read_bytes())
        if run["format"] > _FORMAT:
            raise ValueError("it is from a newer Tacitly")
        differences = _differences(run["recipe"], recipe)
        differences += ["other data"] if run["data"] != data else []
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise TacitlyError(f"{record}: cannot resume ({error}). Name a new folder.") from None
    if differences:
        raise TacitlyError(
            f"{record.parents[1]}: the unfinished run here had {'; '.join(differences[:3])}. "
            "Repeat its command to resume it, or name a new folder."
        )


def _differences(stored: dict[str, Any], recipe: Recipe) -> list[str]:
    """Where a stored recipe differs. A file may have moved, if it kept its name."""
    old, new = (
        flatten(each.model_dump(mode="json", exclude={"description"}))
        for each in (check_recipe(stored, "the stored recipe"), recipe)
    )

    def moved(key: str) -> bool:
        before, now = Path(str(old.get(key))).expanduser(), Path(str(new.get(key)))
        return key.endswith("path") and before.name == now.name and not before.exists()

    return [
        f"{key} = {json.dumps(old[key])}" if key in old else f"no {key}"
        for key in old | new
        if old.get(key) != new.get(key) and not moved(key)
    ]
