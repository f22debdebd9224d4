"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

_TEXT, _MODEL, _FILTERS = "Reading", "Model", "Filters"


def _option(panel: str, text: str, *names: str, metavar: str | None = None) -> object:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel)


Inputs = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...",
        help="Text, Markdown, HTML, .docx or .eml files; folders; tables, JSON Lines or Parquet "
        "with a text column; or - for standard input.",
    ),
]
Output = Annotated[
    Path | None, typer.Option(metavar="PATH", help="Write here instead of to standard output.")
]

Model = Annotated[
    str | None, _option(_MODEL, "default, fast, ctnet, a folder or a Hub id.", metavar="NAME")
]
Device = Annotated[
    str | None, _option(_MODEL, "Such as cpu or cuda:1. By default, any GPU.", metavar="NAME")
]
Precision = Annotated[
    Literal["auto", "int8", "float32", "bfloat16", "float16"],
    _option(_MODEL, "What the encoder computes in. By default, the fastest."),
]

Encoding = Annotated[
    str | None, _option(_TEXT, "The input's character set, if it is misread.", metavar="NAME")
]
TextColumn = Annotated[
    str, _option(_TEXT, "The column or field that holds the text.", metavar="NAME")
]
Markup = Annotated[
    Literal["auto", "none", "markdown", "email"],
    _option(_TEXT, "Set aside what is not prose in such text. By default, detect which."),
]
Paragraphs = Annotated[
    Literal["auto", "blank-line", "line"],
    _option(_TEXT, "What ends a paragraph: a blank line, any line end, or detect which."),
]
CrossParagraphs = Annotated[
    bool, _option(_TEXT, "Seek relations between paragraphs too.", "--cross-paragraphs")
]
SkipNonEnglish = Annotated[
    bool, _option(_TEXT, "Seek no relations in other languages.", "--skip-non-english")
]

Types = Annotated[
    list[str] | None,
    _option(_FILTERS, "Keep only such as Implicit. Repeatable.", "--type", metavar="NAME"),
]
Senses = Annotated[
    list[str] | None,
    _option(_FILTERS, "Keep only such as Cause or Comparison. Repeatable.", metavar="NAME"),
]
MinConfidence = Annotated[
    float, _option(_FILTERS, "Keep only relations at least this sure.", metavar="0..1")
]
