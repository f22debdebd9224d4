"""Turn a user's file into text: find its encoding, and leave its line ends alone."""

import codecs
import io
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

from tacitly import limits
from tacitly.errors import OnError, TacitlyError, refuse, surviving
from tacitly.text.signatures import binary_fault

# UTF-32 comes first, because its marks and patterns begin like those of UTF-16.
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_MARK = "\ufeff"
_HEAD_BYTES = 8192
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROLS = 0.03  # Random bytes are 10% control characters; text has a stray one at most.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")  # As the "surrogateescape" handler spells one.
_MULTIBYTE = re.compile("[^\x00-\x7f\udc80-\udcff]")
_ADVICE = "Save the file as UTF-8, or name its encoding"


class NotTextError(TacitlyError):
    """The file holds something other than plain text."""


class Decoded(NamedTuple):
    """Text, and what was guessed or lost in decoding it."""

    text: str
    warnings: list[str]


class _Rewound(io.RawIOBase):
    """A stream whose first bytes can be looked at beforehand, even if it is a slow pipe."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream: io.BufferedIOBase | None = stream
        self.first_bytes = b""
        while self._stream and not _shows_format(self.first_bytes):
            self.first_bytes += self._take(_HEAD_BYTES)
        self._pending = io.BytesIO(self.first_bytes)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pending.read(len(buffer)) or self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def _take(self, most: int) -> bytes:
        data = self._stream.read1(most) if self._stream else b""
        if not data:
            self._stream = None  # A terminal would wait for a second Ctrl-D.
        return data


class Source:
    """An open file or pipe. Look at its ``head``, then call ``read`` or ``lines`` once."""

    def __init__(self, stream: io.BufferedIOBase, name: str, encoding: str | None = None) -> None:
        rewound = _Rewound(stream)
        self.name = name
        self.suffix = Path(name).suffix.lower()
        self.stream = io.BufferedReader(rewound)
        self.first_bytes = rewound.first_bytes
        self._encoding = _choose_encoding(self.first_bytes, encoding)

    @cached_property
    def head(self) -> str:
        """Roughly the start of the text, for telling formats apart."""
        head = self.first_bytes.decode(self._encoding or "utf-8", "replace").lstrip(_MARK)
        if fault := binary_fault(self.first_bytes, self.suffix):
            raise NotTextError(f"{self.name}: {fault}")
        if not _is_text(head):
            raise NotTextError(
                f"{self.name}: this seems to be a binary file, not text. Save it as plain text."
            )
        return head

    @classmethod
    def of(cls, data: bytes, name: str, encoding: str | None = None) -> Self:
        return cls(io.BytesIO(data), name, encoding)

    def read(self, most: int | None = None) -> Decoded:
        """The whole text, without its byte-order mark, if it has at ``most`` so many characters."""
        text = io.StringIO(newline="")
        for line in self._raw_lines(min(most or limits.LINE, limits.LINE)):
            if text.write(line) and most and text.tell() > most:
                raise too_long(self.name, most)
        return self._mend(text.getvalue(), 1)

    def lines(self, on_error: OnError = refuse, first: int = 1) -> Iterator[Decoded]:
        """The text a line at a time, with line ends. Any guess is made for each line alone.

        A line that cannot be decoded goes to ``on_error``, and a blank one takes its place.
        """
        for number, line in enumerate(self._raw_lines(limits.LINE, first), first):
            mended = surviving(partial(self._mend, first_line=number), [line], on_error)
            yield next(mended, Decoded("\n", []))

    def _raw_lines(self, longest: int, first: int = 1) -> Iterator[str]:
        if not self.head:  # Which also refuses a binary file.
            return
        encoding = self._encoding or "utf-8"
        errors = "strict" if self._encoding else "surrogateescape"
        reader = io.TextIOWrapper(self.stream, encoding, errors, newline="")
        count = first - 1
        try:
            for count, line in enumerate(iter(partial(reader.readline, longest + 2), ""), first):
                if len(line.rstrip("\r\n")) > longest:
                    raise TacitlyError(
                        f"{self.name}:{count}: this line is longer than the limit of {longest:,} "
                        "characters, so reading stopped here. Split it."
                    )
                yield line.lstrip(_MARK) if count == 1 else line
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                count += error.object[: error.start].decode(encoding, "ignore").count("\n")
            raise TacitlyError(
                f"{self.name}:{count + 1}: this is not valid {encoding} text. {_ADVICE}."
            ) from None

    def _mend(self, text: str, first_line: int) -> Decoded:
        """Read what is not valid UTF-8 as Windows-1252, unless most of it is valid."""
        if text.isascii() or not (first := _STRAY_BYTE.search(text)):
            return Decoded(text, [])
        line = first_line + text.count("\n", 0, first.start())
        place = f"{self.name}:{line}"
        data = text.encode(errors="surrogateescape")
        mended = data.decode(errors="replace")
        faults = mended.count("\ufffd") - text.count("\ufffd")
        if self.first_bytes.startswith(codecs.BOM_UTF8) or len(_MULTIBYTE.findall(text)) >= faults:
            warning = f"{place}: broken UTF-8 became U+FFFD in {faults} place(s), the first here."
            return Decoded(mended, [warning])
        try:
            guess = data.decode("cp1252")
        except UnicodeDecodeError:
            raise TacitlyError(f"{place}: neither UTF-8 nor Windows-1252. {_ADVICE}.") from None
        warning = f"{self.name}: not UTF-8, so read as Windows-1252. {_ADVICE}, if that is wrong."
        return Decoded(guess, [warning])


@contextmanager
def open_source(path: str | Path, *, encoding: str | None = None) -> Iterator[Source]:
    """Open a file, or standard input for the string ``"-"``."""
    if path == "-":
        yield Source(cast(io.BufferedIOBase, sys.stdin.buffer), "stdin", encoding)
        return
    # A name need not be valid Unicode, but it ends up in ids and messages, which must be.
    name = str(path).encode(errors="backslashreplace").decode()
    try:
        stream = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise unreadable(path, error) from None
    with stream:
        yield Source(stream, name, encoding)


def read_text(path: str | Path, *, encoding: str | None = None) -> str:
    """The text of a file. A guess at its encoding is reported to the logger ``tacitly``."""
    with open_source(path, encoding=encoding) as source:
        text, warnings = source.read()
    for warning in warnings:
        logging.getLogger("tacitly").warning(warning)
    return text


def too_long(name: str, most: int) -> TacitlyError:
    return TacitlyError(
        f"{name}: this is longer than the limit of {most:,} characters. Split it up."
    )


def unreadable(path: str | Path, error: OSError) -> TacitlyError:
    """Word the reason why a path cannot be read."""
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return TacitlyError(f"{path}: no such file or folder. Check the path.")
    if isinstance(error, IsADirectoryError):
        return TacitlyError(f"{path}: this is a folder. Name a file in it.")
    return TacitlyError(
        f"{path}: cannot read this ({error.strerror}). Check the path and its permissions."
    )


def _shows_format(first_bytes: bytes) -> bool:
    """One line will do, so that a pipe's first record is read without waiting for more."""
    has_line = b"\n" in first_bytes and len(first_bytes.strip()) > len(b'[{"text"')
    return has_line or len(first_bytes) >= _HEAD_BYTES


def _choose_encoding(first_bytes: bytes, named: str | None) -> str | None:
    """The encoding to hold a file to, or None for UTF-8 with a guess to fall back on."""
    if named is not None:
        named = standard_name(named)
    for encoding in _WIDE_ENCODINGS:
        if first_bytes.startswith(_MARK.encode(encoding)):
            return encoding
    if first_bytes.startswith(codecs.BOM_UTF8):
        return named and "utf-8"
    if named in (None, "utf-16", "utf-32") and b"\0" in first_bytes:
        for encoding in _WIDE_ENCODINGS:
            head = first_bytes.decode(encoding, "replace")
            if _is_text(head) and 2 * len(head.encode("ascii", "ignore")) > len(head):
                return encoding
    return named


def standard_name(encoding: str) -> str:
    try:
        b" ".decode(encoding, "replace")  # Unlike a look-up, this refuses codecs such as base64.
    except (LookupError, ValueError):
        raise TacitlyError(
            f"unknown encoding {encoding!r}. Use a name such as utf-8, windows-1252 or mac-roman."
        ) from None
    return codecs.lookup(encoding).name


def _is_text(head: str) -> bool:
    return len(_CONTROL.findall(head)) <= _MOST_CONTROLS * len(head)
