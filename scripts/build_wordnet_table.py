"""Derive the package's table of lemmas and common senses from WordNet 3.0.

Usage: python scripts/build_wordnet_table.py WORDNET_FOLDER
"""

import argparse
from collections import Counter
from pathlib import Path

from tacitly.files import write_text
from tacitly.graph import wordnet
from tacitly.graph.shipped import write_shipped

# Sense keys number the parts of speech; 5 is a satellite adjective.
PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
# By the number of the lexicographer file. Nouns of the other files count as abstract.
CATEGORIES = {
    **dict.fromkeys((5, 6, 8, 13, 17, 20, 27), "thing"),
    **dict.fromkeys((23, 28), "measure"),
    14: "group",
    15: "place",
    18: "person",
}
COMMON_SHARE = 0.1
"""A sense other than the first is kept if it has this share of its lemma's tagged uses."""


def read_rows(path: Path) -> list[list[str]]:
    """Split each line into fields, leaving out the indented licence."""
    lines = path.read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith(" ")]


def read_licence(folder: Path) -> str:
    lines = (folder / "index.noun").read_text("utf-8").splitlines()
    return "".join(f"{line.strip().partition(' ')[2]}\n" for line in lines if line.startswith(" "))


def read_uses(folder: Path) -> Counter[tuple[str, str, int]]:
    """How often each (part of speech, lemma, sense number) was tagged in running text."""
    uses: Counter[tuple[str, str, int]] = Counter()
    for key, number, count in read_rows(folder / "cntlist.rev"):
        lemma, _, place = key.partition("%")
        uses[PARTS[place[0]], lemma, int(number)] += int(count)
    return uses


def read_lemmas(folder: Path, part: str, uses: Counter[tuple[str, str, int]]) -> dict[str, str]:
    """Give each one-word lemma its count of uses, then the common senses that it shares."""
    totals, common = {}, {}
    for lemma, _, n_senses, *rest in read_rows(folder / f"index.{part}"):
        if lemma.isalpha():
            senses = rest[-int(n_senses) :]
            counts = [uses[part, lemma, number] for number in range(1, len(senses) + 1)]
            totals[lemma] = sum(counts)
            least = max(1, COMMON_SHARE * totals[lemma])
            later = zip(senses[1:], counts[1:], strict=True)
            common[lemma] = [senses[0], *(sense for sense, count in later if count >= least)]
    members = Counter(sense for senses in common.values() for sense in senses)
    shared = [sense for sense, count in members.items() if count > 1]
    names = {sense: f"{part}.{number}" for number, sense in enumerate(shared)}
    return {
        lemma: " ".join([str(totals[lemma]), *(names[sense] for sense in senses if sense in names)])
        for lemma, senses in common.items()
    }


def read_categories(folder: Path) -> dict[str, str]:
    """List the one-word nouns by the category of their first sense."""
    files = {sense: int(file) for sense, file, *_ in read_rows(folder / "data.noun")}
    nouns: dict[str, list[str]] = {category: [] for category in CATEGORIES.values()}
    for lemma, _, n_senses, *rest in read_rows(folder / "index.noun"):
        if lemma.isalpha() and (category := CATEGORIES.get(files[rest[-int(n_senses)]])):
            nouns[category].append(lemma)
    return {category: " ".join(lemmas) for category, lemmas in nouns.items()}


def read_irregular(folder: Path, part: str) -> dict[str, list[str]]:
    irregular: dict[str, list[str]] = {}
    for form, *lemmas in read_rows(folder / f"{part}.exc"):
        if form.isalpha():
            irregular.setdefault(form, []).extend(lemmas)
    return irregular


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds index.noun, noun.exc, cntlist.rev, ...")
    parser.add_argument("--output", type=Path, default=wordnet.TABLE)
    arguments = parser.parse_args()
    folder, uses = arguments.folder, read_uses(arguments.folder)
    table = {
        "lemmas": {part: read_lemmas(folder, part, uses) for part in wordnet.ENDINGS},
        "categories": read_categories(folder),
        "irregular": {part: read_irregular(folder, part) for part in wordnet.ENDINGS},
    }
    write_shipped(arguments.output, table, version=wordnet.TABLE_VERSION)
    write_text(arguments.output.with_name("LICENSE.wordnet"), read_licence(folder))


if __name__ == "__main__":
    main()
