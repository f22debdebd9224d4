import gzip
import io
import logging
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacitly.errors import TacitlyError
from tacitly.text.decoding import Source, read_text

STORY = "The café shut – early.\r\n“Nobody” came.\rJosé left.\n"
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.fixture
def saved(tmp_path):
    def save(data, name="story.txt"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", *WIDE])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("text", [STORY + "🙂", STORY * 1000, "Go.", ""], ids=len)
def test_unicode_is_read_untouched_and_without_a_warning(saved, caplog, encoding, mark, text):
    assert read_text(saved((mark + text).encode(encoding))) == text
    assert not caplog.records


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], include_characters="\r\n\t")))
def test_any_text_survives(text):
    data = f"It says: {text}".encode()
    assert Source(io.BytesIO(data), "any").read() == (f"It says: {text}", [])


@pytest.mark.parametrize(
    "text", [STORY, "Plain.\n" * 5000 + STORY, "“CAFÉ” and “THÉ” – é"], ids=len
)
def test_windows_1252_is_a_guess_that_is_reported(saved, caplog, text):
    assert read_text(saved(text.encode("cp1252"))) == text
    [(logger, level, message)] = caplog.record_tuples
    assert (logger, level) == ("tacitly", logging.WARNING)
    assert "story.txt: not UTF-8, so read as Windows-1252" in message


@pytest.mark.parametrize("broken", [b"\xff", b"\xe2\x80", b"\x92"])
def test_a_broken_byte_does_not_spoil_the_rest(saved, caplog, broken):
    path = saved("The café shut.\nNobody".encode() + broken + b" came.")
    assert read_text(path) == "The café shut.\nNobody\ufffd came."
    assert "story.txt:2: broken UTF-8 became U+FFFD in 1 place" in caplog.text


@pytest.mark.parametrize("encoding", ["mac-roman", "cp1252", "utf-16", "UTF-16-BE", "utf-8-sig"])
def test_a_named_encoding_is_no_guess(saved, caplog, encoding):
    assert read_text(saved(STORY.encode(encoding)), encoding=encoding) == STORY
    assert not caplog.records


def test_a_byte_order_mark_outranks_the_named_encoding(saved):
    assert read_text(saved(STORY.encode("utf-8-sig")), encoding="cp1252") == STORY


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"Fine.\n" * 3000 + b"caf\xe9", "utf-8", r"story.txt:3001: this is not valid utf-8"),
        ("One.\nTwo.".encode("utf-16")[:-1], None, r"story.txt:2: this is not valid utf-16"),
        ("One.\nFaçade".encode("mac-roman"), None, "story.txt:2: neither UTF-8 nor Windows-1252"),
        (b"Fine.", "utf-9", "unknown encoding 'utf-9'"),
        (b"Fine.", "base64", "unknown encoding 'base64'"),
    ],
    ids=range(5),
)
def test_a_wrong_encoding_is_an_error(saved, data, encoding, message):
    with pytest.raises(TacitlyError, match=message):
        read_text(saved(data), encoding=encoding)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"%PDF-1.7\n1 0 obj", "a PDF.*pdftotext"),
        ("a.docx", b"PK\x03\x04\x14\x00", "a Word document.*plain text"),
        ("a.zip", b"PK\x03\x04\x14\x00", "a zip archive.*Unpack"),
        ("a.png", b"\x89PNG\r\n\x1a\n", "an image.*OCR"),
        ("a.rtf", rb"{\rtf1\ansi Hello}", "an RTF document"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "Office file"),
        ("a.txt.gz", gzip.compress(b"Hello"), "a gzip file.*gunzip"),
        ("a.bin", random.Random(0).randbytes(4000), "a binary file"),
        ("zeros", bytes(100), "a binary file"),
    ],
    ids=range(9),
)
def test_a_binary_file_is_named_for_what_it_is(saved, name, data, message):
    with pytest.raises(TacitlyError, match=f"{name}: this seems to be .*{message}"):
        read_text(saved(data, name))


@pytest.mark.parametrize(
    "text", ["PKU is a disease.", "RIFF raff.", STORY + "\0", "\x1b[1mA\x1b[0m"]
)
def test_text_is_not_taken_for_binary(saved, text):
    assert read_text(saved(text.encode())) == text


def test_a_path_that_cannot_be_read(tmp_path):
    with pytest.raises(TacitlyError, match=r"absent\.txt: no such file"):
        read_text(tmp_path / "absent.txt")
    with pytest.raises(TacitlyError, match="this is a folder"):
        read_text(tmp_path)
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(TacitlyError, match="loop: cannot read this"):
        read_text(tmp_path / "loop")
