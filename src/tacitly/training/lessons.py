"""The joint model's course: a window at a time, with all that a corpus says about it."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tacitly.batching import batches
from tacitly.document import Document, Layer, Relation
from tacitly.errors import TacitlyError
from tacitly.models.config import ModelConfig
from tacitly.models.joint import Joint, Reading
from tacitly.passages.answers import Accepted, Answers
from tacitly.passages.questions import Question
from tacitly.passages.windows import Window
from tacitly.training.courses import Course, multitask_loss, surprise
from tacitly.training.data import TrainingData
from tacitly.training.examples import Targets, label_shares, targets_of
from tacitly.training.recipe import Schedule

# About GDTB's density. It puts the structure loss on the scale of one relation's sense loss.
_TOKENS_PER_RELATION = 20


class Lesson(NamedTuple):
    window: Window
    relations: list[Relation]
    layers: Sequence[Layer]
    """Those that ``relations`` give in full, for this window."""
    corpus: int


class Asked(NamedTuple):
    """One sense of a relation."""

    relation: Relation
    targets: Targets
    corpus: int


class WindowCourse(Course[Lesson]):
    """Windows are cut afresh for each epoch. docs/default.md has the method."""

    def __init__(
        self,
        network: Joint,
        data: TrainingData,
        config: ModelConfig,
        schedule: Schedule,
        *,
        positive: str | None,
    ) -> None:
        if schedule.balance or schedule.downsample:
            raise TacitlyError(
                "training.balance and training.downsample draw single relations, and this "
                "architecture reads whole windows. Use training.adjust instead."
            )
        self.network, self.data, self.config, self.schedule = network, data, config, schedule
        self.positive, self._decoder = positive, config.decoder()
        self.size = sum(len(self._targets(r)) for each in data.train for r in each.relations)
        priors = torch.tensor(np.array([self._prior(each) for each in data.by_corpus])).float()
        self._leanings = priors.log() - priors[0].log()

    def epoch(self, number: int) -> list[list[Lesson]]:
        generator = random.Random(f"{self.schedule.seed} {number}")
        lessons: list[Lesson] = []
        for corpus, documents in enumerate(self.data.by_corpus):
            for document in self._turn(documents, number) if corpus else documents:
                lessons += self._lessons(document, corpus, generator)
        generator.shuffle(lessons)
        # Windows of one length share an encoder call, and two such halves keep a batch varied.
        limit = self.schedule.batch_size * self.network.settings.window // 2
        halves = list(batches(sorted(lessons, key=_length), size=_length, limit=limit))
        generator.shuffle(halves)
        return [list(chain(*halves[start : start + 2])) for start in range(0, len(halves), 2)]

    def loss(self, batch: Sequence[Lesson]) -> Tensor:
        readings = self.network.read([lesson.window for lesson in batch])
        lessons = list(zip(batch, readings, strict=True))
        questions = [
            ((reading, Question.of(lesson.window, relation)), Asked(relation, each, lesson.corpus))
            for lesson, reading in lessons
            for relation in lesson.relations
            for each in self._targets(relation)
        ]
        losses = []
        if questions:
            where, asked = zip(*questions, strict=True)
            losses.append(self.sense_loss(self.network.senses(where), asked))
        if annotated := [(lesson, reading) for lesson, reading in lessons if lesson.layers]:
            tokens = sum(len(lesson.window.own) for lesson, _ in annotated)
            total = torch.cat([each for pair in annotated for each in self._structure(*pair)]).sum()
            losses.append(self.schedule.tasks.structure * total * _TOKENS_PER_RELATION / tokens)
        return torch.stack(losses).sum()

    def sense_loss(self, logits: Mapping[str, Tensor], asked: Sequence[Asked]) -> Tensor:
        # The network then need not learn that another corpus favours other senses.
        leanings = self._leanings[[each.corpus for each in asked]].to(logits["implicit"].device)
        leaning = {**logits, "implicit": logits["implicit"] + leanings}
        return multitask_loss(leaning, [each.targets for each in asked], dict(self.schedule.tasks))

    def _structure(self, lesson: Lesson, reading: Reading) -> Iterator[Tensor]:
        def tensor(accepted: Accepted | list[Accepted]) -> Tensor:
            return torch.from_numpy(np.array(accepted)).to(reading.states.device)

        answers = Answers.of(lesson.window, lesson.relations, lesson.layers)
        signals, links = self.network.tag(reading)
        yield surprise(signals, tensor(answers.signals))
        yield surprise(links, tensor(answers.links))
        if answers.anchors:
            allowed = tensor([anchor.allowed(lesson.window) for anchor in answers.anchors])
            logits = self.network.point(reading, answers.anchors).masked_fill(~allowed, -math.inf)
            yield surprise(logits, tensor(answers.edges))

    def _turn(self, documents: Sequence[Document], epoch: int) -> list[Document]:
        """A further corpus's share of an epoch. Each document gets its turn before any has two."""
        order = random.Random(self.schedule.seed).sample(list(documents), len(documents))
        size = math.ceil(self.schedule.further * len(order))
        return [order[index % len(order)] for index in range(epoch * size, (epoch + 1) * size)]

    def _lessons(
        self, document: Document, corpus: int, generator: random.Random
    ) -> Iterator[Lesson]:
        cutter, context = self.network.cutter, self.config.protocol.context
        layout = cutter.layout(document, first=generator.randint(1, self.network.settings.window))
        structure = self.config.structure if self.schedule.tasks.structure else None
        learnt = (*structure.layers, "sentences") if structure else ()
        layers = [each for each in learnt if each in (document.annotated or ())]
        # Most of a sparse further corpus is unlabelled text, which would take most of the time.
        context = "none" if corpus and not document.annotated else context
        homes: dict[Window, list[Relation]] = {w: [] for w in layout.windows} if layers else {}
        for relation in document.relations:
            taught = bool(self._targets(relation))
            if layers and (home := layout.home(relation)):
                homes[home].append(relation)
            elif taught:
                homes.setdefault(cutter.window_for(layout, relation, context), []).append(relation)
            alone = taught and relation.type == "Implicit" and context != "none"
            if alone and generator.random() < self.schedule.alone:
                yield Lesson(layout.alone(relation), [relation], (), corpus)
        whole = set(layout.windows) if layers else set()
        for window, relations in homes.items():
            yield Lesson(window, relations, layers if window in whole else (), corpus)

    def _targets(self, relation: Relation) -> list[Targets]:
        """The connective of a signalled relation is in plain sight, so it is not asked for."""
        task = self._decoder.task_of(relation)
        if relation.type != "Implicit" and task == "implicit":
            return []
        found = targets_of(relation, task, self.config.labels, positive=self.positive)
        return [each if task == "implicit" else {task: each[task]} for _, each in found]

    def _prior(self, documents: Sequence[Document]) -> list[float]:
        targets = (t for each in documents for r in each.relations for t in self._targets(r))
        width = 2 if self.positive else len(self.config.labels.implicit)
        return label_shares((each["implicit"] for each in targets if "implicit" in each), width)


def _length(lesson: Lesson) -> int:
    return len(lesson.window.ids)
