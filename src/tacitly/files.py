"""The cache, and writing so that a kill or a full disk leaves the old file or the new, whole."""

import glob
import hashlib
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tacitly.errors import TacitlyError


def cache_folder() -> Path:
    """Where downloads and computed features are kept; ``TACITLY_CACHE`` moves it."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("TACITLY_CACHE") or user_cache_path("tacitly"))


def digest(text: str) -> str:
    """A short name for what ``text`` describes, such as an entry of the cache."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def digest_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp(path: Path) -> str:
    """Changes when a file does, without reading it."""
    status = path.stat()
    return f"{path.resolve()} {status.st_size} {status.st_mtime_ns}"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes ``path`` if the block succeeds, and vanishes if not."""
    path = path.expanduser()
    if path.is_dir():
        raise TacitlyError(f"{path}: this is a folder. Name a file to write.")
    if path.exists() and not path.is_file():
        yield path  # A device or a pipe must be written to, not replaced.
        return
    target = path.resolve()
    scratch = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch()
    except OSError as error:
        raise TacitlyError(
            f"{path}: cannot write here ({error.strerror}). Choose another place."
        ) from error
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def discard_scratch(path: Path) -> None:
    """Remove what a killed writer of ``path`` left. The caller knows that none is alive."""
    for scratch in path.parent.glob(f".{glob.escape(path.name[:100])}.{'[0-9a-f]' * 8}.part"):
        scratch.unlink(missing_ok=True)


def refuse_overwriting(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    """Refuse an existing ``output`` that is one of ``inputs``, or lies in one of them."""
    if output is None or not (output := output.expanduser()).exists():
        return
    sources = [path for each in inputs if each and (path := Path(each).expanduser()).exists()]
    if any(
        place.samefile(each) for place in (output, *output.resolve().parents) for each in sources
    ):
        raise TacitlyError(f"{output}: this is part of the input. Write the result elsewhere.")


def write_text(path: Path, text: str) -> None:
    """Replace ``path`` with ``text`` in UTF-8, line ends untouched."""
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())
