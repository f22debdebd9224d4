"""Where an implicit relation may hold in raw text."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from tacitly.document import Document, Relation
from tacitly.text.connectives import opens_with_connective


def neighbouring_pairs(document: Document, *, cross_paragraphs: bool = False) -> Iterator[Relation]:
    """Unlabelled relations between neighbouring sentences of a segmented document.

    Pairs whose second sentence opens with a connective are left out, as are pairs with a
    "sentence" that has no letter or digit, such as a row of stars.
    """
    starts = [start for start, _ in document.paragraphs]
    for first, second in pairwise(document.sentences):
        texts = document.text_of([first]), document.text_of([second])
        together = bisect_right(starts, first[0]) == bisect_right(starts, second[0])
        if (
            (together or cross_paragraphs)
            and all(any(map(str.isalnum, text)) for text in texts)
            and not opens_with_connective(texts[1])
        ):
            yield Relation(type="Implicit", arg1=[first], arg2=[second])
