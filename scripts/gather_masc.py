"""Write the text that `fast` is distilled on, besides GDTB: most of MASC, as JSON Lines.

Usage: python scripts/gather_masc.py NLTK_DATA/corpora/masc_tagged masc.jsonl

NLTK's copy has one tagged sentence a line, so the spacing of its punctuation is restored by rule.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import tacitly

_NOT_PROSE = {"spam", "twitter", "movie-script"}
# A few long documents would otherwise be most of the text.
_MOST_WORDS = 7000
_QUOTES = {"``": "“", "''": "”", "-LRB-": "(", "-RRB-": ")"}
_CLITIC = re.compile(r"(?<=\w)’ (?=(?:s|t|m|d|re|ve|ll)\b)")
_JOINS_LEFT = re.compile(r" ([.,;:!?%)\]”]|(?:n['’]t|['’](?:s|m|d|re|ve|ll)?)(?!\w))", re.I)
_JOINS_RIGHT = re.compile(r"([(\[“$#]|(?<=\w)-) ")


def sentence(line: str) -> str:
    words = (token.rpartition("_")[0] for token in line.split())
    text = " ".join(_QUOTES.get(word, word) for word in words)
    text = re.sub(r'" (.*?) "', r'"\1"', re.sub(r"(?<=\w) - (?=[a-z])", "-", text))
    text = _JOINS_RIGHT.sub(r"\1", _JOINS_LEFT.sub(r"\1", text.replace("- -", "--")))
    return _CLITIC.sub("’", text)


def paragraphs(path: Path) -> Iterator[str]:
    words = 0
    for block in re.split(r"\n\s*\n", path.read_text(errors="replace")):
        if words < _MOST_WORDS and block.strip():
            yield " ".join(map(sentence, block.strip().splitlines()))
            words += len(block.split())


def documents(folder: Path) -> Iterator[tacitly.Document]:
    for line in sorted((folder / "categories.txt").read_text().splitlines()):
        name, genre = line.split()
        path = folder / name
        # The Wall Street Journal's articles are PDTB's, on which others will score the model.
        if genre not in _NOT_PROSE and "wsj" not in name.lower() and path.exists():
            yield tacitly.Document(id=name, genre=genre, text="\n\n".join(paragraphs(path)))


if __name__ == "__main__":
    tacitly.write_documents(documents(Path(sys.argv[1])), sys.argv[2])
