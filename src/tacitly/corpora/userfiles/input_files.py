"""Find the files that a user's inputs stand for."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from tacitly.errors import TacitlyError
from tacitly.text.decoding import unreadable

_FOLDER_SUFFIXES = (
    *(".txt", ".text", ".md", ".markdown", ".eml", ".html", ".htm", ".docx"),
    *(".jsonl", ".ndjson", ".parquet"),
)
_NAMES_SHOWN = 5


def find_files(name: str) -> list[tuple[str, bool]]:
    """The files that an input stands for, and whether each was found in a folder."""
    check_exists(name)
    if name == "-" or not Path(name).is_dir():
        return [(name, False)]
    files: list[Path] = []
    left_out: list[Path] = []
    for path in sorted(walk(name)):
        # Corpora such as the Penn Treebank keep their text in files without an extension.
        wanted = path.suffix.lower() in ("", *_FOLDER_SUFFIXES) and path.is_file()
        (files if wanted else left_out).append(path)
    if left_out:
        names = ", ".join(str(path.relative_to(name)) for path in left_out[:_NAMES_SHOWN])
        more = f" and {len(left_out) - _NAMES_SHOWN} more" if left_out[_NAMES_SHOWN:] else ""
        logging.getLogger("tacitly").warning(
            f"{name}: left out {names}{more}. Name such a file to have it read, or to learn "
            "how to convert it."
        )
    if not files:
        raise TacitlyError(
            f"{name}: this folder holds no {', '.join(_FOLDER_SUFFIXES)} files. Name the files."
        )
    return [(str(path), True) for path in files]


def walk(folder: str) -> Iterator[Path]:
    """All that is not hidden below a folder. A link to a folder is listed but not followed."""
    for parent, folders, files in os.walk(folder, onerror=_refuse_folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in files if not name.startswith((".", "~$")))
        yield from (path for name in folders if (path := Path(parent, name)).is_symlink())


def _refuse_folder(error: OSError) -> NoReturn:
    raise unreadable(error.filename, error)


def check_exists(name: str) -> None:
    """Refuse an input that is neither a path that exists nor ``-``."""
    if not name:
        raise TacitlyError("the input's name is empty. Name a file, or - for standard input.")
    try:
        if name != "-":
            Path(name).stat()
    except OSError as error:
        raise unreadable(name, error) from None
