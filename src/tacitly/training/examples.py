"""From gold documents to training examples, and from those to epochs."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tacitly.document import Document, Relation
from tacitly.evaluation.labels import LabelSet
from tacitly.models.network import Network
from tacitly.passages.decoding import Labels
from tacitly.passages.passage import Passage
from tacitly.senses import CLASSES, lineage, truncate
from tacitly.training.recipe import Schedule, TaskWeights

_RAREST_CONNECTIVE = 2


@dataclass(frozen=True)
class Example:
    """One sense of one relation. ``targets`` lists, for each task, the labels that are right."""

    passage: Passage
    targets: dict[str, list[int]]
    group: tuple[str, str]
    """Its relation type and class, which sampling can even out."""


def collect_labels(
    documents: Sequence[Document], tasks: TaskWeights, label_set: LabelSet
) -> Labels:
    """The senses and connectives that the training relations use."""
    senses: dict[str, set[str]] = {"Implicit": set(), "Explicit": set()}
    connectives: Counter[str] = Counter()
    inserted: dict[str, Counter[str]] = defaultdict(Counter)
    for _, relation in _usable(documents, tasks):
        for sense in relation.senses:
            senses[relation.type].add(sense)
            if connective := _connective(relation, sense):
                connectives[connective] += 1
                if relation.type == "Implicit":
                    inserted[sense][connective] += 1

    def leaves(found: set[str]) -> tuple[str, ...]:
        if found and label_set.one_versus_rest:
            return CLASSES
        # A named set may hold a sense beside one below it; otherwise the finer one stands for both.
        coarse = {name for sense in found for name in lineage(sense)[:-1]} - label_set.members
        return tuple(sorted(found - coarse))

    common = sorted(text for text, count in connectives.items() if count >= _RAREST_CONNECTIVE)
    return Labels(
        implicit=leaves(senses["Implicit"]),
        explicit=leaves(senses["Explicit"]) if tasks.explicit else (),
        connective=tuple(common) if tasks.connective else (),
        insertable=_insertable(inserted),
    )


def _insertable(inserted: Mapping[str, Counter[str]]) -> dict[str, tuple[str, ...]]:
    """Each sense's commonest connective, then the others that are neither rare nor misleading."""
    classes: dict[str, Counter[str]] = defaultdict(Counter)
    for sense, counts in inserted.items():
        for text, count in counts.items():
            classes[text][truncate(sense, 1)] += count
    return {
        sense: tuple(
            text
            for rank, (text, count) in enumerate(counts.most_common())
            if rank == 0
            # "But" is sometimes inserted for a Conjunction, but readers take it for a Comparison.
            or (count >= 0.03 * counts.total() and classes[text].most_common(1)[0][0] in sense)
        )
        for sense, counts in sorted(inserted.items())
    }


def make_examples(
    documents: Sequence[Document],
    labels: Labels,
    tasks: TaskWeights,
    network: Network,
    *,
    context: int,
    positive: str | None,
) -> list[Example]:
    """One example for each sense. With a ``positive`` class, one for each relation: yes or no."""
    examples = []
    for document, relation in _usable(documents, tasks):
        passage = Passage.of(document, relation, context=context, longest=network.longest_node)
        task = relation.type.lower()
        senses = relation.senses
        if positive:
            senses = [positive] if positive in senses else senses[:1]
        for sense in senses:
            targets = {}
            if choices := labels.tasks().get(task):
                targets[task] = [int(sense == positive)] if positive else _accepted(sense, choices)
            if (connective := _connective(relation, sense)) in labels.connective:
                targets["connective"] = [labels.connective.index(connective)]
            if targets:
                kind = str(sense == positive) if positive else truncate(sense, 1)
                examples.append(Example(passage, targets, (task, kind)))
    return examples


def _accepted(sense: str, choices: Sequence[str]) -> list[int]:
    """A sense's own label or, if it stops short of the labels, all of those below it."""
    if sense in choices:
        return [choices.index(sense)]
    return [index for index, label in enumerate(choices) if sense in lineage(label)]


def _usable(
    documents: Sequence[Document], tasks: TaskWeights
) -> Iterator[tuple[Document, Relation]]:
    types = ("Implicit", "Explicit") if tasks.explicit or tasks.connective else ("Implicit",)
    for document in documents:
        for relation in document.relations:
            if relation.type in types and not _gives_itself_away(document, relation):
                yield document, relation


def _gives_itself_away(document: Document, relation: Relation) -> bool:
    """Whether an explicit connective stays in the arguments, for want of offsets to cut it by."""
    if relation.type != "Explicit" or relation.connective.spans:
        return False
    words = re.findall(r"\w+", document.text_of(relation.arg1 + relation.arg2).lower())
    return not set(words).isdisjoint(relation.connective.text.lower().split())


def _connective(relation: Relation, sense: str) -> str:
    return " ".join(relation.connective_for(sense).lower().split())


def draw_epoch(examples: Sequence[Example], schedule: Schedule, epoch: int) -> list[list[Example]]:
    """The batches of one epoch, which depend on the seed and the epoch's number alone."""
    generator = random.Random(f"{schedule.seed} {epoch}")
    groups: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for example in examples:
        groups[example.group].append(example)
    weights = [len(group) ** (1 - schedule.balance) for group in groups.values()]
    if schedule.downsample:
        scale = min(
            len(group) / weight for group, weight in zip(groups.values(), weights, strict=True)
        )
    else:
        scale = len(examples) / sum(weights)
    drawn = []
    for group, weight in zip(groups.values(), weights, strict=True):
        repeats, rest = divmod(max(1, round(scale * weight)), len(group))
        drawn += group * repeats + generator.sample(group, rest)
    generator.shuffle(drawn)
    size = schedule.batch_size
    return [drawn[start : start + size] for start in range(0, len(drawn), size)]
