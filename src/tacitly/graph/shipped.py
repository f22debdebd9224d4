"""The data files that come with the package."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Any

from tacitly.errors import TacitlyError
from tacitly.files import replacing

FOLDER = Path(__file__).with_name("data")


def read_shipped(path: Path, *, version: int) -> dict[str, Any]:
    """Read a gzipped JSON file, which must be in format ``version``."""
    try:
        data: dict[str, Any] = json.loads(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise TacitlyError(f"{path}: missing or damaged. Reinstall Tacitly.") from error
    if data.get("version") != version:
        raise TacitlyError(
            f"{path}: has format {data.get('version')}, not {version}. Reinstall Tacitly."
        )
    return data


def write_shipped(path: Path, data: dict[str, Any], *, version: int) -> None:
    """Write gzipped JSON with no time stamp, so that the same data gives the same bytes."""
    text = json.dumps({"version": version, **data}, separators=(",", ":"))
    with (
        replacing(path) as scratch,
        scratch.open("wb") as stream,
        gzip.GzipFile(filename="", fileobj=stream, mode="wb", mtime=0) as compressed,
    ):
        compressed.write(text.encode())
