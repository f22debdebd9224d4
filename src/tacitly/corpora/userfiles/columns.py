"""The columns that mean something to us, and how their cells are spelled in both directions."""

import json
import re
from collections.abc import Callable, Collection
from difflib import get_close_matches

from tacitly.corpora.userfiles.sheets import fold
from tacitly.document import RELATION_TYPES, Span
from tacitly.errors import TacitlyError
from tacitly.senses import CLASSES

ARGUMENTS = ("arg1", "arg2")
LEADING = ("id", "type", "sense", "confidence", "connective", *ARGUMENTS, "context")
PROBABILITIES = {f"p_{name.lower()}": name for name in CLASSES}
VERSION_COLUMN, VERSION = "tacitly_schema", "1"
TRAILING = (
    "cause_arg",
    "gold_senses",
    *PROBABILITIES,
    "arg1_spans",
    "arg2_spans",
    "connective_spans",
    "split",
    "genre",
    "document_fields",
    "relation_fields",
    VERSION_COLUMN,
)
TYPES = {fold(name): name for name in RELATION_TYPES}
_ROLES = {fold(role): role for role in (*LEADING, *TRAILING)}

# A cell that already starts with apostrophes gets one more, so that escaping can be undone.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")
_PIECE = re.compile(r"\s*(\d{1,8})\.\.(\d{1,8})\s*")
_NO_VALUE = {"", "-", "_", "?", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"}


def role_of(name: str) -> str | None:
    """Which of our columns a header names, if any."""
    return _ROLES.get(fold(name))


def find_roles(names: Collection[str], values: Callable[[str], set[str]]) -> dict[str, str]:
    """Map names to roles. ``type`` and ``confidence`` are common words, so their values decide."""
    names_by_role: dict[str, str] = {}
    for name in names:
        role = role_of(name)
        if role is None or (role in ("type", "confidence") and not _fits(role, values(name))):
            continue
        if (other := names_by_role.setdefault(role, name)) != name:
            raise TacitlyError(f"{other!r} and {name!r} both mean {role}. Rename or remove one.")
    return {name: role for role, name in names_by_role.items()}


def has_value(cell: str) -> bool:
    """Whether a label's cell holds more than one of the usual ways to write "missing"."""
    return cell.strip().lower() not in _NO_VALUE


def parse_probability(cell: str) -> float | None:
    """Read ``0.5``, ``0,5`` or ``50%``; anything else gives None."""
    spelling = cell.strip().replace(",", ".")
    try:
        number = float(spelling.removesuffix("%")) / (100 if spelling.endswith("%") else 1)
    except ValueError:
        return None
    return number if 0 <= number <= 1 else None


def parse_span(cell: str) -> Span:
    """Read a span in PDTB's spelling, which no spreadsheet takes for a date."""
    pieces = [_PIECE.fullmatch(piece) for piece in cell.split(";")]
    if not all(pieces):
        raise TacitlyError(f"{cell!r:.60} is not a span. Write it like 0..20 or 0..20;35..41.")
    return [(int(piece[1]), int(piece[2])) for piece in pieces if piece]


def spell_span(span: Span) -> str:
    return ";".join(f"{start}..{end}" for start, end in span)


def spell(value: object) -> str:
    """Any JSON value as the text of a cell."""
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def spell_list(value: object) -> str:
    """Like :func:`spell`, but with a list's items between semicolons."""
    return ";".join(map(spell, value)) if isinstance(value, list) else spell(value)


def escape(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _fits(role: str, cells: set[str]) -> bool:
    """Near misses count, so that a slip in one cell is reported rather than passed through."""
    given = [cell for cell in cells if has_value(cell)]
    if given and role == "type":
        return any(get_close_matches(fold(cell), TYPES, cutoff=0.85) for cell in given)
    return 2 * sum(parse_probability(cell) is None for cell in given) <= len(given)
