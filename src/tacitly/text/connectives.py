"""Tell whether a sentence states its relation to the text before it."""

import regex

_OPENING = regex.compile(
    r"\W*(?:and|but|or|so|yet|then|also|however|thus|therefore|instead|for example)\b",
    regex.IGNORECASE,
)


def opens_with_connective(sentence: str) -> bool:
    """Whether ``sentence`` opens with an explicit discourse connective."""
    return bool(_OPENING.match(sentence))
