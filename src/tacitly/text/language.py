"""Noticing a text that is not English."""

import re
from functools import cache
from typing import Any

NOT_ENGLISH = "This text does not seem to be English"

_SAMPLE = 6000
_WORD = re.compile(r"[^\W\d_]+")
# A fifth of English prose, and rare in other languages.
_ENGLISH = frozenset(
    "the and of that with you this it for are have from they were what which not but be she his "  # noqa: SIM905
    "their would there been has had".split()
)
_FEWEST_LETTERS = 30
_DOUBT = 0.001


def other_language(text: str) -> str | None:
    """The code of a text's language, if that is surely not English. Only its middle is read."""
    middle = max(0, (len(text) - _SAMPLE) // 2)
    words = _WORD.findall(text[middle : middle + _SAMPLE].lower())
    letters = "".join(words)
    # Loading the model takes longer than parsing a page, and most texts can do without it.
    if sum(word in _ENGLISH for word in words) >= 0.1 * len(words):
        return None
    if len(letters.encode(errors="replace")) < _FEWEST_LETTERS:
        return None
    chances = dict(_identifier().rank(" ".join(words)))
    return str(max(chances, key=chances.__getitem__)) if chances["en"] < _DOUBT else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
