"""Words and punctuation marks, as offsets."""

import regex

from tacitly.document import Piece

_LETTER = r"[\p{L}\p{N}][\p{M}\u00ad]*"
_CLITIC = r"(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b"
_TOKEN = regex.compile(
    rf"""
    (?:https?://|www\.)\S*[\w/]        # a web address, without the punctuation after it
    | (?:\p{{L}}\.){{2,}}              # U.S., e.g.
    | \d+(?:[.,:]\d+)+                 # 1,000.5 and 10:30
    | (?<=\w){_CLITIC}
    | (?:(?!(?<=\w){_CLITIC}){_LETTER})+
    | \.{{2,}} | -{{2,}} | _+
    | \p{{RI}}{{1,2}}                  # a flag; \X would take quadratic time on a run of them
    | \p{{GCB=Prepend}}                # \X would join the space after it
    | (?=[^\s\x1c-\x1f])\X             # anything else; an emoji of several code points is one
    """,
    regex.VERBOSE | regex.IGNORECASE,
)


def tokenize(text: str) -> list[Piece]:
    """Cut ``text`` into tokens. Every character but white space belongs to exactly one."""
    return [match.span() for match in _TOKEN.finditer(text)]
