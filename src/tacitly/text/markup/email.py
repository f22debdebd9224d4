"""The prose of an email: what its writer wrote, without headers, quoted replies and signature."""

import re
from itertools import groupby, pairwise, takewhile

from tacitly.text.markup.prose import Prose

_HEADER = re.compile(r"[A-Za-z][\w-]*:(?: |$)")
_USUAL_HEADER = re.compile(r"\*{0,2}(?:From|To|Cc|Subject|Date|Sent|Message-ID):", re.I)
_ATTRIBUTION = re.compile(r"(?:On |.{0,100}@).{0,300} (?:wrote|writes):")
# Without one, "On 5 May 1863, Lincoln wrote:" is an essay's.
_TIME_OR_ADDRESS = re.compile(r"\d:\d\d|\w@\w")
_DIVIDER = re.compile(
    r"-{2,} ?(?:Original|Forwarded) message ?-{2,}|Begin forwarded message:", re.I
)
_FOOTER = re.compile(r"--|Sent from my [\w ]{1,30}|Get Outlook for \w+")
_GREETING = re.compile(r"(?:Hi|Hello|Hey|Dear|Good \w+)\b[\w .&/-]{0,50}[,:!]?")
_FAREWELL = re.compile(
    r"(?:(?:(?:all the|very|with) )?(?:best|kind|warm|warmest)(?: regards| wishes)?|regards|cheers"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|sincerely yours|(?:many )?thanks(?: again)?"
    r"|thank you)[,.!]?",
    re.I,
)
_DISCLAIMER = re.compile(
    r"confidentiality notice|disclaimer:|(?:this|the (?:information|contents?) .{0,30}this) "
    r"(?:e-?mail|message|communication)\b.{0,80}\b"
    r"(?:confidential|privileged|intended (?:only|solely))",
    re.I,
)
_FENCE = re.compile(r"\s*+`{3,}+[^`]*")
_POSTSCRIPT = re.compile(r"P\.? ?S\b")
_SIGNATURE_LINES = 10
_SIGNATURE_WORDS = 10


def is_email(text: str) -> bool:
    if len(text) > 1_000_000:  # A book may well hold a letter.
        return False
    outside = _without_code(text.splitlines())  # A manual may show an email in a fence.
    lines = [line.strip() for line in outside]
    written = [line for line in lines if line]
    if not written:
        return False
    kinds = set(_kinds(lines))
    greets = bool(_GREETING.fullmatch(written[0]))
    signed = "-- " in outside[1:] or any(map(_FOOTER.fullmatch, written[-1:]))
    quotes = any(_opens_quote(lines, at) for at in range(len(lines)))
    signed = signed or any(map(_DISCLAIMER.match, written[1:]))
    return quotes or signed or "header" in kinds or (greets and kinds != {"prose"})


def read(prose: Prose) -> None:
    texts = [prose.source[start:end].strip() for start, end in prose.lines]
    kinds = _kinds(_without_code(texts))
    for at in _fenced(texts):
        kinds[at] = "quote" if kinds[at] == "quote" else "code"
    for kind, run in groupby(zip(kinds, prose.lines, strict=True), key=lambda each: each[0]):
        lines = [line for _, line in run]
        if kind == "prose":
            prose.keep(lines[0][0], lines[-1][1])
            prose.separate()
        else:
            prose.skip(kind, lines[0][0], lines[-1][1])


def _fenced(lines: list[str]) -> set[int]:
    """The lines of code, with their fences. A fence that is never closed holds none."""
    fences = [at for at, line in enumerate(lines) if _FENCE.fullmatch(line)]
    pairs = zip(fences[::2], fences[1::2], strict=False)
    return {at for first, last in pairs for at in range(first, last + 1)}


def _without_code(lines: list[str]) -> list[str]:
    fenced = _fenced(lines)
    return ["" if at in fenced else line for at, line in enumerate(lines)]


def _kinds(lines: list[str]) -> list[str]:
    """What each line is."""
    body = _body_start(lines)
    kinds = ["header"] * body + ["quote" if line[:1] == ">" else "prose" for line in lines[body:]]
    for at in range(body, len(lines)):
        count = _attribution_lines(lines, at)
        below = next((line for line in lines[at + count : at + count + 3] if line), "")
        if count and below.startswith(">"):
            kinds[at : at + count] = ["quote"] * count
        elif _opens_quote(lines, at):
            start = at - (at > body and lines[at - 1].startswith("_____"))
            kinds[start:] = ["quote"] * (len(lines) - start)  # It is quoted without marks.
            break
    # A signature may end each run of prose, and a postscript starts a new one.
    edges = [
        at
        for at, line in enumerate(lines)
        if at == 0 or kinds[at] != kinds[at - 1] or _POSTSCRIPT.match(line)
    ]
    for start, end in pairwise([*edges, len(lines)]):
        if kinds[start] == "prose":
            first = start + _signature_start(lines[start:end])
            kinds[first:end] = ["signature"] * (end - first)
    return kinds


def _body_start(lines: list[str]) -> int:
    end = next((at for at, line in enumerate(lines) if not line), len(lines))
    usual = [at for at, line in enumerate(lines[:end]) if _USUAL_HEADER.match(line)]
    if not usual or not (_HEADER.match(lines[0]) or lines[0].startswith("From ")):
        return 0
    if len(usual) < 2 and not lines[0].lower().startswith("subject:"):
        return 0
    # A pasted email may lack the blank line below its headers.
    return 1 + max(at for at in range(end) if at in usual[-1:] or _HEADER.match(lines[at]))


def _attribution_lines(lines: list[str], at: int) -> int:
    """How many lines "On Monday, Ann wrote:" takes up here, if any."""
    if lines[at].startswith(">") or not any(line.endswith(":") for line in lines[at : at + 2]):
        return 0
    if _ATTRIBUTION.fullmatch(lines[at]):
        return 1
    unfinished = lines[at].startswith("On ") and not lines[at].endswith((".", "!", "?"))
    wrapped = unfinished and _ATTRIBUTION.fullmatch(" ".join(lines[at : at + 2]))
    return 2 if wrapped else 0


def _opens_quote(lines: list[str], at: int) -> bool:
    """Whether a mail program has put another message below this line."""
    attribution = " ".join(lines[at : at + _attribution_lines(lines, at)])
    if _TIME_OR_ADDRESS.search(attribution) or _DIVIDER.fullmatch(lines[at]):
        return True
    if not lines[at].lstrip("*").startswith("From:"):
        return False
    # A memo and a ticket have such lines too, but no address.
    block = list(takewhile(_USUAL_HEADER.match, lines[at : at + 6]))
    return len(block) > 2 and any("@" in line or "Sent:" in line[:7] for line in block)


def _signature_start(lines: list[str]) -> int:
    """The first line of the signature that ends some prose, or else the number of lines."""
    written = [at for at, line in enumerate(lines) if line]
    end = next((at for at in written[1:] if _DISCLAIMER.match(lines[at])), len(lines))
    last = [at for at in written if at < end][-_SIGNATURE_LINES:]
    farewell = max((at for at in last if _FAREWELL.fullmatch(lines[at])), default=-1)
    end = next((at for at in last if at > farewell and _FOOTER.fullmatch(lines[at])), end)
    below = [lines[at].split() for at in last if farewell < at < end]
    named = not below or sum(word.islower() for word in below[0]) < 2
    if farewell in written[1:] and named and not any(map(_is_sentence, below)):
        return farewell
    return end


def _is_sentence(words: list[str]) -> bool:
    finished = words[-1][-1] in ".?!" and sum(word.islower() for word in words) >= 2
    return finished or len(words) > _SIGNATURE_WORDS
