"""Documents from annotation that quotes its text, as PDTB 2 and CoNLL do."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tacitly.corpora.corpus import BAD_OFFSETS, Corpus, SkipRow
from tacitly.corpora.treebanks.annotation import Label, make_relation
from tacitly.corpora.treebanks.canvas import Canvas, Quote
from tacitly.corpora.treebanks.cutting import sentences_between
from tacitly.corpora.treebanks.raw import best_reading, body_start, raw_document
from tacitly.document import Document, Relation, Span

NOTHING = Quote([], "")
_LONGEST_TEXT = 10_000_000
_BETWEEN_SENTENCES = ("Implicit", "EntRel", "NoRel")


@dataclass
class QuotedRow:
    """One relation. ``context`` is what else the row quotes, such as an attribution."""

    place: str
    type: str
    arg1: Quote
    arg2: Quote
    signal: Quote
    """The connective or AltLex as it stands in the text."""
    connective: str
    labels: list[Label]
    context: list[Quote] = field(default_factory=list)

    @property
    def quotes(self) -> list[Quote]:
        return [quote for quote in (self.arg1, self.arg2, self.signal) if quote.span]

    def fits(self, text: str) -> bool:
        return all(quote.fits(text) for quote in self.quotes)

    def relation(self, length: int) -> Relation:
        return make_relation(
            self.type,
            self.arg1.span,
            self.arg2.span,
            connective=self.connective or " ".join(self.signal.text.split()),
            connective_span=self.signal.span,
            labels=self.labels,
            length=length,
        )


def fitting_text(rows: Sequence[QuotedRow], raw: Path | None) -> str | None:
    """The text of a raw file, unless most rows say that it is not theirs."""
    if raw is None:
        return None
    text = best_reading(raw, lambda reading: sum(not row.fits(reading) for row in rows))
    return text if 2 * sum(row.fits(text) for row in rows) >= len(rows) else None


def over_raw(corpus: Corpus, name: str, rows: Sequence[QuotedRow], text: str) -> Document:
    """A document over its raw text. Rows that misquote the text are skipped."""
    relations = []
    for row in rows:
        with corpus.row(row.place):
            relation = row.relation(len(text))
            if not row.fits(text):
                raise SkipRow(BAD_OFFSETS, "the raw text has other words there")
            relations.append(relation)
    return raw_document(name, text, relations, whole=len(relations) == len(rows))


def rebuilt(
    corpus: Corpus, name: str, rows: Sequence[QuotedRow], context: Sequence[Quote] = ()
) -> Document:
    """A document of what the rows quote, at the original offsets, with spaces for the rest."""
    sound = [row for row in rows if _is_sound(corpus, row)]
    quotes = [quote for row in sound for quote in row.quotes]
    extras = [*context, *(quote for row in sound for quote in row.context)]
    extras = [quote for quote in extras if _is_exact(quote) and _is_in_range(quote.span)]
    canvas = Canvas(max((end for quote in quotes + extras for _, end in quote.span), default=0))
    # Quotes that fill their span exactly go first, and show where the others' words belong.
    quotes.sort(key=lambda quote: (not _is_exact(quote), quote.length))
    misfits = {id(quote) for quote in quotes if not (quote.text and canvas.paint(quote))}
    for quote in extras:
        canvas.paint(quote)
    text = canvas.text()
    header = body_start(text)
    text, cuts = " " * header + text[header:], _cuts(canvas, text, sound)
    relations = []
    for row in sound:
        if any(id(quote) in misfits for quote in row.quotes):
            text, row = _appended(text, row)
            cuts += [quote.span[0][0] for quote in row.quotes]
        relations.append(row.relation(len(text)))
    sentences = sentences_between(text, cuts)
    paragraphs = [(sentences[0][0], sentences[-1][1])] if sentences else []
    return Document(
        id=name, text=text, paragraphs=paragraphs, sentences=sentences, relations=relations
    )


def note_rebuilt(corpus: Corpus, count: int, unfit: int) -> None:
    """Say how many documents lack their raw text, and for how many a wrong one was found."""
    if count:
        found = f" ({unfit:,} have a raw file that the offsets do not fit)" if unfit else ""
        corpus.notes.append(
            f"No raw text for {count:,} of {len(corpus.documents):,} documents{found}: their "
            "context was rebuilt from the annotation, and lacks paragraphs and the words outside "
            f"relations. To use the raw text, give {corpus.kind}=PATH,raw=FOLDER."
        )


def _is_sound(corpus: Corpus, row: QuotedRow) -> bool:
    with corpus.row(row.place):
        row.relation(_LONGEST_TEXT)
        if not all(quote.text.strip() for quote in row.quotes):
            raise SkipRow("no text", "the row quotes none, and there is no raw file")
        return True
    return False


def _is_in_range(span: Span) -> bool:
    return all(0 <= start < end <= _LONGEST_TEXT for start, end in span)


def _is_exact(quote: Quote) -> bool:
    return len(quote.text) == quote.length + len(quote.span) - 1


def _cuts(canvas: Canvas, text: str, rows: Sequence[QuotedRow]) -> list[int]:
    """Where sentences start. Arguments leave out final punctuation, so gaps must tell."""
    known = {row.arg2.span[0][0] for row in rows if row.type in _BETWEEN_SENTENCES}
    cuts, previous_end = [], 0
    for start, end in canvas.stretches():
        gap = start - previous_end
        if start in known or gap > 12 or (gap > 1 and text[start].isupper()):
            cuts.append(start)
        previous_end = end
    return cuts


def _appended(text: str, row: QuotedRow) -> tuple[str, QuotedRow]:
    """Put a row whose words do not fit its offsets after the text, so that they are not lost."""
    moved = {}
    for quote in sorted(row.quotes, key=lambda quote: quote.span):
        moved[id(quote)] = Quote([(len(text) + 1, len(text) + 1 + len(quote.text))], quote.text)
        text += f" {quote.text}"
    arg1, arg2, signal = (moved.get(id(each), each) for each in (row.arg1, row.arg2, row.signal))
    return text, replace(row, arg1=arg1, arg2=arg2, signal=signal)
