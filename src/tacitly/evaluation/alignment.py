"""Find which gold document and relation each prediction is about."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from os.path import commonprefix

from tacitly.document import Document, Relation
from tacitly.errors import TacitlyError
from tacitly.evaluation.spans import LIKENESSES, place


def align_documents(
    predicted: Iterable[Document], gold: Sequence[Document], corpus: Sequence[Document]
) -> tuple[list[list[Relation]], Counter[str]]:
    """The relations predicted for each of ``gold``, which is the scored part of ``corpus``.

    Documents match by id and text, or failing that by text. The counter says how many predicted
    documents were ``matched``, in an ``other_part`` or ``unknown``, and how many gold ones were
    ``absent``.
    """
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, document in enumerate(gold):
        for key in _keys(document):
            waiting[key].append(index)
    known = {key for document in corpus for key in _keys(document)}
    texts = {str(document.id): document.text for document in corpus if document.id != ""}
    relations: dict[int, list[Relation]] = {}
    outcomes: Counter[str] = Counter()
    for document in predicted:
        key = next((key for key in _keys(document) if key in known), None)
        if queue := waiting.get(key):
            # Copies of a gold document take their predictions in turn.
            while len(queue) > 1 and queue[0] in relations:
                queue.popleft()
            relations.setdefault(queue[0], []).extend(document.relations)
        elif key is None and str(document.id) in texts:
            raise _other_text(document, texts[str(document.id)])
        outcomes["matched" if queue else "unknown" if key is None else "other_part"] += 1
    outcomes["absent"] = len(gold) - len(relations)
    return [relations.get(index, []) for index in range(len(gold))], outcomes


def align_relations(gold: Document, predicted: Sequence[Relation]) -> list[Relation | None]:
    """For each gold relation, a prediction over the same arguments. None serves twice.

    One that also agrees in type and connective goes first, since an Implicit and an Explicit may
    share their arguments.
    """
    wanted, offered = (
        [place(relation, gold.text, edge_punctuation=False) for relation in relations]
        for relations in (gold.relations, predicted)
    )
    links: dict[int, int] = {}
    for likeness in LIKENESSES:
        taken = set(links.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, placement in enumerate(offered):
            if index not in taken:
                free[placement[:likeness]].append(index)
        for index, placement in enumerate(wanted):
            if index not in links and (queue := free.get(placement[:likeness])):
                links[index] = queue.popleft()
    return [predicted[links[index]] if index in links else None for index in range(len(wanted))]


def _keys(document: Document) -> tuple[Hashable, Hashable]:
    return (str(document.id), document.text), document.text


def _other_text(document: Document, gold_text: str) -> TacitlyError:
    at = len(commonprefix([document.text, gold_text]))  # noqa: RUF071 (texts, not paths)
    return TacitlyError(
        f"document {document.id!r} has another text than the corpus: at character {at} it reads "
        f"{document.text[at : at + 20]!r}, not {gold_text[at : at + 20]!r}. Predict on the "
        "corpus's own text, which `tacitly corpus convert` writes."
    )
