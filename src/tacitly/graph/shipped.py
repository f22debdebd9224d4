"""The data files that come with the package."""

import gzip
import json
from pathlib import Path
from typing import Any

from tacitly.errors import TacitlyError

FOLDER = Path(__file__).with_name("data")


def read_shipped(path: Path, *, version: int) -> dict[str, Any]:
    """Read a JSON file, gzipped or not, which must be in format ``version``."""
    try:
        content = path.read_bytes()
        data: dict[str, Any] = json.loads(
            gzip.decompress(content) if path.suffix == ".gz" else content
        )
    except (OSError, EOFError, ValueError) as error:
        raise TacitlyError(f"{path}: missing or damaged. Reinstall Tacitly.") from error
    if data.get("version") != version:
        raise TacitlyError(
            f"{path}: has format {data.get('version')}, not {version}. Reinstall Tacitly."
        )
    return data
