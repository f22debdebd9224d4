"""Fetching an open corpus into the cache, whole and verified or not at all."""

import hashlib
import logging
import tarfile
import zlib
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.request import urlopen

from tacitly.corpora.reading import read_quietly
from tacitly.corpora.releases import RELEASES, Release
from tacitly.corpora.treebanks.folders import replacing_folder, walk
from tacitly.errors import TacitlyError, suggest

logger = logging.getLogger("tacitly")

_PUBLISHER = "https://codeload.github.com"
_PATIENCE_SECONDS = 60
_MOST_UNPACKED_BYTES = 500_000_000


def download(
    name: str, *, mirror: str | None = None, progress: Callable[[int], None] = lambda size: None
) -> Release:
    """Make sure that the cache holds a verified copy. ``progress`` hears of the bytes unpacked."""
    if name not in RELEASES:
        raise TacitlyError(
            f"{name!r} is not a corpus that can be downloaded. {suggest(name, RELEASES)} "
            "PDTB itself is licensed by the LDC."
        )
    release = RELEASES[name]
    if release.folder.is_dir() and not _fault(release, release.folder):
        return release
    url = f"{(mirror or _PUBLISHER).rstrip('/')}/{release.repository}/tar.gz/{release.revision}"
    if not url.startswith(("https://", "http://")):
        raise TacitlyError(f"{mirror}: a mirror's address starts with https:// or http://.")
    logger.info(f"Downloading {url}")
    with replacing_folder(release.folder) as scratch:
        try:
            with urlopen(url, timeout=_PATIENCE_SECONDS) as response:
                _unpack(response, release, scratch, progress)
        except (
            OSError,
            EOFError,
            ValueError,
            HTTPException,
            tarfile.TarError,
            zlib.error,
        ) as error:
            raise TacitlyError(
                f"{url}: the download failed ({getattr(error, 'reason', error)}). Try again, or "
                f"fetch github.com/{release.repository} yourself and give {release.kind}=PATH."
            ) from error
        if fault := _fault(release, scratch):
            raise TacitlyError(
                f"{url}: this is not the expected corpus ({fault}), so nothing was kept. To use "
                f"another version, fetch it yourself and give {release.kind}=PATH."
            )
    return release


def content_digest(folder: Path, patterns: Iterable[str]) -> str:
    """SHA-256 of the listing that ``sha256sum`` gives for the matching files, sorted by name."""
    files = {file.relative_to(folder).as_posix(): file for file in walk(folder)}
    listing = "".join(
        f"{hashlib.sha256(files[name].read_bytes()).hexdigest()}  {name}\n"
        for name in sorted(files)
        if _matches(name, patterns)
    )
    return hashlib.sha256(listing.encode()).hexdigest()


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _unpack(
    stream: IO[bytes], release: Release, folder: Path, progress: Callable[[int], None]
) -> None:
    """Copy out the plain files that we need. Links, and paths that leave the folder, never are."""
    unpacked = 0
    with tarfile.open(fileobj=stream, mode="r|gz") as archive:
        for member in archive:
            progress(member.offset_data + member.size)
            parts = PurePosixPath(member.name).parts[1:]
            safe = member.isfile() and not any(part == ".." or {*part} & {*"\\:"} for part in parts)
            if safe and _matches("/".join(parts), (*release.files, *release.unhashed_files)):
                if (unpacked := unpacked + member.size) > _MOST_UNPACKED_BYTES:
                    raise tarfile.TarError("it unpacks to far more than the corpus's size")
                target = folder.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                if content := archive.extractfile(member):
                    target.write_bytes(content.read())


def _fault(release: Release, folder: Path) -> str | None:
    if release.digest and content_digest(folder, release.files) != release.digest:
        return "its files do not match their SHA-256 digest"
    try:
        corpus = read_quietly(f"{release.kind}={folder}")
    except TacitlyError as error:
        return str(error)
    rows = corpus.rows_read + len(corpus.skipped)
    if rows == release.rows:
        return None
    fault = f"it has {rows:,} rows, not {release.rows:,}"
    if not release.digest:
        return fault
    # The files that matched their digest are sound, and should not be withheld for the others.
    unsure = " and ".join(release.unhashed_files)
    logger.warning(f"{release.name}: {fault}. The files {unsure} are missing or have changed.")
    return None
