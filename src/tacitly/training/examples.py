"""From gold documents to training examples, and from those to epochs."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from tacitly.document import Document, Relation
from tacitly.evaluation.labels import LabelSet
from tacitly.evaluation.protocol import Context
from tacitly.models.network import Network
from tacitly.passages.decoding import Labels, spelling
from tacitly.passages.passage import Passage
from tacitly.passages.questions import SIGNALLED
from tacitly.senses import CLASSES, lineage, truncate
from tacitly.training.recipe import Schedule, TaskWeights

Targets = dict[str, list[int]]
"""For each task, the labels that are right."""

_RAREST_CONNECTIVE = 2


@dataclass(frozen=True)
class Example:
    """One sense of one relation."""

    passage: Passage
    targets: Targets
    group: tuple[str, str]
    """Its relation type and class, which sampling can even out."""


def collect_labels(
    documents: Sequence[Document], tasks: TaskWeights, label_set: LabelSet, *, sees_signals: bool
) -> Labels:
    """The senses and connectives that the training relations use."""
    senses: dict[str, set[str]] = {"implicit": set(), "explicit": set()}
    connectives: Counter[str] = Counter()
    inserted: dict[str, Counter[str]] = defaultdict(Counter)
    usable = (_usable(document, tasks, sees_signals=sees_signals) for document in documents)
    for task, relation in chain.from_iterable(usable):
        for sense in relation.senses:
            senses[task].add(sense)
            connective = _connective(relation, sense)
            if connective and (task == "implicit" or not sees_signals):
                connectives[connective] += 1
                if task == "implicit":
                    inserted[sense][connective] += 1

    def leaves(found: set[str]) -> tuple[str, ...]:
        if found and label_set.one_versus_rest:
            return CLASSES
        # A named set may hold a sense beside one below it; otherwise the finer one stands for both.
        coarse = {name for sense in found for name in lineage(sense)[:-1]} - label_set.members
        return tuple(sorted(found - coarse))

    common = sorted(text for text, count in connectives.items() if count >= _RAREST_CONNECTIVE)
    explicit = leaves(senses["explicit"]) if tasks.explicit else ()
    return Labels(
        implicit=leaves(senses["implicit"]),
        explicit=explicit,
        connective=tuple(common) if tasks.connective else (),
        insertable=_insertable(inserted),
        signalled_by=_signalled_by(documents, explicit) if sees_signals else {},
    )


def _signalled_by(
    documents: Sequence[Document], labels: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    """A network sees "unless" too seldom to learn it, but a list needs only a few examples."""
    uses: dict[str, list[Relation]] = defaultdict(list)
    for relation in chain.from_iterable(document.relations for document in documents):
        gold = not relation.probabilities  # A teacher's slips would widen every list.
        if labels and gold and relation.type == "Explicit" and relation.connective.text:
            uses[spelling(relation.connective.text)].append(relation)
    attested = {
        text: {labels[at] for each in found for s in each.senses for at in accepted(s, labels)}
        for text, found in sorted(uses.items())
        if len(found) >= _RAREST_CONNECTIVE
    }
    return {text: tuple(sorted(senses)) for text, senses in attested.items()}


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
    context: Context,
    positive: str | None,
) -> list[Example]:
    """One example for each sense. With a ``positive`` class, one for each relation: yes or no."""
    examples = []
    for document in documents:
        usable = list(_usable(document, tasks, sees_signals=False))
        passages = network.passages(document, (relation for _, relation in usable), context)
        for (task, relation), passage in zip(usable, passages, strict=True):
            for sense, targets in targets_of(relation, task, labels, positive=positive):
                kind = str(sense == positive) if positive else truncate(sense, 1)
                examples.append(Example(passage, targets, (task, kind)))
    return examples


def targets_of(
    relation: Relation, task: str, labels: Labels, *, positive: str | None
) -> Iterator[tuple[str, Targets]]:
    """Each sense of a relation that has something to teach, with what that is."""
    senses = relation.senses
    if positive:
        senses = [positive] if positive in senses else senses[:1]
    for sense in senses:
        targets = {}
        if choices := labels.tasks().get(task):
            targets[task] = [int(sense == positive)] if positive else accepted(sense, choices)
        if (connective := _connective(relation, sense)) in labels.connective:
            targets["connective"] = [labels.connective.index(connective)]
        if targets:
            yield sense, targets


def label_shares(right: Iterable[Sequence[int]], n_labels: int) -> list[float]:
    """How often each label is right, after one more count for each."""
    counts = [1.0] * n_labels
    for labels in right:
        for label in labels:
            counts[label] += 1 / len(labels)
    return [count / sum(counts) for count in counts]


def class_adjustments(documents: Sequence[Document], strength: float) -> dict[str, float]:
    """``-strength * log(prior)`` for each class of implicit relations; at 1 all are as likely."""
    implicit = (r for each in documents for r in each.relations if r.type == "Implicit")
    classes = ([CLASSES.index(truncate(sense, 1)) for sense in r.senses] for r in implicit)
    shares = zip(CLASSES, label_shares(classes, len(CLASSES)), strict=True)
    return {name: round(-strength * math.log(share), 3) for name, share in shares if strength}


def accepted(sense: str, choices: Sequence[str]) -> list[int]:
    """A sense's own label or, if it stops short of the labels, all of those below it."""
    if sense in choices:
        return [choices.index(sense)]
    return [index for index, label in enumerate(choices) if sense in lineage(label)]


def _usable(
    document: Document, tasks: TaskWeights, *, sees_signals: bool
) -> Iterator[tuple[str, Relation]]:
    """The relations that training reads, each with its task."""
    for relation in document.relations:
        hidden = relation.type == "Explicit" and not _gives_itself_away(document, relation)
        signalled = relation.type in SIGNALLED if sees_signals else hidden
        if relation.type == "Implicit":
            yield "implicit", relation
        elif signalled and (tasks.explicit or tasks.connective):
            yield "explicit", relation


def _gives_itself_away(document: Document, relation: Relation) -> bool:
    """Whether an explicit connective stays in the arguments, for want of offsets to cut it by."""
    if relation.connective.spans:
        return False
    words = re.findall(r"\w+", document.text_of(relation.arg1 + relation.arg2).lower())
    return not set(words).isdisjoint(relation.connective.text.lower().split())


def _connective(relation: Relation, sense: str) -> str:
    return spelling(relation.connective_for(sense))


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
