"""What adapting a model to 500 pairs gains on their corpus, and what it costs on its own.

Usage: python benchmarks/adapting.py MODEL NEW_CORPUS OWN_CORPUS [--genre NAME]

The pairs come from the new corpus's train part, without context. Both corpora are scored on dev.
"""

import argparse
import random
import tempfile
from dataclasses import replace

import tacitly
from tacitly.corpora.pairs import pair_document


def pairs(corpus: tacitly.Corpus, part: str, genre: str | None) -> list[tacitly.Document]:
    found = []
    for document in tacitly.Protocol().select(corpus, part):
        for relation in document.relations:
            if relation.type == "Implicit" and genre in (None, document.genre):
                pair = pair_document(*map(document.text_of, (relation.arg1, relation.arg2)))
                pair.id, pair.relations[0].senses = len(found), relation.senses
                found.append(pair)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "new", "own", "--genre"):
        parser.add_argument(name)
    arguments = parser.parse_args()
    new, own = map(tacitly.read_corpus, (arguments.new, arguments.own))
    shown = random.Random(0).sample(pairs(new, "train", arguments.genre), 500)
    unseen = replace(new, documents=pairs(new, "dev", arguments.genre))
    with tempfile.TemporaryDirectory() as folder:
        table = tacitly.Corpus("table", shown)
        tacitly.train("adapt", table, folder, settings={"start": arguments.model})
        for title, model in (("Before", arguments.model), ("After", folder)):
            loaded = tacitly.load(model)
            for corpus, part in ((unseen, "test"), (own, "dev")):
                scores = tacitly.evaluate(corpus, model=loaded, part=part).scores
                both = scores().macro_f1, scores(level=2).accuracy
                measures = (f"{e.value:.1%} [{e.low:.1%}, {e.high:.1%}]" for e in both)
                print(f"{title}, {scores().relations} relations of {corpus.kind}:", *measures)
            whole = tacitly.evaluate(own, model=loaded, part="dev", end_to_end=True).end_to_end
            lenient = next(each for each in whole if not each.edge_punctuation)
            print(
                f"{title}, from raw text:", {k: v.f1.value for k, v in lenient.components.items()}
            )


if __name__ == "__main__":
    main()
