"""The prose of Markdown. markdown-it finds the blocks, but gives no offsets within a line."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from tacitly.document import Piece
from tacitly.text.markup.prose import Prose

_SIGNS = re.compile(
    r"""
    ^[ ]{0,3} (?: ``` | ~~~\w*$ | \#{1,6}[ ]+\S | >[ ]?\w )
    | ^[ |:]{0,9} -{3,}+ [ :]*+ \|
    | (?<![\w*]) (\*\*?|__) \w [^*_\n]{0,300}+ (?<!\s) \1 (?![\w*])
    | \]\( [^\s()]{1,2000}+ [) ] | (?<!`) ` [^`'\s] [^`\n]{0,200}+ `(?!\w)
    """,
    re.VERBOSE | re.MULTILINE,
)
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*[\r\n]{1,2}\w[\w-]* *[:=].{0,9999}?[\r\n]\1(?=\s|\Z)", re.DOTALL
)
_TARGET = r"(?: \( (?:[^()]|\([^()]{0,200}+\)){0,2000}+ \) | \[[^\[\]]{0,200}+\] )"
_CLOSING = rf"(?<!\d(?=\]\[)) \] {_TARGET}"  # [1][2] is two citations.
_INLINE = re.compile(
    rf"""
    (?P<escape> \\ (?=[!-/:-@\[-`{{-~]) ) .
    | (?P<code> (?<!`) (?P<ticks>`{{1,4}}) (?!`) .{{1,1000}}? (?<!`)(?P=ticks)(?!`) )
    | (?P<image> !\[ [^\[\]]{{0,1000}}+ \] {_TARGET} )
    | (?P<address> < (?:https?://|mailto:|[\w.+-]{{1,64}}+@) [^\s<>]{{1,2000}}+ > )
    | (?P<html> </?[A-Za-z][\w-]*+ (?:\s[^<>]{{0,1000}}+|/)? > | <!--[^<>]{{0,2000}}+> )
    | (?P<footnote> \[\^ [\w-]{{1,40}}+ \] :? )
    | (?P<opening> \[ (?= (?:[^\[\]]|\[[^\[\]]{{0,200}}+\]){{0,300}}+ {_CLOSING} )
        | ^\[[ xX]\][ ] )
    | (?P<link> {_CLOSING} )
    | (?P<mark> (?<![\w*]) \*{{1,3}}+ (?=[^\s*]) | (?<=[^\s*]) (?:\*{{2,3}}+(?!\d) | \*(?![\w*]))
        | (?<!\w) _{{1,3}}+ (?=[^\s_]) | (?<=[^\s_]) _{{1,3}}+ (?!\w) | ~~ | \\$ )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# A sentence needs a word where these stood.
_STAND_INS = {"code": "code", "address": "link"}
_LISTED = {"address": "link", "footnote": "link"} | {
    k: k for k in ("code", "image", "html", "link")
}
_BLOCKS = {"fence": "code", "code_block": "code", "table_open": "table", "html_block": "html"}
_SENTENCES = re.compile(r"\s*[\"“‘']?[A-Z][^=<>{}_#$\\|]*[.!?:][\"”’')]*\s*")
_BULLET = re.compile(r"(?<!\S)(?:[-*+•]|\d{1,3}[.)])[ \t]+(?=[\"“‘']?[A-Z])")
_OPAQUE = re.compile(r"\s*<(?:script|style|pre|table|svg|[!?])", re.IGNORECASE)
_SPEAKER = re.compile(r"\[[\w ]+\]: *\w+[.?!]+ *")  # "[Ann]: Yes." has a definition's shape.
_SHORTEST_WRAPPED, _LONGEST_WRAPPED = 40, 200


def is_markdown(text: str) -> bool:
    return bool(_FRONT_MATTER.match(text) or _SIGNS.search(text))


def read(prose: Prose, *, keep_lines: bool) -> None:
    # Pasted text has no-break spaces, and markdown-it would replace a NUL.
    source, lines, done = prose.source.replace("\xa0", " ").replace("\0", " "), prose.lines, 0
    if front := _FRONT_MATTER.match(source):
        prose.skip("header", *front.span())
        done = next(number for number, (_, end) in enumerate(lines, 1) if end >= front.end())
    body = "\n" * done + source[lines[done][0] :] if done < len(lines) else ""
    for token in _blocks().parse(body):
        if not token.map or token.map[0] < done or token.type not in ("inline", *_BLOCKS):
            continue
        first, last = token.map
        _list_unread(prose, range(done, first))
        if kind := _skipped_kind(token.type, token.content):
            prose.skip(kind, lines[first][0], lines[last - 1][1])
        else:
            placed = list(_placed(source, lines[first:last], token.content))
            for block in _items(source, placed) if token.type == "code_block" else [placed]:
                _read_block(prose, block, keep_lines or token.type == "html_block")
                prose.separate()
        done = last
    _list_unread(prose, range(done, len(lines)))


@cache
def _blocks() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("table").disable("inline")


def _skipped_kind(block: str, content: str) -> str | None:
    """Markdown takes indented sentences for code, and any that follow a tag for HTML."""
    if block == "inline":
        return "code" if content.startswith("$$") and content.endswith("$$") else None
    if block == "code_block" and _SENTENCES.fullmatch(_BULLET.sub("", content)):
        return None
    return None if block == "html_block" and not _OPAQUE.match(content) else _BLOCKS[block]


def _list_unread(prose: Prose, numbers: range) -> None:
    """Lines with words that no block holds: a link's definition, or lists nested too deeply."""
    for start, end in (prose.lines[number] for number in numbers):
        if _SPEAKER.fullmatch(line := prose.source[start:end]):
            prose.keep(start, end)
            prose.separate()
        elif any(map(str.isalpha, line)):
            prose.skip("link" if "]:" in line else "markup", start, end)


def _placed(source: str, lines: list[Piece], content: str) -> Iterator[Piece]:
    """Where each line of a block's content stands, without the marks of lists and quotations."""
    for (start, end), line in zip(lines, content.split("\n"), strict=False):
        at = source.rfind(line := line.strip(), start, end)
        yield (at, at + len(line)) if at >= 0 else (start, end)


def _items(source: str, lines: list[Piece]) -> list[list[Piece]]:
    """The lines of each item of an indented list, without its bullet."""
    items: list[list[Piece]] = []
    for start, end in lines:
        bullet = _BULLET.match(source, start, end)
        if bullet or not items:
            items.append([])
        items[-1].append((bullet.end() if bullet else start, end))
    return items


def _read_block(prose: Prose, lines: list[Piece], keep_lines: bool) -> None:
    # Blanking what lies between the lines keeps offsets, and lets a link run over a line end.
    source, origin = prose.source, lines[0][0]
    edges = [origin, *(end for _, end in lines)]
    block = "".join(
        _gap(source, before, line, keep_lines).ljust(line[0] - edge) + source[slice(*line)]
        for before, line, edge in zip([None, *lines], lines, edges, strict=False)
    )

    def keep(start: int, end: int) -> None:
        prose.replace(origin + start, origin + end, block[start:end])

    done = 0
    for match in _INLINE.finditer(block):
        kind = match.lastgroup or ""
        start, end = match.span(kind)
        keep(done, start)
        prose.replace(origin + start, origin + end, _STAND_INS.get(kind, ""))
        if kind in _LISTED:
            prose.skip(_LISTED[kind], origin + start + (kind == "link"), origin + end)
        done = end
    keep(done, len(block))


def _gap(source: str, before: Piece | None, line: Piece, keep_lines: bool) -> str:
    """Chat programs and word processors mean a line end where Markdown would ignore it."""
    if before is None:
        return ""
    above = source[slice(*before)]
    broken = above.endswith("\\") or source.startswith("  ", before[1])
    bold = above.endswith(("**", "**:")) and above.startswith("**")
    short = len(above) < _SHORTEST_WRAPPED and above[-1:].isalnum()
    titled = bold or (short and source[line[0] : line[0] + 1].isupper())
    labelled = source.startswith("**", line[0]) and source[line[0] + 2 : line[0] + 3].isupper()
    meant = keep_lines or broken or titled or labelled or len(above) > _LONGEST_WRAPPED
    return "\n" if meant else " "
