"""The one exception that means "your input is wrong", and helpers that word it."""

from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING, NoReturn, TypeVar

if TYPE_CHECKING:
    from pydantic import ValidationError

Item = TypeVar("Item")
Result = TypeVar("Result")


class TacitlyError(ValueError):
    """A fault that the user can mend. The message names the place, the cause and the next step."""


OnError = Callable[[TacitlyError], object]
"""Is told of a bad item, which is then left out."""


def refuse(error: TacitlyError) -> NoReturn:
    raise error


def surviving(
    work: Callable[[Item], Result], items: Iterable[Item], on_error: OnError
) -> Iterator[Result]:
    """A ``map`` that goes on after a bad item."""
    for item in items:
        try:
            result = work(item)
        except TacitlyError as error:
            on_error(error)
        else:
            yield result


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
