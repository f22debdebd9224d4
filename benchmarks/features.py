"""How well each feature agrees with the same one from gold relations, and what shuffling does.

Usage: python benchmarks/features.py CORPUS [--model NAME] [--part dev]
"""

import argparse
import random

import pandas
from scipy.stats import wilcoxon

import tacitly
from tacitly import Document


def shuffled(document: Document, generator: random.Random) -> Document:
    """The sentences in any order, in paragraphs of the same sizes."""
    order = iter(generator.sample(document.sentences, len(document.sentences)))
    text, sentences, paragraphs = "", [], []
    for start, end in document.paragraphs:
        opening = len(text)
        for _ in filter(lambda each: start <= each[0] < end, document.sentences):
            words = document.text_of([next(order)])
            sentences.append((len(text), len(text) + len(words)))
            text += f"{words} "
        paragraphs.append((opening, len(text)))
        text += "\n\n"
    return Document(text=text, sentences=sentences, paragraphs=paragraphs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model")
    parser.add_argument("--part", default="dev")
    arguments = parser.parse_args()
    model, generator = tacitly.load(arguments.model), random.Random(0)
    corpus = tacitly.read_corpus(arguments.corpus).documents
    documents = [each for each in corpus if each.split == arguments.part]
    parsed = list(model.pipe((each.text for each in documents), markup="none"))
    mixed = model.pipe(shuffled(each, generator) for each in parsed)
    gold, found, moved = (
        pandas.DataFrame([each.features() for each in group], dtype=float)
        for group in (documents, parsed, mixed)
    )
    print(f"{len(documents)} documents\n")
    print(
        "| Column | Gold mean | Parsed mean | Spearman | Shuffled mean | p |\n" + "|---" * 6 + "|"
    )
    for name in gold:
        varies = min(gold[name].nunique(), found[name].nunique()) > 1
        agreement = f"{gold[name].corr(found[name], method='spearman'):.2f}" if varies else ""
        changes = (moved[name] - found[name]).dropna()
        chance = f"{wilcoxon(changes).pvalue:.3f}" if changes.any() else ""
        means = [f"{each[name].mean():.3f}" for each in (gold, found, moved)]
        print(f"| `{name}` | {means[0]} | {means[1]} | {agreement} | {means[2]} | {chance} |")


if __name__ == "__main__":
    main()
