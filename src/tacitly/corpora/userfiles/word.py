"""The text of a Word document (.docx)."""

import re
from xml.parsers import expat
from zipfile import ZipFile

from tacitly import limits
from tacitly.corpora.userfiles.zipped import is_zip, read_zip
from tacitly.errors import TacitlyError
from tacitly.text.decoding import Decoded, Source, too_long

_BODY = re.compile(r"word/document\d?\.xml")
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A second copy for older programs, and what tracked changes have taken away.
_HIDDEN = {"Fallback", "del", "moveFrom", "pPr"}
_NOTES = {"footnoteReference", "endnoteReference", "commentReference"}
_DEEPEST = 1000


def is_word(source: Source) -> bool:
    named = source.suffix in (".docx", ".docm", ".dotx")
    return is_zip(source) and (named or b"word/" in source.first_bytes)


def read_word(source: Source) -> Decoded:
    """Its paragraphs, those of tables and text boxes too, with a blank line between them."""
    data, body = read_zip(source), _Body(source.name)
    try:
        archive = ZipFile(data)
        with archive.open(min(filter(_BODY.fullmatch, archive.namelist()), default="body")) as part:
            body.parser.ParseFile(part)
    except TacitlyError:
        raise
    except Exception as error:  # A damaged file fails anywhere in zipfile, zlib or expat.
        raise TacitlyError(
            f"{source.name}: cannot read this Word document ({error}). Save it again, as .docx or "
            "plain text."
        ) from error
    notes = [f"{source.name}: its footnotes, endnotes and comments were not read."]
    return Decoded("\n\n".join(body.paragraphs), notes * body.has_notes)


class _Body:
    def __init__(self, name: str) -> None:
        self.paragraphs: list[str] = []
        self.has_notes = self._vanished = False
        self._name, self._hidden, self._length = name, 0, 0
        self._tags: list[str] = []
        self._open: list[list[str]] = []  # A text box puts paragraphs inside a paragraph.
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text
        self.parser.StartDoctypeDeclHandler = self._doctype

    def _doctype(self, *_: object) -> None:
        raise ValueError("it declares entities, as Word never does")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._tags.append(tag := name.rpartition(" ")[2])
        if len(self._tags) > _DEEPEST:
            raise ValueError("its elements are nested too deeply")
        self._hidden += tag in _HIDDEN
        self.has_notes |= tag in _NOTES
        if tag == "vanish" and not self._hidden:
            self._vanished = {"0", "false", "off"}.isdisjoint(attributes.values())
        elif tag == "p":
            self._open.append([])
        elif tag in _MARKS:
            self._add(_MARKS[tag])

    def _end(self, _: str) -> None:
        self._hidden -= (tag := self._tags.pop()) in _HIDDEN
        self._vanished &= tag != "r"
        if tag == "p" and (text := "".join(self._open.pop()).strip()):
            self.paragraphs.append(text)

    def _text(self, text: str) -> None:
        if self._tags[-1] == "t":
            self._add(text)

    def _add(self, text: str) -> None:
        if self._open and not (self._hidden or self._vanished):
            self._open[-1].append(text)
            self._length += len(text)
            if self._length > limits.DOCUMENT:
                raise too_long(self._name, limits.DOCUMENT)
