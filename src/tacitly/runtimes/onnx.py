"""Run an exported joint model with ONNX Runtime, a window at a time on each core.

int8 scales are taken afresh in each call, so a window that shared a call with others would get
answers that depend on them.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from tacitly.document import Document, Relation, RelationType
from tacitly.errors import TacitlyError
from tacitly.evaluation.protocol import Context
from tacitly.models.config import CONFIG, EXPORTED, ModelConfig
from tacitly.models.cutter import Cutter
from tacitly.models.joint_settings import JointSettings
from tacitly.passages.decoding import Logits
from tacitly.passages.passage import Passage
from tacitly.passages.pointing import pointer_features, type_numbers
from tacitly.passages.questions import Anchor, Question, WindowPassage
from tacitly.passages.windows import SLOT, Window
from tacitly.runtimes.interface import Answer, Runtime, Scores, answer, rows
from tacitly.text.subwords import Subwords
from tacitly.threads import in_threads


class OnnxRuntime(Runtime):
    cutter: Cutter

    def __init__(self, config: ModelConfig, folder: Path, *, threads: int) -> None:
        self.config, self.precision, self.reads, self._threads = config, "int8", "all", threads
        settings = JointSettings.model_validate(config.settings)
        *graphs, spelling = (folder / name for name in EXPORTED)
        try:
            self.reader, self.pointers, self.senses = map(Session, graphs)
            positions, mask = (int(self.reader.metadata[name]) for name in ("positions", "mask"))
            tokenizer = Tokenizer.from_file(str(spelling))
            self.subwords = Subwords(tokenizer, positions=positions, padding=0, mask=mask)
            self.cutter = Cutter(settings, self.subwords)
            self._try_out()
        except Exception as error:  # Neither library has a base class for its errors.
            cause = str(error).partition("\n")[0][:200]
            raise TacitlyError(
                f"{folder}: the model's files are damaged, cut short or from different models "
                f"({cause}). Copy the model again."
            ) from error
        self.limit = self.cutter.limit

    def passages(
        self, document: Document, relations: Iterable[Relation], context: Context
    ) -> Iterator[Passage]:
        return self.cutter.passages(document, relations, context)

    def score(self, passages: Iterable[Passage]) -> Iterator[Scores]:
        def scored(asked: tuple[Window, list[Question]]) -> Iterator[Scores]:
            return rows(_Heads(self, asked[0]).senses(asked[1]))

        runs = groupby(cast("Iterable[WindowPassage]", passages), key=lambda each: each.window)
        asked = ((window, [each.question for each in run]) for window, run in runs)
        return chain.from_iterable(in_threads(scored, asked, threads=self._threads))

    def find(self, windows: Iterable[Window], types: Collection[RelationType]) -> Iterator[Answer]:
        return in_threads(
            lambda window: answer(_Heads(self, window), types), windows, threads=self._threads
        )

    def _try_out(self) -> None:
        """Files that do not belong together must fail now, and not in the middle of a text."""
        [window] = self.cutter.layout(Document(text="A", sentences=[(0, 1)])).windows
        heads, anchor = _Heads(self, window), Anchor("Implicit", [0])
        heads.point([anchor])
        found = heads.senses([Question(anchor, [1], [1])])
        widths = {task: (1, len(labels)) for task, labels in self.config.labels.tasks().items()}
        if {task: each.shape for task, each in found.items()} != widths:
            raise ValueError(f"its labels are not those of {CONFIG}")


class Session:
    """A graph that runs on the thread that calls it."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        # A plan for each length of window would make memory grow.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            path,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # It is slower than its parts.
        )
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]
        self.metadata = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, **inputs: Any) -> dict[str, Logits]:
        """Inputs that the graph does not take are passed by."""
        results = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, results, strict=True))


class _Heads:
    def __init__(self, runtime: OnnxRuntime, window: Window) -> None:
        self._runtime, self.window = runtime, window
        subwords = runtime.subwords
        units = [range(slot, window.cells_of(n).stop) for n, slot in enumerate(window.slots)]
        sides = chain.from_iterable(zip([(), *units], units, strict=False))
        self._read = runtime.reader(
            ids=np.array([*subwords.opening, *window.ids, *subwords.closing], np.int64),
            rows=window.rows + len(subwords.opening),
            slots=np.array(window.slots, np.int64),
            shapes=window.shapes,
            owners=window.owners,
            shares=self._shares(list(sides)),
        )

    def tag(self) -> tuple[Logits, Logits]:
        return self._read["signals"], self._read["links"]

    def point(self, anchors: Sequence[Anchor]) -> Logits:
        features = enumerate(pointer_features(self.window, anchors))
        return self._runtime.pointers(
            states=self._read["states"],
            shares=self._shares([anchor.cells for anchor in anchors]),
            **{f"feature_{number}": values for number, values in features},
        )["edges"]

    def senses(self, questions: Sequence[Question]) -> dict[str, Logits]:
        anchors = [question.anchor for question in questions]
        at, cues = [anchor.cells[0] for anchor in anchors], self._read.get("cues")
        parts = [part for anchor, *arguments in questions for part in (anchor.cells, *arguments)]
        return self._runtime.senses(
            states=self._read["states"],
            shares=self._shares(parts),
            types=type_numbers(anchors),
            cues=None if cues is None else cues[self.window.owners[at]],
            at_slot=(self.window.shapes[at, None] == SLOT).astype(np.float32),
        )

    def _shares(self, groups: Sequence[Sequence[int]]) -> Logits:
        """The matrix that averages each group of cells."""
        shares = np.zeros((len(groups), len(self.window.cells)), np.float32)
        for row, cells in enumerate(groups):
            shares[row, cells] = 1 / max(1, len(cells))
        return shares
