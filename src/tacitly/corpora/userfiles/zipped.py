"""Office files are zip archives, and a small one can unpack to any size."""

import io
from zipfile import BadZipFile, ZipFile

from tacitly import limits
from tacitly.errors import TacitlyError
from tacitly.text.decoding import Source


def is_zip(source: Source) -> bool:
    return source.first_bytes.startswith(b"PK\x03\x04")


def read_zip(source: Source) -> io.BytesIO:
    """The archive, if its XML is within the limit. zipfile holds a part to its declared size."""
    data = io.BytesIO(source.stream.read(limits.UNPACKED + 1))
    size = len(data.getbuffer())
    try:
        if size <= limits.UNPACKED:
            size = sum(part.file_size for part in ZipFile(data).infolist())
    except (BadZipFile, NotImplementedError, ValueError):
        return data  # Its reader will say that it is damaged.
    if size > limits.UNPACKED:
        raise TacitlyError(
            f"{source.name}: this unpacks to more than the limit of {limits.UNPACKED // 10**6} MB. "
            "Split it, or save it as plain text or CSV."
        )
    return data
