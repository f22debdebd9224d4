"""Make sense of a record that gives a relation's arguments as strings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tacitly.corpora.pairs import pair_document
from tacitly.corpora.userfiles import columns
from tacitly.corpora.userfiles.records import Record, blaming, load_object, passing_through
from tacitly.corpora.userfiles.sheets import Sheet, fold
from tacitly.document import RELATION_TYPES, SENSELESS_TYPES, Document, Span
from tacitly.errors import TacitlyError, suggest
from tacitly.senses import canonical

_SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!", "#ERROR!", "Err:510"}


@dataclass(frozen=True)
class Row:
    """One relation. ``labels`` are its fields other than offsets, ``fields`` its document's."""

    place: str
    arg1: str
    arg2: str
    context: str | list[str]
    spans: dict[str, Span]
    """Offsets into a text that the row does not hold, by the name of their column."""
    labels: dict[str, Any]
    fields: dict[str, Any]

    @property
    def fault(self) -> str | None:
        """Why the row cannot become a relation, if so."""
        for name, argument in zip(columns.ARGUMENTS, (self.arg1, self.arg2), strict=True):
            if not argument.strip():
                return f"{name} is empty"
            if argument.strip() in _SPREADSHEET_ERRORS:
                return f"{name} is a spreadsheet's error value"
        return None

    def document(self) -> Document:
        """The row as a document of its own."""
        with blaming(self.place):
            if self.fault:
                raise TacitlyError(f"{self.fault}. Give the argument's text, or remove the row.")
            pair = pair_document(self.arg1, self.arg2, self.context).to_dict()
            pair["relations"][0] |= self.labels
            return Document.from_dict(pair | self.fields)


def sheet_rows(sheet: Sheet) -> Iterator[Row]:
    """The rows of a table. Without an ``id``, they are numbered in order."""
    with blaming(sheet.header_place):
        roles = columns.find_roles(
            sheet.columns, lambda name: {record.fields[name] for record in sheet.records}
        )
    written_by_us = columns.VERSION_COLUMN in roles.values()
    for number, record in enumerate(sheet.records, 1):
        if written_by_us:
            cells = {
                columns.unescape(name): columns.unescape(cell)
                for name, cell in record.fields.items()
            }
            record = Record(record.place, cells)
        yield _make_row(record, roles, f"pair-{number}")


def is_pair(record: Record) -> bool:
    """Whether a JSON record gives its arguments as strings, in place of ``relations``."""
    named = {fold(name) for name in record.fields}
    return "relations" not in record.fields and not named.isdisjoint(columns.ARGUMENTS)


def record_row(record: Record) -> Row:
    """A JSON record of which :func:`is_pair` holds."""
    with blaming(record.place):
        roles = columns.find_roles(record.fields, lambda name: {columns.spell(record.fields[name])})
    return _make_row(record, roles, record.short_place)


def _make_row(record: Record, roles: dict[str, str], default_id: str) -> Row:
    given = {role: record.fields[name] for name, role in roles.items()}
    others = {name: value for name, value in record.fields.items() if name not in roles}
    cells = {
        role: columns.spell_list(value).strip() for role, value in given.items() if value != ""
    }
    cells = {role: cell for role, cell in cells.items() if columns.has_value(cell)}
    with blaming(record.place):
        arg1, arg2 = _text(given, "arg1"), _text(given, "arg2")
        if not (arg1.strip() or arg2.strip()):
            cells = {}  # A row of totals or remarks: its fault is that it has no arguments.
        _check_version(cells.get(columns.VERSION_COLUMN, columns.VERSION))
        fields = passing_through(others) | _load_fields(cells, "document_fields")
        fields |= {role: _trim(given[role]) for role in ("split", "genre") if role in cells}
        identifier = _trim(given.get("id"))
        fields["id"] = default_id if identifier in (None, "") else identifier
        return Row(
            place=record.place,
            arg1=arg1,
            arg2=arg2,
            context=_context(given) if "context" in cells else "",
            spans={role: columns.parse_span(cells[role]) for role in cells if "_spans" in role},
            labels=_labels(cells),
            fields=fields,
        )


def _check_version(version: str) -> None:
    if re.sub(r"[.,]0+$", "", version) != columns.VERSION:
        raise TacitlyError(
            f"this Tacitly reads table format {columns.VERSION}, not {version}. Upgrade Tacitly."
        )


def _trim(value: object) -> object:
    return value.strip() if isinstance(value, str) else value


def _text(given: dict[str, Any], role: str) -> str:
    value = given.get(role)
    if not isinstance(value, str | None):
        raise TacitlyError(f"{role} is {columns.spell(value):.40}. Give its text as a string.")
    return value or ""


def _context(given: dict[str, Any]) -> str | list[str]:
    value = given["context"]
    if isinstance(value, list) and all(isinstance(sentence, str) for sentence in value):
        return value
    return _text(given, "context")


def _load_fields(cells: dict[str, str], role: str) -> dict[str, Any]:
    with blaming(role):
        return load_object(cells[role]) if role in cells else {}


def _labels(cells: dict[str, str]) -> dict[str, Any]:
    labels = _load_fields(cells, "relation_fields") | _type_and_senses(cells)
    labels["connective"] = {"text": cells.get("connective", "")}
    if "confidence" in cells:
        labels["confidence"] = _probability(cells, "confidence")
    if "cause_arg" in cells:
        labels["cause_arg"] = cells["cause_arg"].lower()
    if "gold_senses" in cells:
        labels["gold_senses"] = _senses(_split_labels(cells["gold_senses"]))
    classes = {name: role for role, name in columns.PROBABILITIES.items() if role in cells}
    if classes:
        labels["probabilities"] = {name: _probability(cells, classes[name]) for name in classes}
    return labels


def _type_and_senses(cells: dict[str, str]) -> dict[str, Any]:
    named = cells.get("type", "Implicit")
    if (kind := columns.TYPES.get(fold(named))) is None:
        raise TacitlyError(f"unknown type {named!r}. {suggest(named, RELATION_TYPES)}")
    names = _split_labels(cells.get("sense", ""))
    # Many tables give EntRel, NoRel or Hypophora as the sense.
    if len(names) == 1 and (senseless := columns.TYPES.get(fold(names[0]))) in SENSELESS_TYPES:
        kind, names = senseless, []
    if names and kind in SENSELESS_TYPES:
        raise TacitlyError(f"{kind} takes no sense. Remove {names[0]!r}, or change the type.")
    return {"type": kind, "senses": _senses(names)}


def _split_labels(cell: str) -> list[str]:
    return [name.strip() for name in re.split(r"[;,|\n]", cell) if name.strip()]


def _senses(names: list[str]) -> list[str]:
    return list(dict.fromkeys(map(canonical, names)))


def _probability(cells: dict[str, str], role: str) -> float:
    if (number := columns.parse_probability(cells[role])) is None:
        raise TacitlyError(f"{role} is {cells[role]!r:.40}. Give a number from 0 to 1.")
    return number
