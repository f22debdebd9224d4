"""Model files from a folder or the Hugging Face Hub. Once fetched, they need no network."""

import logging
from collections.abc import Sequence
from pathlib import Path

from tacitly.errors import TacitlyError

logger = logging.getLogger("tacitly")


def fetch(name: str, *, revision: str | None, files: Sequence[str], needs: Sequence[str]) -> Path:
    """Return a folder with the ``files`` that ``name`` has, of which ``needs`` must be there."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _cached(name, revision, files, needs) or _download(name, revision, files)
    if missing := [file for file in needs if not (folder / file).is_file()]:
        raise TacitlyError(f"{name}: {missing[0]} is missing. Name a complete model.")
    return folder


def _cached(
    name: str, revision: str | None, files: Sequence[str], needs: Sequence[str]
) -> Path | None:
    from huggingface_hub import snapshot_download

    try:
        folder = snapshot_download(
            name, revision=revision, allow_patterns=list(files), local_files_only=True
        )
    except (OSError, ValueError):
        return None
    return Path(folder) if all(Path(folder, file).is_file() for file in needs) else None


def _download(name: str, revision: str | None, files: Sequence[str]) -> Path:
    from huggingface_hub import is_offline_mode, snapshot_download

    if not is_offline_mode():
        logger.info("Downloading %s from the Hugging Face Hub. This is needed only once.", name)
    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=list(files)))
    except Exception as error:  # The client passes on its HTTP library's errors as well as its own.
        cause = str(error).strip().partition("\n")[0].partition(". ")[0] or type(error).__name__
        raise TacitlyError(
            f"{name}: downloading it from the Hugging Face Hub failed ({cause}). Check the "
            "connection (HTTPS_PROXY, HF_ENDPOINT, HF_HUB_OFFLINE), the free disk space and, if "
            "you typed it, the name; then run again. On a machine without internet, copy "
            "~/.cache/huggingface from one that has run the same command."
        ) from error
