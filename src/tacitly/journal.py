"""A record of the documents that a run has finished, from which the same run can resume."""

import json
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.files import digest
from tacitly.passages.preparing import Prepared

logger = logging.getLogger("tacitly")

FORMAT = 1
_OPENING = b'{"tacitly_journal": '


def resuming(
    path: Path,
    run: object,
    texts: Iterable[Prepared],
    parse: Callable[[Iterable[Prepared]], Iterator[Document]],
) -> Iterator[Document]:
    """Yield what the journal holds for as long as the texts are the same, then parse and add.

    ``run`` stands for the model and the options. Each line is a text's digest and its document.
    """
    remaining = iter(texts)
    with _opened(path, run) as file:
        count, start = 0, file.tell()
        for text in remaining:
            key, _, line = file.readline().partition(b" ")
            if key != _key(text) or (document := _whole(line)) is None:
                remaining = chain([text], remaining)
                break
            yield document
            count, start = count + 1, file.tell()
        else:
            return
        if count:
            logger.info("Resuming after %s documents that were parsed before.", f"{count:,}")
        file.truncate(start)
        keys: deque[bytes] = deque()

        def noted() -> Iterator[Prepared]:
            for text in remaining:
                keys.append(_key(text))
                yield text

        for document in parse(noted()):
            file.write(b"%b %b\n" % (keys.popleft(), document.to_json().encode()))
            file.flush()
            yield document


@contextmanager
def _opened(path: Path, run: object) -> Iterator[BinaryIO]:
    """At the first document's line."""
    header = f"{json.dumps({'tacitly_journal': FORMAT, 'run': run})}\n".encode()
    with path.open("a+b") as file:
        file.seek(0)
        if (found := file.readline(1_000_000)) != header:
            if not _OPENING.startswith(found[: len(_OPENING)]):
                raise TacitlyError(f"{path}: this is not a journal of Tacitly's. Name a new file.")
            if found:
                logger.info("Starting afresh: the earlier run had another model or other options.")
            file.truncate(0)
            file.write(header)
            file.flush()
        yield file


def _key(text: Prepared) -> bytes:
    return digest(text.document.to_json()).encode()


def _whole(line: bytes) -> Document | None:
    """A kill may have cut the last line short."""
    try:
        return Document.from_dict(json.loads(line)) if line.endswith(b"\n") else None
    except ValueError:
        return None
