import io
import json
from pathlib import Path

import openpyxl
import pytest


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write a file in a fresh working folder, from bytes, text or JSON records; give its name."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        if isinstance(content, list):
            content = "".join(f"{json.dumps(record)}\n" for record in content)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save


@pytest.fixture
def workbook():
    """The bytes of an xlsx file that has a sheet of rows for each keyword."""

    def workbook(**sheets):
        book = openpyxl.Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(data := io.BytesIO())
        return data.getvalue()

    return workbook


@pytest.fixture
def pipe(monkeypatch):
    """Make standard input yield these chunks of bytes, one for each read."""

    class Pipe(io.RawIOBase):
        def __init__(self, chunks):
            self.chunks = iter(chunks)

        def readable(self):
            return True

        def readinto(self, buffer):
            chunk = next(self.chunks, b"")
            buffer[: len(chunk)] = chunk
            return len(chunk)

    return lambda chunks: monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BufferedReader(Pipe(chunks)))
    )
