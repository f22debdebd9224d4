"""Recognise the files that people mistake for plain text, and say how to get text from them."""

import re

_SAVE_TEXT = "Save it as plain text (.txt)"
_SAVE_TABLE = "Save it as .xlsx or CSV"
_UNPACK = "Unpack it first"

_SIGNATURES = {
    rb"%PDF-\d": ("a PDF", "Convert it first, for example with `pdftotext in.pdf out.txt`"),
    rb"\{\\rtf": ("an RTF document", _SAVE_TEXT),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00[^\x00]\x00\x00|MM\x00\*|RIFF....WEBP": (
        "an image",
        "Extract its text first, with OCR",
    ),
    rb"ID3[\x02-\x04]|RIFF....(WAVE|AVI )|OggS\x00|fLaC\x00|\x00...ftyp": (
        "a sound or video file",
        "Transcribe it first",
    ),
    rb"\x1f\x8b": ("a gzip file", f"{_UNPACK}, for example with gunzip"),
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[ \x00]{1,3}[\x000]": (
        "an archive",
        _UNPACK,
    ),
    rb"PK\x03\x04": ("a zip archive", _UNPACK),
    rb"\xd0\xcf\x11\xe0": (
        "an old or password-protected Office file",
        "Save it without a password as plain text, .xlsx or CSV",
    ),
    rb"PAR1\x15|SQLite format 3\x00": ("a database file", "Export it as JSON Lines or CSV"),
}
# These are zip archives inside, and only the name tells them apart cheaply.
_ZIPPED = {
    ".docx": ("a Word document", _SAVE_TEXT),
    ".odt": ("an OpenDocument text", _SAVE_TEXT),
    ".pages": ("a Pages document", _SAVE_TEXT),
    ".epub": ("an e-book", _SAVE_TEXT),
    ".pptx": ("a presentation", _SAVE_TEXT),
    ".xlsx": ("an Excel workbook", "Save it as CSV"),
    ".xlsb": ("a binary Excel workbook", _SAVE_TABLE),
    ".ods": ("an OpenDocument spreadsheet", _SAVE_TABLE),
    ".numbers": ("a Numbers spreadsheet", _SAVE_TABLE),
}


def binary_fault(first_bytes: bytes, suffix: str) -> str | None:
    """Say what a file seems to be and what to do, if it is of a known kind other than text."""
    for signature, described in _SIGNATURES.items():
        if re.match(signature, first_bytes, re.DOTALL):
            zipped = first_bytes.startswith(b"PK")
            kind, advice = _ZIPPED.get(suffix, described) if zipped else described
            return f"this seems to be {kind}, not plain text. {advice}."
    return None
