"""Documents as one self-contained web page. They travel as JSON, and its script draws them."""

from collections.abc import Iterable
from html import escape
from io import StringIO
from pathlib import Path
from typing import Any, TextIO

from tacitly.document import Document, json_line
from tacitly.views.arcs import graphs_of

_ASSETS = Path(__file__).with_name("assets")
_SHOWN = {"id", "text", "paragraphs", "sentences", "warnings", "relations", "skipped"}
_SENTENCES_WITH_GRAPHS = 1500
"""Of one page. More would take longer than the parse."""


def write_page(documents: Iterable[Document], stream: TextIO, *, form: bool = False) -> None:
    """Write documents as they come. ``form`` adds the box that sends a text to the server."""
    stream.write(_asset("page.html").replace("/* style */", _asset("page.css")))
    room = _SENTENCES_WITH_GRAPHS
    for document in documents:
        data = json_line(page_data(document, room)).replace("<", "\\u003c")
        stream.write(f'<script type="application/json" class="data">{data}</script>\n')
        room -= len(document.sentences)
    scripts = ["base.js", "figures.js", "document.js", "controls.js", *["form.js"] * form]
    stream.write(f"<script>\n{''.join(map(_asset, scripts))}</script>\n</body>\n</html>\n")


def page_data(document: Document, room: int = _SENTENCES_WITH_GRAPHS) -> dict[str, Any]:
    """What the script draws, with graphs for the first ``room`` sentences."""
    shown = document.model_dump(mode="json", include=_SHOWN)
    return shown | {"graphs": list(graphs_of(document, room))}


def framed(document: Document) -> str:
    """For a notebook. The frame keeps the page's styles and the notebook's apart."""
    write_page([document], page := StringIO())
    height = min(720, 440 + len(document.text) // 2)
    return (
        f'<iframe title="Discourse relations" sandbox="allow-scripts" style="width:100%;height:'
        f'{height}px;border:0;resize:vertical" srcdoc="{escape(page.getvalue())}"></iframe>'
    )


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")
