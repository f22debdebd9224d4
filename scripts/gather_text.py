"""Write the openly licensed text that `fast` is distilled on, as JSON Lines.

Usage: python scripts/gather_text.py NLTK_DATA/corpora WIKIPEDIA.bz2 text.jsonl

The second file is a dump of English Wikipedia, which needs `pip install mwparserfromhell`.
"""

import bz2
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

import mwparserfromhell

import tacitly
from tacitly.batching import batches
from tacitly.text.sentences import split_sentences

Work = tuple[str, Iterable[str]]
"""A name and paragraphs."""

_WORDS_PER_DOCUMENT = 1500
_WORDS_PER_PAIR = 24
_NOT_PROSE = {"spam", "twitter", "movie-script"}
_BOOKS = ("austen-persuasion", "bryant-stories", "carroll-alice", "chesterton-*")
_REVIEWS_OF_EACH_KIND = 200
_QUOTES = {"``": "“", "''": "”", "-LRB-": "(", "-RRB-": ")"}
_CLITIC = re.compile(r"(?<=\w)’ (?=(?:s|t|m|d|re|ve|ll)\b)")
_JOINS_LEFT = re.compile(r" ([.,;:!?%)\]”]|(?:n['’]t|['’](?:s|m|d|re|ve|ll)?)(?!\w))", re.I)
_JOINS_RIGHT = re.compile(r"([(\[“$#]|(?<=\w)-) ")


def spaced(tokens: Iterable[str]) -> str:
    """NLTK splits off punctuation, so its spacing is restored by rule."""
    text = " ".join(_QUOTES.get(token, token) for token in tokens)
    text = re.sub(r'" (.*?) "', r'"\1"', re.sub(r"(?<=\w) - (?=[a-z])", "-", text))
    text = _JOINS_RIGHT.sub(r"\1", _JOINS_LEFT.sub(r"\1", text.replace("- -", "--")))
    return _CLITIC.sub("’", text)


def blocks(path: Path) -> list[str]:
    return re.split(r"\n\s*\n", path.read_text(encoding="utf-8", errors="replace"))


def masc(folder: Path) -> Iterator[Work]:
    def untagged(block: str) -> str:
        lines = block.strip().splitlines()
        return " ".join(spaced(each.rpartition("_")[0] for each in line.split()) for line in lines)

    for line in sorted((folder / "categories.txt").read_text().splitlines()):
        name, genre = line.split()
        # The Wall Street Journal's articles are PDTB's, on which others will score the model.
        if genre not in _NOT_PROSE and "wsj" not in name.lower() and (folder / name).exists():
            yield f"masc/{name}", map(untagged, blocks(folder / name))


def books(folder: Path) -> Iterator[Work]:
    for path in sorted(path for each in _BOOKS for path in folder.glob(f"{each}.txt")):
        yield f"books/{path.stem}", blocks(path)


def speeches(folder: Path) -> Iterator[Work]:
    for path in sorted(folder.glob("*.txt")):
        if "Reagan" not in path.name:  # He quotes his inaugural address, which is in GDTB's dev.
            yield f"speeches/{path.stem}", path.read_text(encoding="latin-1").splitlines()


def reviews(folder: Path) -> Iterator[Work]:
    """They come in lower case, and without paragraphs."""
    for kind in ("neg", "pos"):
        for path in sorted((folder / kind).glob("*.txt"))[:_REVIEWS_OF_EACH_KIND]:
            lines = path.read_text(encoding="latin-1").splitlines()
            text = " ".join(spaced(line.split()).capitalize() for line in lines)
            yield f"reviews/{path.stem}", [re.sub(r"\bi\b", "I", text)]


def wikipedia(dump: Path) -> Iterator[Work]:
    with bz2.open(dump) as file:
        pages = ElementTree.parse(file).findall("{*}page")
    for page in pages:
        code = re.sub(r"(?s)<ref[^>]*/>|<ref.*?</ref>", "", page.findtext(".//{*}text", ""))
        prose = re.sub(r"(?m)^(?:\[\[(?:File|Image):|[*#:;]).*$", "", code)
        lines = mwparserfromhell.parse(prose).strip_code().splitlines()
        kept = (line for line in lines if line.rstrip().endswith((".", '."')) and "|" not in line)
        yield f"wikipedia/{page.findtext('{*}title')}", kept


def dense(words: list[str]) -> bool:
    """A pupil pays by the word, and is shortest of pairs of neighbouring sentences."""
    return len(words) <= _WORDS_PER_PAIR * (len(split_sentences(" ".join(words))) - 1)


def documents(works: Iterable[Work]) -> Iterator[tacitly.Document]:
    """Long works are cut up, so that each epoch's share holds some of every one."""
    for name, paragraphs in works:
        words = filter(dense, map(str.split, paragraphs))
        for number, part in enumerate(batches(words, size=len, limit=_WORDS_PER_DOCUMENT), 1):
            yield tacitly.Document(id=f"{name}/{number}", text="\n\n".join(map(" ".join, part)))


if __name__ == "__main__":
    nltk, dump, output = map(Path, sys.argv[1:])
    works = chain(
        masc(nltk / "masc_tagged"),
        books(nltk / "gutenberg"),
        speeches(nltk / "state_union"),
        reviews(nltk / "movie_reviews"),
        wikipedia(dump),
    )
    tacitly.write_documents(documents(works), output)
