"""The text of an HTML page."""

import re
from html.parser import HTMLParser

from tacitly.errors import TacitlyError
from tacitly.text.decoding import Source

_START = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+){0,3}<(?:!doctype html|html)", re.I | re.S
)
_UNSEEN = {"script", "style", "title", "template", "noscript", "svg", "select", "nav"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "button", "caption", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "li", "main", "ol", "p", "pre", "section", "summary"),
    *("table", "td", "th", "tr", "ul"),
}
_CLOSED = {*_UNSEEN, "a", "aside", "div", "form", "p", "section", "span", "table", "ul"}
_SPACE = re.compile(r"[ \t\r\n\f]+")


def is_webpage(source: Source) -> bool:
    return bool(_START.match(source.head)) or source.suffix in (".html", ".htm", ".xhtml")


def visible_text(html: str, name: str) -> str:
    """What a browser would show, without menus, with a blank line between its blocks."""
    page = _Page()
    try:
        page.feed(_without_unclosed(html))
        page.close()
    except (AssertionError, ValueError) as error:
        raise TacitlyError(f"{name}: cannot read this HTML ({error}). Save it as text.") from None
    blocks = (re.sub(r" *\n *", "\n", re.sub("  +", " ", "".join(each))) for each in page.blocks)
    return "\n\n".join(filter(None, map(str.strip, blocks)))


def _without_unclosed(html: str) -> str:
    """Some versions of the parser take quadratic time over what is opened and never closed."""
    for opening, closing in (("<!--", "-->"), ("<", ">")):
        closed = html.rfind(closing) + 1
        html = html[:closed] + html[closed:].replace(opening, f"&lt;{opening[1:]}")
    return html.replace("<![", "<! [")  # A browser takes such a section for a comment.


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[list[str]] = [[]]
        self._hiding, self._hidden, self._verbatim = "", 0, False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._break(tag)
        style = (dict(attrs).get("style") or "").replace(" ", "")
        hides = tag in _UNSEEN or "hidden" in dict(attrs) or "display:none" in style
        if self._hidden:
            self._hidden += tag == self._hiding
        elif hides and tag in _CLOSED:
            self._hiding, self._hidden = tag, 1
        self._verbatim |= tag == "pre"
        if tag == "br":
            self.blocks[-1].append("\n")

    def handle_endtag(self, tag: str) -> None:
        self._break(tag)
        self._hidden -= self._hidden > 0 and tag == self._hiding
        self._verbatim &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.blocks[-1].append(data if self._verbatim else _SPACE.sub(" ", data))

    def _break(self, tag: str) -> None:
        if tag in _BLOCKS and self._hiding == "p":  # A paragraph need not be closed.
            self._hidden = 0
        if tag in _BLOCKS and self.blocks[-1]:
            self.blocks.append([])
