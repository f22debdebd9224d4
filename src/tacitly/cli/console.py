"""Warnings and errors, on standard error."""

import logging
import sys
from typing import NoReturn

from tacitly.escaping import printable


def warn(message: str) -> None:
    print(f"Warning: {printable(message)}", file=sys.stderr)


def show_log() -> None:
    """Print what the library logs: its warnings, and its news of slow work."""
    logger = logging.getLogger("tacitly")
    logger.setLevel(logging.INFO)
    logger.addHandler(_HANDLER)


def report(message: str) -> None:
    print(f"Error: {printable(message)}", file=sys.stderr)


def fail(message: str) -> NoReturn:
    report(message)
    sys.exit(1)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            warn(record.getMessage())
        else:
            print(printable(record.getMessage()), file=sys.stderr)


_HANDLER = _Handler()
