"""Cut one paragraph into sentences."""

import sentencex

from tacitly.document import Piece


def split_sentences(text: str) -> list[Piece]:
    """The sentences of one paragraph."""
    return [
        (found["start_index"], found["start_index"] + len(found["text"].rstrip()))
        for found in sentencex.get_sentence_boundaries("en", text.replace("\n", " "))
        if found["text"].strip()
    ]
