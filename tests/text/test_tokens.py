from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tacitly.text.tokens import tokenize

FRAGMENTS = [
    *("ferry", "n't", "'s", "U.S.", "1,000", "www.", "https://", "--", "👩‍🎓", "🇳🇴"),
    *" \t\n\u00a0\u00ad\u0301\u200d\0\ud800.,'’_/",
]
# Tokens are cut from text whose white space is evened out.
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=30).map(
    lambda parts: " ".join("".join(parts).split())
)


def words(text):
    return [text[start:end] for start, end in tokenize(text)]


@pytest.mark.parametrize(
    "case",
    [
        "The| ferry| left|.",
        "I| do|n't| know| Ann|’s| boat",
        "The| U.S.| paid| $|1,000.50| at| 10:30|.",
        "See| https://example.org/a?b=c|.",
        "well|-|known| --| wait|...",
        "cafe\u0301| 👩‍🎓|🇳🇴",
        "<|mask|>",
    ],
)
def test_tokens(case):
    assert words(case.replace("|", "")) == [word.strip() for word in case.split("|")]


@settings(max_examples=300)
@given(texts)
def test_tokens_are_ordered_and_cover_every_character_but_spaces(text):
    tokens = tokenize(text)
    assert all(start < end for start, end in tokens)
    assert all(before[1] <= after[0] for before, after in pairwise(tokens))
    assert "".join(words(text)).replace(" ", "") == text.replace(" ", "")
