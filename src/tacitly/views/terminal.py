"""Relations as a terminal shows them: each between its two arguments."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.text import Text

from tacitly.document import Document, Relation, Span
from tacitly.escaping import printable

_COLOURS = {
    "Comparison": "magenta",
    "Contingency": "yellow",
    "Expansion": "cyan",
    "Temporal": "green",
}
_WIDEST = 100


def show_documents(documents: Iterable[Document], console: Console, footnote: str = "") -> None:
    """Print each document as it comes, then a count of the relations by class."""
    classes: Counter[str] = Counter()
    for document in documents:
        for line in _lines(document):
            console.print(line, width=min(console.width, _WIDEST))
        classes.update(_class_of(relation) for relation in document.relations)
    if total := classes.total():
        counts = (
            Text(f"{n:,} {name}", _COLOURS.get(name, "")) for name, n in classes.most_common()
        )
        heading = f"{total:,} relation{'s' * (total > 1)}: "
        console.print(Text(heading, "bold") + Text(", ").join(counts))
    if footnote:
        console.print(Text(footnote, "dim"))


def _lines(document: Document) -> Iterator[RenderableType]:
    yield Rule(Text(_plain(str(document.id)), "bold"), align="left", style="dim")
    if not document.relations:
        yield Text("No relations found.", "dim")
    previous: Span | None = None
    for relation in document.relations:
        # In a run of neighbours, one relation's Arg2 is the next one's Arg1: print it once.
        if relation.arg1 != previous:
            if previous:
                yield Text()
            yield Text(_plain(document.text_of(relation.arg1)))
        yield Padding(_label(relation), (0, 0, 0, 4), expand=False)
        yield Text(_plain(document.text_of(relation.arg2)))
        previous = relation.arg2
    yield Text()


def _label(relation: Relation) -> Text:
    colour = _COLOURS.get(_class_of(relation), "")
    parts = [Text(f"↓ {'; '.join(relation.senses) or relation.type}", f"bold {colour}")]
    if relation.senses and relation.type != "Implicit":
        parts.append(Text(relation.type))
    if words := _plain(relation.connective.text):
        # Brackets mark a word that the author did not write.
        parts.append(Text(words if relation.connective.spans else f"[{words}]", f"italic {colour}"))
    if relation.confidence is not None:
        parts.append(Text(f"{relation.confidence:.0%}", "dim"))
    return Text("  ").join(parts)


def _class_of(relation: Relation) -> str:
    return (relation.sense or relation.type).partition(".")[0]


def _plain(text: str) -> str:
    return printable(" ".join(text.split()))
