"""The records of a user's file, and how to get them from JSON Lines or JSON."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePath
from textwrap import shorten
from typing import Any, NoReturn

from tacitly import limits
from tacitly.document import Document
from tacitly.errors import OnError, TacitlyError, refuse
from tacitly.text.decoding import Decoded, Source

_JSON_START = re.compile(r"""\s*(\[\s*)?\{\s*(["'][^\n]*["']\s*:|\}|"[^\n]*\Z)""")
# Between records may stand an array's punctuation, the marks of joined files, or a Markdown fence.
_BETWEEN = re.compile(r"(?:[\s,\[\]\ufeff\x1a\x1e]|```\w*)*+")
_SURROGATE_ESCAPE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
_LINES_SNIFFED = 20
_DOCUMENT_FIELDS = {"schema", *Document.model_fields} - {"split", "genre"}


@dataclass(frozen=True)
class Record:
    """A JSON object or a table's row. ``place`` is ``file:line``."""

    place: str
    fields: dict[str, Any]
    warnings: Sequence[str] = ()

    @property
    def short_place(self) -> str:
        """An id that is the same wherever the file lies, so predictions find their gold again."""
        return PurePath(self.place).name

    def document(self, default_id: str | None = None) -> Document:
        """Check the record against the document format."""
        with blaming(self.place):
            if "text" not in self.fields:
                raise TacitlyError(
                    f"no 'text' field among {list(self.fields)!r:.120}. Put the text in one; "
                    "`tacitly classify` also takes 'arg1' and 'arg2'."
                )
            # Data frames write null for every field that some other record has.
            fields = {
                name: value
                for name, value in self.fields.items()
                if value is not None or name == "text" or name not in _DOCUMENT_FIELDS
            }
            document = Document.from_dict(fields)
        if document.id == "":
            document.id = default_id or self.short_place
        return document


def passing_through(cells: dict[str, Any]) -> dict[str, Any]:
    """Other columns as document fields. One named like a field of ours gets a prefix."""
    fields = {}
    for name, cell in cells.items():
        key = name
        while key in _DOCUMENT_FIELDS or (key != name and key in cells):
            key = f"input_{key}"
        fields[key] = cell
    return fields


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Put ``place`` in front of the message of any fault in the block."""
    try:
        yield
    except TacitlyError as error:
        raise TacitlyError(f"{place}: {error}") from None


def holds_json(source: Source) -> bool:
    """Whether a file starts like JSON records. Prose may well start with a bracket."""
    return bool(_JSON_START.match(source.head))


def read_records(source: Source, on_error: OnError = refuse) -> Iterator[Record]:
    """Stream JSON Lines. An array, or objects spread over lines, are read whole."""
    lines, opening = source.lines(on_error), list[Decoded]()
    written: list[str] = []
    for line in lines:
        opening.append(line)
        written += filter(None, [line.text.rstrip()])
        if written and (len(written) == _LINES_SNIFFED or _is_whole(written[-1])):
            break
    # JSON Lines that opens with bad lines soon has a whole record, and not an indented one.
    encloses = written and written[0].lstrip()[0] in "[`"
    if written and not _is_whole(written[0].lstrip()) and (encloses or not _is_whole(written[-1])):
        parts = [*opening, *lines]
        warnings = dict.fromkeys(warning for part in parts for warning in part.warnings)
        opening = [Decoded("".join(part.text for part in parts), list(warnings))]
    yield from read_lines(chain(opening, lines), source.name, 1, on_error)


def read_lines(
    lines: Iterable[Decoded], name: str, first: int, on_error: OnError
) -> Iterator[Record]:
    """The records of some lines, the first of which has the number ``first``."""
    for number, line in enumerate(lines, first):
        try:
            yield from _scan(line, name, number)
        except TacitlyError as error:
            on_error(error)


def load_object(text: str) -> dict[str, Any]:
    """Parse one JSON object, as strictly as a record."""
    try:
        value, end = _decode(text := text.strip(), 0)
        if end < len(text):
            raise json.JSONDecodeError("more follows the record", text, end)
        return value
    except json.JSONDecodeError as error:
        raise TacitlyError(
            f"not valid JSON ({error.msg} at character {error.pos + 1}). Write one object."
        ) from None


def _is_whole(line: str) -> bool:
    """Whether a line starts with all of an object or array, and not with one of a series."""
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(line)
    except RecursionError:
        return True
    except ValueError:
        return False
    return isinstance(value, dict | list) and not line.endswith(",")


def _scan(decoded: Decoded, name: str, first_line: int) -> Iterator[Record]:
    text = decoded.text
    if text.lstrip().startswith("[") and not text.rstrip().rstrip("\x1a").rstrip().endswith("]"):
        raise TacitlyError(
            f"{name}:{first_line}: the array that starts here never ends. Was the file cut short?"
        )
    line, sharing, counted, end = first_line, 0, 0, 0
    while (start := _skip_between(text, end)) < len(text):
        breaks = text.count("\n", counted, start)
        line, sharing, counted = line + breaks, 1 if breaks else sharing + 1, start
        place = f"{name}:{line}" if sharing == 1 else f"{name}:{line}#{sharing}"
        with blaming(place):
            try:
                fields, end = _decode(text, start)
            except json.JSONDecodeError as error:
                raise TacitlyError(_explain_syntax(error, first_line)) from None
        yield Record(place, fields, decoded.warnings)


def _skip_between(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _explain_syntax(error: json.JSONDecodeError, first_line: int) -> str:
    if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        cause = "the record ends too soon"
    else:
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        cause = f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at {where}"
    return f'not valid JSON: {cause}. Write one object a line, such as {{"text": "..."}}.'


def _decode(text: str, start: int) -> tuple[dict[str, Any], int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
        if _is_too_deep(value):
            raise RecursionError
        if _SURROGATE_ESCAPE.search(text, start, end):
            json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise TacitlyError(
            f"{half} is half of a character (a lone surrogate). Remove it or add its other half."
        ) from None
    except RecursionError:
        raise TacitlyError(
            f"the record is nested too deeply: the limit is {limits.NESTING} levels. Flatten it."
        ) from None
    if not isinstance(value, dict):
        raise TacitlyError(
            f"{shorten(json.dumps(value)[:99], 40)} is not a record. Write an object, such as "
            '{"text": "..."}.'
        )
    return value, end


def _is_too_deep(value: object) -> bool:
    level: list[Any] = [value]
    for _ in range(limits.NESTING + 1):
        if not (holders := [each for each in level if isinstance(each, dict | list)]):
            return False
        level = [
            item for each in holders for item in (each.values() if isinstance(each, dict) else each)
        ]
    return True


def _unique_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise TacitlyError(f"the field {name!r} is given twice. Remove one.")
        fields[name] = value
    return fields


def _refuse_number(spelling: str) -> NoReturn:
    raise TacitlyError(f"{spelling:.40} is not a number that JSON can hold. Write null instead.")


def _finite_float(spelling: str) -> float:
    return number if math.isfinite(number := float(spelling)) else _refuse_number(spelling)


def _bounded_integer(spelling: str) -> int:
    try:
        return int(spelling)
    except ValueError:
        _refuse_number(spelling)


_DECODER = json.JSONDecoder(
    object_pairs_hook=_unique_fields,
    parse_constant=_refuse_number,
    parse_float=_finite_float,
    parse_int=_bounded_integer,
    strict=False,  # A raw tab in a string can only mean a tab.
)
