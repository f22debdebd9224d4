"""Natural text, sentences and paragraphs, rebuilt from a CoNLL-U file."""

from dataclasses import dataclass, field
from pathlib import Path

from tacitly.document import Piece, Span
from tacitly.errors import TacitlyError


@dataclass
class TokenizedText:
    """One document of a CoNLL-U file. ``misc`` holds each token's last column."""

    id: str = ""
    text: str = ""
    tokens: list[Piece] = field(default_factory=list)
    misc: list[str] = field(default_factory=list)
    sentences: list[Piece] = field(default_factory=list)
    paragraphs: list[Piece] = field(default_factory=list)

    def span(self, ranges: str) -> Span:
        """Turn 1-based inclusive token ranges, such as ``4-9,12``, into offsets."""
        span = []
        for part in ranges.split(","):
            first, _, last = part.partition("-")
            if not 1 <= int(first) <= int(last or first) <= len(self.tokens):
                raise ValueError(f"no tokens {part}")
            span.append((self.tokens[int(first) - 1][0], self.tokens[int(last or first) - 1][1]))
        return sorted(span)


def read_conllu(path: Path) -> list[TokenizedText]:
    """Read every document of a file. Paragraphs are joined by a blank line."""
    documents = [TokenizedText()]
    parts: list[list[str]] = [[]]
    gap, new_sentence, new_paragraph = "", True, True
    word_end, word_gap = 0, " "
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
        if line.startswith("# newdoc"):
            documents.append(TokenizedText(id=line.partition("=")[2].strip()))
            parts.append([])
            new_sentence = new_paragraph = True
        elif line.startswith("# newpar") and not line.startswith("# newpar_"):
            new_paragraph = True
        elif not line.strip():
            new_sentence, word_end = True, 0
        elif not line.startswith("#"):
            columns = line.split("\t")
            if len(columns) != 10 or not columns[0].replace("-", "").replace(".", "").isdecimal():
                raise TacitlyError(
                    f"{path}:{number}: not a CoNLL-U token line, which has a number and nine more "
                    "tab-separated columns. Restore the file from its publisher."
                )
            index, form, misc = columns[0], columns[1], columns[9]
            after = "" if "SpaceAfter=No" in misc else " "
            if "-" in index:  # "don't" heads "do" and "n't", and holds their spacing.
                word_end, word_gap = int(index.partition("-")[2]), after
            elif "." not in index:
                document = documents[-1]
                gap = "\n\n" if new_paragraph else " " if new_sentence else gap
                gap = gap if document.tokens else ""
                start = (document.tokens[-1][1] if document.tokens else 0) + len(gap)
                token = (start, start + len(form))
                parts[-1] += (gap, form)
                document.tokens.append(token)
                document.misc.append(misc)
                _extend(document.sentences, token, new=new_sentence)
                _extend(document.paragraphs, token, new=new_paragraph)
                new_sentence = new_paragraph = False
                position = int(index)
                gap = "" if position < word_end else word_gap if position == word_end else after
    for document, pieces in zip(documents, parts, strict=True):
        document.text = "".join(pieces)
    return [document for document in documents if document.tokens]


def _extend(pieces: list[Piece], token: Piece, *, new: bool) -> None:
    if new:
        pieces.append(token)
    else:
        pieces[-1] = (pieces[-1][0], token[1])
