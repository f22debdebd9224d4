"""What ``parse`` reads: files, folders and standard input, as documents."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tacitly import limits
from tacitly.corpora.userfiles import parquet
from tacitly.corpora.userfiles.delimited import stream_delimited
from tacitly.corpora.userfiles.input_files import find_files
from tacitly.corpora.userfiles.mail import read_mail
from tacitly.corpora.userfiles.records import Record, passing_through, read_records
from tacitly.corpora.userfiles.sheets import NoHeaderError, fold
from tacitly.corpora.userfiles.sniffing import is_json, is_table, looks_like_rows
from tacitly.corpora.userfiles.webpage import is_webpage, visible_text
from tacitly.corpora.userfiles.word import is_word, read_word
from tacitly.corpora.userfiles.workbooks import is_workbook, read_workbook
from tacitly.document import Document, Markup
from tacitly.errors import OnError, TacitlyError, refuse, surviving
from tacitly.text.decoding import Decoded, NotTextError, Source, open_source, standard_name

logger = logging.getLogger("tacitly")

_XML = re.compile(r"\s*<(!doctype|\?xml)", re.IGNORECASE)
_MARKUPS: dict[str, Markup] = {".md": "markdown", ".markdown": "markdown", ".eml": "email"}


class TextReader:
    """``column`` holds the text of a table or of records. A bad item goes to ``on_error``."""

    def __init__(
        self, *, encoding: str | None = None, column: str = "text", on_error: OnError = refuse
    ) -> None:
        self._encoding = encoding and standard_name(encoding)
        self._column, self._on_error = column, on_error
        self._place = ""

    def blame(self, error: TacitlyError) -> None:
        """Report a fault that was found in the latest document."""
        self._on_error(TacitlyError(f"{self._place}: {error}"))

    def read(self, inputs: Sequence[str]) -> Iterator[Document]:
        """Every path is checked at once. The files are then read as the documents are asked for."""
        files = [file for name in inputs for file in find_files(name)]
        return (document for file in files for document in self._read_file(*file))

    def documents(self, records: Iterable[Record]) -> Iterator[Document]:
        return surviving(self._document, records, self._on_error)

    def _read_file(self, name: str, in_folder: bool) -> Iterator[Document]:
        try:
            with open_source(name, encoding=self._encoding) as source:
                yield from self._read_source(source)
        except TacitlyError as error:
            # A folder may hold anything beside its texts, but a name like a.txt is a promise.
            if isinstance(error, NotTextError) and in_folder and not source.suffix:
                logger.warning(f"Left out {error}")
            else:
                self._on_error(error)

    def _read_source(self, source: Source) -> Iterable[Document]:
        self._place, markup = source.name, _MARKUPS.get(source.suffix)
        if parquet.is_parquet(source):
            return self.documents(parquet.read_rows(source.name, source.name))
        if is_word(source):
            (text, warnings), markup = read_word(source), "none"
        elif source.suffix == ".eml" and source.head:
            text, warnings = read_mail(source)
        elif is_json(source):
            return self.documents(read_records(source, self._on_error))
        elif is_table(source, fold(self._column)) and not (markup or source.suffix == ".html"):
            return self.documents(self._rows(source))
        elif is_webpage(source):
            html, warnings = source.read(limits.LINE)
            text, markup = visible_text(html, source.name), "none"
        else:
            text, warnings = _read_prose(source)
        return [Document(id=source.name, text=text, warnings=warnings, markup=markup)]

    def _rows(self, source: Source) -> Iterator[Record]:
        wanted = [fold(self._column)]
        try:
            book = is_workbook(source)
            for sheet in (
                [read_workbook(source, wanted)] if book else stream_delimited(source, wanted)
            ):
                for note in sheet.notes:
                    logger.warning(note)
                roles = {"id": "id", wanted[0]: self._column}
                ours = {name: roles[fold(name)] for name in sheet.columns if fold(name) in roles}
                if len(set(ours.values())) < len(ours):
                    raise TacitlyError(
                        f"{sheet.header_place}: {', '.join(ours)}: keep one id and one text."
                    )
                for row in sheet.records:
                    others = {name: cell for name, cell in row.fields.items() if name not in ours}
                    named = {role: row.fields[name] for name, role in ours.items()}
                    yield Record(row.place, passing_through(others) | named, sheet.warnings)
        except NoHeaderError as error:
            raise TacitlyError(
                f"{error} --text-column names another; a table of arguments goes to `tacitly "
                "classify`."
            ) from None

    def _document(self, record: Record) -> Document:
        self._place, fields = record.place, dict(record.fields)
        if self._column != "text":
            if self._column not in fields:
                raise TacitlyError(
                    f"{record.place}: no {self._column!r} among {list(fields)!r:.120}. Check "
                    "--text-column."
                )
            text = fields.pop(self._column)
            fields |= passing_through({"text": fields.pop("text")} if "text" in fields else {})
            fields["text"] = text
        document = replace(record, fields=fields).document(record.place)
        document.warnings = [*document.warnings, *record.warnings]
        return document


def _read_prose(source: Source) -> Decoded:
    """With a warning if it may be something else."""
    text, warnings = source.read(limits.DOCUMENT)
    if _XML.match(source.head):
        warnings.append(f"{source.name}: XML tags were read as text. Strip them first.")
    elif looks_like_rows(source):
        warnings.append(f"{source.name}: read as prose. If it is a table, name one column 'text'.")
    return Decoded(text, warnings)
