"""Finding, reading and overlaying the TOML files that describe training."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tacitly.errors import TacitlyError, suggest
from tacitly.text.decoding import read_text

Table = dict[str, Any]


def find(source: str | Path, *, shipped: Path, kind: str, beside: Path | None = None) -> Path:
    """A shipped file by name, or else a path, relative to the file ``beside`` if one is given."""
    names = sorted(path.stem for path in shipped.glob("*.toml"))
    if source in names:
        return shipped / f"{source}.toml"
    path = (beside.parent if beside else Path()) / Path(source).expanduser()
    if not path.is_file():
        place = f"{beside}: {source}" if beside else source
        raise TacitlyError(
            f"{place}: no such file, and no shipped {kind}. {suggest(str(source), names)}"
        )
    return path


def read_toml(path: Path, *, kind: str, version: int) -> Table:
    """Read a file whose ``format``, if it states one, is at most ``version``."""
    try:
        table = tomllib.loads(read_text(path).replace("\r\n", "\n").replace("\r", "\n"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TacitlyError(
            f"{path}: not valid TOML: {error}. Lines read `key = value`, with text in straight "
            "quotes, paths in single quotes, and numbers like 0.5."
        ) from None
    if isinstance(stated := table.get("format"), int) and stated > version:
        raise TacitlyError(
            f"{path}: this Tacitly reads {kind} format {version}, not {stated}. Upgrade Tacitly."
        )
    return table


def merge(base: Table, changes: Table) -> Table:
    """Overlay tables. A table of another ``kind`` replaces the old one, and ``false`` drops it."""
    merged = dict(base)
    if changes.get("name", base.get("name")) != base.get("name"):
        merged.pop("revision", None)  # It was the old encoder's.
    for key, new in changes.items():
        old = base.get(key)
        if isinstance(old, dict) and new is False:
            del merged[key]
        elif isinstance(old, dict) and isinstance(new, dict) and _same_kind(old, new):
            merged[key] = merge(old, new)
        else:
            merged[key] = new
    return merged


def _same_kind(old: Table, new: Table) -> bool:
    return "kind" not in new or "kind" not in old or new["kind"] == old["kind"]


def nest(*layers: Mapping[str, object]) -> Table:
    """Turn ``{"a.b": value}`` into ``{"a": {"b": value}}``. Later layers overrule earlier ones."""
    table: Table = {}
    for key, value in (item for layer in layers for item in layer.items()):
        head, dot, rest = key.partition(".")
        table = merge(table, {head.strip(): nest({rest: value}) if dot else value})
    return table


def flatten(table: Table, prefix: str = "") -> Table:
    """Turn ``{"a": {"b": value}}`` into ``{"a.b": value}``."""
    flat: Table = {}
    for key, value in table.items():
        nested = isinstance(value, dict)
        flat |= flatten(value, f"{prefix}{key}.") if nested else {prefix + key: value}
    return flat


def parse_settings(assignments: list[str]) -> dict[str, object]:
    """Read ``KEY=VALUE`` items. A value is TOML where it can be, and otherwise text."""
    settings: dict[str, object] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not (equals and key.strip()):
            raise TacitlyError(f"--set {assignment}: write KEY=VALUE, such as model.width=64.")
        try:
            settings[key] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            settings[key] = value.strip()
    return settings
