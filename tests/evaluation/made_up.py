"""Small gold corpora, and systems that answer them."""

from tacitly.corpora import Corpus
from tacitly.document import Document, Relation
from tacitly.evaluation import Protocol, evaluate


def document(*relations, id="a", **fields):
    """Sentence i + 1 relates to sentence i by ``relations[i]``: senses, or a relation's fields."""
    text, sentences = "", []
    for number in range(len(relations) + 1):
        sentence = f"Boat {number} of {id} sailed."
        sentences.append((len(text), len(text) + len(sentence)))
        text += f"{sentence} "
    made = [
        Relation(**{"arg1": [sentences[index]], "arg2": [sentences[index + 1]], **_fields(given)})
        for index, given in enumerate(relations)
        if given is not None
    ]
    return Document(id=id, text=text, sentences=sentences, relations=made, **fields)


def _fields(given):
    return {"senses": given.split("|")} if isinstance(given, str) else given


def documents(rows, **fields):
    return [document(*row, id=f"d{index}", **fields) for index, row in enumerate(rows)]


def corpus(*documents):
    return Corpus("jsonl", list(documents))


def score(gold, predicted, /, **protocol):
    """Score one document's worth of answers."""
    return evaluate(
        corpus(document(*gold)), predictions=[document(*predicted)], protocol=Protocol(**protocol)
    )


def save(path, documents):
    path.write_text("".join(f"{each.to_json()}\n" for each in documents), encoding="utf-8")
    return path


class Guesser:
    """Stands in for a parser: always gives one sense, and remembers what it was shown."""

    name = "guesser"
    linker = None

    def __init__(self, sense="Reason", context="preceding", **protocol):
        self.sense, self.context, self.protocol = sense, context, Protocol(**protocol)

    def label(self, documents, *, context):
        self.shown, self.shown_context = list(documents), context
        for each in self.shown:
            relations = [
                Relation(**{**relation.to_dict(), "senses": [self.sense]})
                if relation.type != "EntRel"
                else relation
                for relation in each.relations
            ]
            yield each.model_copy(update={"relations": relations})

    def pipe(self, documents):
        self.shown = list(documents)
        for each in self.shown:
            yield document(*[self.sense] * (each.text.count(".") - 1), id=each.id)
