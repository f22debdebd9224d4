"""Make a document from two arguments that come as strings, without offsets."""

from collections.abc import Sequence

from tacitly.document import Document, Piece, Relation
from tacitly.errors import TacitlyError
from tacitly.text.sentences import split_sentences


def pair_document(arg1: str, arg2: str, context: Sequence[str] = ()) -> Document:
    """One paragraph of the ``context`` sentences, Arg1 and Arg2, with one unlabelled relation.

    Each argument counts as one sentence, be it a clause or several sentences. A context that
    comes as one string is split into sentences.
    """
    for name, argument in (("arg1", arg1), ("arg2", arg2)):
        if not isinstance(argument, str):
            raise TacitlyError(f"{name} is {argument!r:.40}. Give its text as a string.")
        if not argument.strip():
            raise TacitlyError(f"{name} is empty. Give the text of both arguments.")
    if isinstance(context, str):
        context = [context[start:end] for start, end in split_sentences(context)]
    units = [unit.strip() for unit in (*context, arg1, arg2) if unit.strip()]
    sentences: list[Piece] = []
    start = 0
    for unit in units:
        sentences.append((start, start + len(unit)))
        start += len(unit) + 1
    text = " ".join(units)
    relation = Relation(arg1=[sentences[-2]], arg2=[sentences[-1]])
    return Document(
        text=text, paragraphs=[(0, len(text))], sentences=sentences, relations=[relation]
    )
