"""Give a document its paragraphs and sentences."""

from typing import Literal

import regex
import sentencex

from tacitly.document import Document, Piece

ParagraphMode = Literal["auto", "blank-line", "line"]


def segment(document: Document, *, paragraphs: ParagraphMode = "auto") -> Document:
    """Return the document with paragraphs and sentences, keeping those that it came with."""
    text = document.text
    blocks = document.paragraphs or [
        match.span() for match in regex.finditer(r"\S(?:\S|\s(?<!\n\s*\n))*(?<=\S)", text)
    ]
    sentences: list[Piece] = document.sentences or [
        (start + found["start_index"], start + found["start_index"] + len(found["text"].rstrip()))
        for start, end in blocks
        for found in sentencex.get_sentence_boundaries("en", text[start:end].replace("\n", " "))
        if found["text"].strip()
    ]
    return document.model_copy(update={"paragraphs": blocks, "sentences": sentences})
