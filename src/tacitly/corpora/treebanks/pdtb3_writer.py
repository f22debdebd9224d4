"""Writing the pipe format of PDTB 3.0."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from tacitly.corpora.treebanks import pdtb3
from tacitly.corpora.treebanks.losses import Losses, named
from tacitly.corpora.treebanks.raw import WSJ_ID
from tacitly.document import Document, Relation, Span
from tacitly.errors import TacitlyError

_BREAKS_A_ROW = re.compile(r"[|\r\n]+")
_LONGEST_NAME = 250


def write(documents: Iterable[Document], stream: TextIO) -> None:
    """Write the rows alone. Each names its document in the provenance column."""
    losses = Losses("pdtb3")
    for name, document in named(documents, losses):
        stream.writelines(_rows(_file_name(name), document, losses))
        losses.add("documents' text, unless the output is a folder")
    losses.report()


def write_folder(documents: Iterable[Document], folder: Path) -> None:
    """Write ``gold/SS/ID`` and ``raw/SS/ID`` for each document."""
    losses = Losses("pdtb3")
    for name, document in named(documents, losses):
        wsj, file_name = WSJ_ID.fullmatch(name), _file_name(name)
        if len(file_name) > _LONGEST_NAME:
            raise TacitlyError(f"the id {name!r:.60} is too long for a file name. Shorten it.")
        rows = "".join(_rows(file_name, document, losses)).encode(errors="replace")
        for part, data in (("gold", rows), ("raw", _encoded(document.text))):
            path = folder / part / (wsj[1] if wsj else "00") / file_name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as stream:  # Two ids may be one name where case is ignored.
                stream.write(data)
        losses.add("documents' splits", document.split is not None)
    losses.report()


def _file_name(name: str) -> str:
    """Percent-encoding keeps any id inside the folder, visible, and recoverable."""
    return re.sub(r"^\.|\.(?=bak$)", "%2E", quote(name, "", errors="replace")).replace("~", "%7E")


def _encoded(text: str) -> bytes:
    if text.startswith(".START") and max(text) <= "\xff":
        return text.encode("latin-1")  # WSJ offsets count bytes.
    return text.encode(errors="replace")


def _rows(name: str, document: Document, losses: Losses) -> Iterator[str]:
    for relation in document.relations:
        losses.add_extras(relation)
        groups = _label_groups(relation)
        for first in range(0, len(groups), 2):  # Senses that overflow go into another row.
            columns = [""] * pdtb3.COLUMNS
            for column, group in zip(
                (pdtb3.CONNECTIVE, pdtb3.SECOND_CONNECTIVE), groups[first:], strict=False
            ):
                columns[column : column + len(group)] = group
            columns[pdtb3.TYPE] = relation.type
            columns[pdtb3.SIGNAL] = _span_list(relation.connective.spans)
            columns[pdtb3.ARG1] = _span_list(relation.arg1)
            columns[pdtb3.ARG2] = _span_list(relation.arg2)
            columns[pdtb3.ANCHOR] = columns[pdtb3.SIGNAL] or str(relation.arg2[0][0])
            columns[pdtb3.PROVENANCE] = pdtb3.OUR_PROVENANCE + name
            losses.add("bars and line ends in connectives", any(map(_BREAKS_A_ROW.search, columns)))
            yield "|".join(_BREAKS_A_ROW.sub(" ", column) for column in columns) + "\n"


def _label_groups(relation: Relation) -> list[list[str]]:
    """Lists of a connective and up to two senses, starting with the relation's own connective."""
    groups = []
    for connective, group in groupby(relation.senses, relation.connective_for):
        senses = list(group)
        groups += [[connective, *senses[first : first + 2]] for first in range(0, len(senses), 2)]
    if not groups or groups[0][0] != relation.connective.text:
        groups.insert(0, [relation.connective.text])
    return groups


def _span_list(span: Span) -> str:
    return ";".join(f"{start}..{end}" for start, end in span)
