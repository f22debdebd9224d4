"""Write the passages of data/sketches as a corpus, in JSON Lines.

Usage: python scripts/gather_sketches.py sketches.jsonl
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import tacitly

_FOLDER = Path(__file__).parents[1] / "data" / "sketches"
_HELD_OUT = 8
_SIGNAL = re.compile(r"(.*?)([\[{])(.+?)[\]}](.*)")
_TYPES = {"[": "AltLex", "{": "Explicit"}


def relation(label: str, arg1: tuple[int, int], start: int, line: str) -> tacitly.Relation:
    """How the sentence ``line``, which will stand at ``start``, relates to the one before."""
    if not (marked := _SIGNAL.fullmatch(line)):
        named = {"type": label} if label in ("EntRel", "Hypophora") else {"senses": [label]}
        return tacitly.Relation(arg1=[arg1], arg2=[(start, start + len(line))], **named)
    before, bracket, words, after = marked.groups()
    first = start + len(before)
    last = first + len(words)
    end = last + len(after)
    sides = {
        before: (start, start + len(before.rstrip(" ,"))),
        after: (end - len(after.lstrip(" ,:")), end),
    }
    return tacitly.Relation(
        type=_TYPES[bracket],
        arg1=[arg1],
        arg2=[piece for text, piece in sides.items() if any(map(str.isalnum, text))],
        connective=tacitly.Connective(text=words, spans=[(first, last)]),
        senses=[label],
    )


def document(genre: str, number: int, passage: str) -> tacitly.Document:
    text, *lines = passage.splitlines()
    sentences, relations = [(0, len(text))], []
    for label, line in (each.split(" | ") for each in lines):
        start = len(text) + 1
        relations.append(relation(label, sentences[-1], start, line))
        text += " " + re.sub(r"[\[\]{}]", "", line)
        sentences.append((start, len(text)))
    return tacitly.Document(
        id=f"{genre}-{number}",
        genre=genre,
        split="train" if number % _HELD_OUT else "dev",
        text=text,
        sentences=sentences,
        relations=relations,
        annotated=["sentences"],
    )


def documents() -> Iterator[tacitly.Document]:
    for path in sorted(_FOLDER.glob("*.txt")):
        passages = path.read_text(encoding="utf-8").strip().split("\n\n")
        yield from (document(path.stem, *each) for each in enumerate(passages, 1))


if __name__ == "__main__":
    tacitly.write_documents(documents(), sys.argv[1])
