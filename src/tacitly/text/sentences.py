"""Cut text into sentences.

sentencex knows abbreviations and initials. It is asked about one possible ending at a time, and
shown only the words around it, without quotation marks. So it cuts inside quotations, takes
linear time, and has no say in offsets.
"""

from collections.abc import Iterator
from itertools import pairwise

import regex
import sentencex

from tacitly.document import Piece
from tacitly.text.lines import OPENERS, trim, unwrap

_REACH = 60
"""How many characters on each side of an ending are looked at."""

_CLOSER = r"[\p{Pe}\p{Pf}\"'*_]"
_CITATION = r"\[(?:[\d,–\- ]{1,20}|[a-z]|note \d{1,3}|[a-z ]{1,30} needed|\.\.\.|…)\]"
_FOOTNOTE = r"(?<=\p{Ll}{3}\.)\d{1,3}|[⁰¹²³⁴-⁹]"
_EMOJI = r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])[^©®™]|[:;]-?[()DP](?!\w)"
_EMOJI_PART = r"[\p{Emoji_Modifier}\ufe0f\u200d]"
_ENDING = regex.compile(
    rf"""
    # A bracketed aside belongs to the sentence around it.
    (?<=[\w,]\s) \( [^()]{{0,200}} \w (?=[^\w(]{{0,3}}\)) (*SKIP)(*FAIL)
    | (?: (?P<stop> [\p{{Sentence_Terminal}}…]++ (?:\s++\.(?!\w))*+ ) | {_EMOJI} )
      (?P<closers> {_CLOSER}*+ )
      (?: {_CLOSER} | {_FOOTNOTE} | {_CITATION} | \s++{_CITATION}(?!\s++\p{{Ll}})
        | \s*+(?:{_EMOJI}) | {_EMOJI_PART} )*+
      (*SKIP) \s++  # Never start again inside a run of marks, which would take quadratic time.
    """,
    regex.VERBOSE,
)
# Quotation marks, brackets and emphasis; and surrogates, which sentencex cannot take.
_HIDDEN = regex.compile(r"[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\"'*_\p{Cs}](?<!\w['’](?=\w))")
_WORD = regex.compile(r"\w+")

_NUMBERING = regex.compile(
    r"\W*(?:(?:Fig\.|Figure|Table|Chapter|Step) )?(?:\d{1,3}(?:\.\d+)*|[A-Za-z]|[IVX]+|[ivx]+|P\.S)"
    r"|.*: 1"
)
_NEVER_LAST = regex.compile(
    r"Mrs?|Ms|Mx|Dr|Prof|vs?|cf|viz|e\.?g|i\.?e|approx|ca|incl|esp|eds?|pp?|vols?|ch|eq"
)
_MEASURE = regex.compile(r"\d ?(?:lbs?|oz|ft|in|yds?|mi|sq|pct|tb?sp|hrs?|mins?|secs?|yrs?)$")
_SPEECH_TAG = regex.compile(
    r"(?:\p{Lu}[\w.]* ){1,3}(?:(?:says?|said|asks?|asked|cried|replied|shouted)\b|\w+ed[.,])"
)


def split_sentences(text: str) -> list[Piece]:
    """Cut ``text`` into trimmed sentences, which cover every character but white space.

    A sentence runs across a line end only where the text was wrapped.
    """
    sentences = []
    for block in unwrap(text):
        for line in block:
            cuts = [line.start + cut for cut in _cuts(line.content)]
            sentences += trim(text, pairwise([line.start, *cuts, line.end]))
    return sentences


def _cuts(line: str) -> Iterator[int]:
    start = 0
    for ending in _ENDING.finditer(line):
        before = _plain(line[max(start, ending.start() - _REACH) : ending.start()])
        after = _plain(line[ending.end() : ending.end() + _REACH])
        if _ends_sentence(before, ending["stop"], after, closed=bool(ending["closers"])):
            start = ending.end()
            yield start


def _plain(text: str) -> str:
    return " ".join(_HIDDEN.sub("", text).split())


def _ends_sentence(before: str, stop: str | None, after: str, *, closed: bool) -> bool:
    """Judge one ending. ``stop`` is None for an emoji; ``closed`` is for a quotation or bracket."""
    next_word = _WORD.search(after)
    if not next_word or not _WORD.search(before):
        return False
    last, first = before.split()[-1], next_word[0]
    if stop is None:
        return first in OPENERS
    if stop == "." and (_NUMBERING.fullmatch(before) or _NEVER_LAST.fullmatch(last)):
        return False
    if closed and stop != "." and _SPEECH_TAG.match(after):  # "Why?" Ann asked.
        return False
    # Chat starts sentences with a small letter, but so does what follows "Yahoo!" or "well...".
    trails_off = stop.count(".") > 1 or "…" in stop
    if first.islower() and (closed or trails_off or not last.islower() or _MEASURE.search(before)):
        return False
    # sentencex takes "me", "no" and "miss" for abbreviations wherever they stand.
    ordinary = len(last) > 1 and last.isalpha() and (last.islower() or last == "No")
    if first in OPENERS or (ordinary and first[0].isupper()):
        return True
    found = sentencex.get_sentence_boundaries("en", f"{before}{stop} {after}")
    return any(sentence["start_index"] - len(before + stop) in (0, 1) for sentence in found)
