"""Tell whether a sentence states its relation to the text before it."""

import regex

from tacitly.text.lines import LIST_NUMBER

# Enough for an opening clause, and it bounds the work on any sentence.
_REACH = 400
_EMPHASIS = regex.compile(r"[*_]")

_ALWAYS = """
    accordingly, additionally, afterward, afterwards, also, alternatively, and, as an alternative,
    as an example, at the same time, but, by comparison, by contrast, by then, consequently,
    conversely, even so, even then, eventually, finally, for example, for instance, for one thing,
    furthermore, hence, in any case, in any event, in brief, in fact, in other words, in particular,
    in short, in sum, in summary, in the meantime, in turn, indeed, lastly, likewise, meantime,
    meanwhile, moreover, nevertheless, nonetheless, nor, on the contrary, on the other hand, or,
    otherwise, plus, simultaneously, subsequently, then, thereafter, thereby, therefore, thus,
    to that end, ultimately, whereas
"""
# Without a pause, or a subject straight after, these modify the next word: "Still waters run deep".
_BEFORE_A_CLAUSE = """
    after all, besides, earlier, further, in the end, later, later on, next, overall, previously,
    rather, regardless, separately, similarly, specifically, still
"""
# Connectives unless these words follow.
_EXCEPT_BEFORE = {
    "as a consequence": "of",
    "as a result": "of",
    "however": "many|much|long|hard|far|often|good|bad|big|small|large",
    "in addition": "to",
    "in comparison": "to|with",
    "in contrast": "to|with",
    "instead": "of",
    "so": "many|much|few|little|far|long|often|called|sorry|glad|good|nice|happy|great",
    "thus": "far",
    "yet": "another|again|more",
}


def _any_of(phrases: str) -> str:
    return "|".join(" ".join(phrase.split()) for phrase in phrases.split(","))


_PAUSE = r" ?[,:;.!?…—–]| -"
_SUBJECT = r"(?:i|you|he|she|it|we|they|there)\b"
_EXCEPTIONS = "|".join(rf"{phrase} (?:{after})" for phrase, after in _EXCEPT_BEFORE.items())
_USES = (
    rf"(?:{_any_of(_ALWAYS)}|{'|'.join(_EXCEPT_BEFORE)})\b(?![-'’]\w)",
    rf"(?:{_any_of(_BEFORE_A_CLAUSE)})(?:{_PAUSE}| {_SUBJECT})",
    # A subordinator relates the two clauses of its own sentence, unless a pause cuts it loose
    # ("Although, it was warm") or there is only one ("Because it rained").
    rf"(?:although|though|because|cause|cos|cuz|unless)(?:{_PAUSE})",
    r"(?:although|because|as long as|unless) (?!of\b)[^,]*$",
    rf"(?:cause|cos|cuz) (?:{_SUBJECT}|that|if)",
    r"for (?:i|he|she|we|they|there)\b",
)
_OPENING = regex.compile(
    rf"\W*?(?:{LIST_NUMBER})?\W*+(?!(?:{_EXCEPTIONS})\b)(?:{'|'.join(_USES)})",
    regex.IGNORECASE,
)


def opens_with_connective(sentence: str) -> bool:
    """Whether ``sentence`` opens with a connective that ties it to an earlier sentence.

    "But it rained" does. "So many came" does not, nor does "If it rains, we stay", whose
    connective ties its own two clauses.
    """
    return bool(_OPENING.match(" ".join(_EMPHASIS.sub("", sentence.lstrip()[:_REACH]).split())))
