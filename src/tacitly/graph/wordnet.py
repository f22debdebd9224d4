"""Lemmas and common senses of a word, from the shipped table of WordNet 3.0 (Miller 1995)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from tacitly.graph.shipped import FOLDER, read_shipped

TABLE = FOLDER / "wordnet.json.gz"
TABLE_VERSION = 1

ENDINGS: dict[str, list[tuple[str, str]]] = {
    "noun": [
        *[("s", ""), ("ies", "y"), ("men", "man")],
        *[(f"{hiss}es", hiss) for hiss in ("s", "x", "z", "ch", "sh")],
    ],
    "verb": [
        *[("s", ""), ("ies", "y"), ("es", "")],
        *[(ending, stem) for ending in ("ed", "ing") for stem in ("e", "")],
    ],
    "adj": [(ending, stem) for ending in ("er", "est") for stem in ("e", "")],
    "adv": [],
}
"""For each part of speech, regular endings and what stands for them in the lemma."""

_LIKELY_SHARE = 0.1


@dataclass(frozen=True)
class Entry:
    """What a word may be, out of context. A word that WordNet lacks is its own lemma."""

    lemmas: frozenset[str]
    senses: frozenset[str]
    parts: dict[str, float]
    """The share of its uses in each part of speech; empty if WordNet lacks it."""
    uses: int
    """How often it was tagged in WordNet's sample of running text, smoothed."""
    plural: bool
    category: str
    """As a noun: person, group, place, thing, measure or abstract. Empty if it is no noun."""


@dataclass(frozen=True)
class _Reading:
    part: str
    lemma: str
    uses: int
    senses: list[str]


@lru_cache(maxsize=20_000)
def look_up(word: str) -> Entry:
    """Describe a lower-case word. With no tagger to choose a reading, keep all likely ones."""
    readings = list(_readings(word))
    total = sum(reading.uses for reading in readings)
    likely = [reading for reading in readings if reading.uses >= _LIKELY_SHARE * total]
    parts: dict[str, float] = {}
    for reading in readings:
        parts[reading.part] = parts.get(reading.part, 0) + reading.uses / total
    nouns = [reading for reading in readings if reading.part == "noun"]
    noun = max(nouns, key=lambda reading: reading.uses).lemma if nouns else ""
    return Entry(
        lemmas=frozenset([word, *(reading.lemma for reading in likely)]),
        senses=frozenset(sense for reading in likely for sense in reading.senses),
        parts=parts,
        uses=total,
        plural=noun not in ("", word) or word == "people",
        category=noun and _categories().get(noun, "abstract"),
    )


def _readings(word: str) -> Iterator[_Reading]:
    for part, lemmas in _table()["lemmas"].items():
        for lemma in dict.fromkeys([word, *_stems(word, part)]):
            if lemma in lemmas:
                uses, *senses = lemmas[lemma].split()
                # Most lemmas were never tagged; adding one leaves them a share.
                yield _Reading(part, lemma, int(uses) + 1, senses)


def _stems(word: str, part: str) -> list[str]:
    return _table()["irregular"][part].get(word) or [
        word.removesuffix(ending) + stem for ending, stem in ENDINGS[part] if word.endswith(ending)
    ]


@cache
def _categories() -> dict[str, str]:
    listed = _table()["categories"]
    return {noun: category for category, nouns in listed.items() for noun in nouns.split()}


@cache
def _table() -> dict[str, Any]:
    return read_shipped(TABLE, version=TABLE_VERSION)
