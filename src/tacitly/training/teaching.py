"""Distilling: a teacher's reading of the training text, which a smaller model then learns."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tacitly.corpora import Corpus
from tacitly.document import Document, Relation
from tacitly.evaluation.protocol import Protocol
from tacitly.evaluation.splits import divide
from tacitly.files import cache_folder, digest, digest_of_file, write_text
from tacitly.models.config import CONFIG, ModelConfig
from tacitly.models.locating import locate
from tacitly.parser import Parser
from tacitly.passages.decoding import Decoder, Logits
from tacitly.runtimes.choosing import open_runtime
from tacitly.text.segmentation import segment
from tacitly.training.data import digest_of
from tacitly.views.progress import progress_bar

logger = logging.getLogger("tacitly")

TAUGHT = "taught"
"""The field of a relation that holds the share that each sense is to get."""
_GOLD_SHARE = 0.5
_VERSION = 1


def teach(model: str, corpora: Sequence[Corpus], protocol: Protocol) -> list[Corpus]:
    """The corpora with the model's view of each training relation. Plain text gets its parse."""
    teacher, taught = _Teacher(model), list[Corpus]()
    for corpus in corpora:
        if any(document.relations for document in corpus.documents):
            parts = divide(corpus, protocol.split).parts
            rows = list(zip(corpus.documents, parts, strict=True))
            read = teacher.read([document for document, row in rows if "train" in row])
            documents = [next(read) if "train" in row else document for document, row in rows]
        else:
            # Only the first corpus gives a dev part, so none need be held out of the others.
            split = {"split": "train"} if taught else {}
            documents = list(teacher.read([d.model_copy(update=split) for d in corpus.documents]))
        taught.append(replace(corpus, documents=documents))
    return taught


@dataclass(frozen=True)
class _Telling(Decoder):
    """Also tells the share of every sense, without the favour that rare classes are shown."""

    def label(
        self, relation: Relation, logits: Mapping[str, Logits], *, exists: float = 1.0
    ) -> Relation:
        task = self.task_of(relation)
        scores = replace(self, adjustments={}).scores(relation, logits) / self.temperatures[task]
        shares = np.exp(scores - np.logaddexp.reduce(scores)).round(4).tolist()
        told = dict(zip(self.labels.tasks()[task], shares, strict=True))
        return super().label(relation, logits, exists=exists).model_copy(update={TAUGHT: told})


class _Teacher(Parser):
    """What it has read stays in the cache, so that a resumed run learns the very same."""

    def __init__(self, model: str) -> None:
        folder = locate(model)
        super().__init__(open_runtime(folder), name=model)
        self._decoder = _Telling(**vars(self._decoder))
        files = (
            digest_of_file(folder / name) for name in (CONFIG, *ModelConfig.read(folder).files)
        )
        self._cache = cache_folder() / "taught" / digest(f"{_VERSION} {' '.join(files)}")

    def read(self, documents: Sequence[Document]) -> Iterator[Document]:
        unread = [each for each in documents if not self._path(each).exists()]
        if unread:
            logger.info("%s reads %s documents. This is needed only once.", self.name, len(unread))
        gold = any(each.relations for each in unread)
        answers = self.label(unread) if gold else self.pipe(unread, markup="none")
        with progress_bar("Teaching", shown=bool(unread)) as report:
            for done, (document, answer) in enumerate(zip(unread, answers, strict=True), 1):
                write_text(self._path(document), json.dumps(answer.to_dict()["relations"]))
                report(done, len(unread))
        return map(self._taught, documents)

    def _taught(self, document: Document) -> Document:
        answers = list(map(Relation.model_validate, json.loads(self._path(document).read_bytes())))
        if not document.relations:
            layers = list(self._structure.layers) if self._structure else None
            return segment(document).model_copy(update={"relations": answers, "annotated": layers})
        relations = list(map(_with_gold, document.relations, answers))
        return document.model_copy(update={"relations": relations})

    def _path(self, document: Document) -> Path:
        return self._cache / f"{digest_of([document])}.json"


def _with_gold(relation: Relation, answer: Relation) -> Relation:
    shares: dict[str, float] = defaultdict(float)
    for sense, share in getattr(answer, TAUGHT, {}).items():
        shares[sense] += (1 - _GOLD_SHARE) * share
    for sense in relation.senses:
        shares[sense] += _GOLD_SHARE / len(relation.senses)
    return relation.model_copy(update={TAUGHT: dict(shares)})
