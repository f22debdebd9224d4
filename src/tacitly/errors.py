"""The one exception that means "your input is wrong", and helpers that word it."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class TacitlyError(ValueError):
    """A fault that the user can mend. The message names the place, the cause and the next step."""


def suggest(name: str, choices: Iterable[str]) -> str:
    """Offer the nearest of ``choices`` to a mistyped ``name``, or else list them."""
    by_folded = {choice.lower(): choice for choice in choices}
    if near := get_close_matches(name.lower(), by_folded, n=1, cutoff=0.75):
        return f"Did you mean {by_folded[near[0]]!r}?"
    return f"Choose from: {', '.join(by_folded.values())}."


def explain(error: "ValidationError", *, prefix: str = "", data: object = None) -> str:
    """Word a pydantic error as one line: ``field.path: cause``, for its first few faults.

    Given the ``data`` that was checked, the path leaves out the names of a union's members.
    """
    faults = []
    for fault in error.errors()[:3]:
        field = ".".join(str(part) for part in (prefix, *_path(fault["loc"], data)) if part != "")
        cause = fault["msg"].removeprefix("Value error, ").rstrip(".")
        if fault["type"] == "extra_forbidden":
            cause = "no such field; remove it or check its spelling"
        elif fault["type"] not in ("missing", "value_error"):
            cause = f"{cause[0].lower()}{cause[1:]}, not {fault['input']!r:.60}"
        faults.append(f"{field}: {cause}" if field else cause)
    message = "; ".join(faults)
    return message if message.endswith("?") else f"{message}."


def _path(location: Iterable[str | int], data: object) -> Iterator[str | int]:
    for part in location:
        table = data if isinstance(data, dict) else {}
        if part in table or table.get("kind") != part:
            yield part
            data = table.get(part)
