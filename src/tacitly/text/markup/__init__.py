"""Telling a text's prose from its markup."""

from typing import Literal

from tacitly.document import Markup
from tacitly.text.markup import email, markdown
from tacitly.text.markup.prose import Prose

MarkupMode = Literal["auto", Markup]


def detect(text: str) -> Markup:
    if email.is_email(text):
        return "email"
    return "markdown" if markdown.is_markdown(text) else "none"


def find_prose(text: str, markup: Markup, *, keep_lines: bool) -> Prose:
    """``keep_lines`` keeps the line ends that Markdown would take for spaces."""
    prose = Prose(text)
    if markup == "email":
        email.read(prose)
    else:
        markdown.read(prose, keep_lines=keep_lines)
    return prose
