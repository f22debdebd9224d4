"""A whole discourse parser: one encoder pass over a window, and heads that all read that pass."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from tacitly.document import RELATION_TYPES, Document, Relation
from tacitly.embeddings.embedder import average_rows
from tacitly.embeddings.tuned import TunedEncoder
from tacitly.errors import TacitlyError
from tacitly.evaluation.mapping import hierarchy_of, translate
from tacitly.evaluation.protocol import Context
from tacitly.layers.pointers import Pointers
from tacitly.layers.segments import Segments
from tacitly.models.cutter import Cutter
from tacitly.models.joint_settings import JointSettings
from tacitly.models.network import Network
from tacitly.passages.passage import Passage
from tacitly.passages.pointing import FEATURE_SIZES, pointer_features
from tacitly.passages.questions import EDGES, LINKS, SIGNALS, Anchor, Question, WindowPassage
from tacitly.passages.windows import SHAPES, SLOT, Window
from tacitly.senses import lineage

_UNRELATED_CUE = -6.0


class Reading(NamedTuple):
    """A window after its pass, with a row for each cell."""

    window: Window
    states: Tensor
    cues: Tensor


class Joint(Network):
    """Finds signals, links and arguments, and gives senses. docs/default.md has the method."""

    settings_class = JointSettings

    def __init__(self, settings: JointSettings, outputs: Mapping[str, int]) -> None:
        super().__init__(settings, outputs)
        self.settings = settings
        self.cues = settings.cue_senses()
        self.encoder = TunedEncoder(settings.encoder, fillers=list(self.cues))
        if self.encoder.subwords.mask is None:
            raise TacitlyError(
                f"{settings.encoder.name} has no mask token. Name an encoder such as roberta-base."
            )
        self.cutter = Cutter(settings, self.encoder.subwords)
        width, hidden = self.encoder.width, settings.head_width
        self.dropout = nn.Dropout(settings.dropout)
        self.signals = nn.Linear(width, len(SIGNALS))
        self.link_cell = nn.Linear(width, settings.pointer_width)
        self.link_units = nn.Linear(2 * width, settings.pointer_width, bias=False)
        self.link_shape = nn.Embedding(len(SHAPES), settings.pointer_width)
        self.links = nn.Linear(settings.pointer_width, len(LINKS))
        self.pointers = Pointers(
            input_width=width,
            width=settings.pointer_width,
            features=FEATURE_SIZES,
            n_pointers=EDGES,
        )
        self.relation = nn.Linear(3 * width, hidden)
        self.relation_type = nn.Embedding(len(RELATION_TYPES), hidden)
        self.tasks = nn.ModuleDict({task: nn.Linear(hidden, n) for task, n in outputs.items()})
        self.cue_senses = nn.Parameter(torch.zeros(len(self.cues), outputs["implicit"]))
        self.cue_weight = nn.Parameter(torch.tensor(0.5))
        with torch.no_grad():
            self.relation_type.weight.zero_()
            # Almost every token is no signal and starts no Arg2.
            self.signals.bias[0] = self.links.bias[0] = 4

    @property
    def reads(self) -> Context:
        return "all"

    @property
    def limit(self) -> str:
        return self.cutter.limit

    @torch.no_grad()
    def suggest_senses(self, senses: Sequence[str]) -> None:
        """Before training, point each cue at those of the implicit labels that it suggests."""
        hierarchy = hierarchy_of(senses)
        for row, suggested in enumerate(self.cues.values()):
            suggested = translate(suggested, hierarchy)
            for column, sense in enumerate(senses):
                related = sense in lineage(suggested) or suggested in lineage(sense)
                self.cue_senses[row, column] = 0 if related else _UNRELATED_CUE

    def implicit_heads(self) -> list[nn.Parameter]:
        """The weights that nothing but an implicit relation's sense and connective depends on."""
        heads = [head for task, head in self.tasks.items() if task != "explicit"]
        return [self.cue_senses, self.cue_weight, *nn.ModuleList(heads).parameters()]

    def other_heads(self) -> list[nn.Parameter]:
        """The weights that an implicit relation's sense and connective do not depend on."""
        links = [self.link_cell, self.link_units, self.link_shape, self.links]
        explicit = [head for task, head in self.tasks.items() if task == "explicit"]
        return list(nn.ModuleList([self.signals, *links, self.pointers, *explicit]).parameters())

    def passages(
        self, document: Document, relations: Iterable[Relation], context: Context
    ) -> Iterator[Passage]:
        return self.cutter.passages(document, relations, context)

    def forward(self, passages: Sequence[Passage]) -> dict[str, Tensor]:
        asked = [each for each in passages if isinstance(each, WindowPassage)]
        windows = list(dict.fromkeys(each.window for each in asked))
        readings = dict(zip(windows, self.read(windows), strict=True))
        return self.senses([(readings[each.window], each.question) for each in asked])

    def read(self, windows: Sequence[Window]) -> list[Reading]:
        """The one encoder pass."""
        readings, start = [], len(self.encoder.subwords.opening)
        encoded = self.encoder([window.ids for window in windows])
        for window, (states, fillers) in zip(windows, encoded, strict=True):
            rows = (start + window.rows).tolist()
            readings.append(Reading(window, self.dropout(states[rows]), fillers[rows]))
        return readings

    def tag(self, reading: Reading) -> tuple[Tensor, Tensor]:
        """Each cell's logits for ``SIGNALS``, and for ``LINKS``."""
        window, states, _ = reading
        units = Segments([1 + len(unit.tokens) for unit in window.units], device=states.device)
        means = units.mean(states)
        sides = torch.cat([nn.functional.pad(means[:-1], (0, 0, 1, 0)), means], dim=-1)
        shapes = torch.from_numpy(window.shapes).to(states.device)
        hidden = self.link_cell(states) + units.spread(self.link_units(sides))
        hidden = nn.functional.gelu(hidden + self.link_shape(shapes))
        return self.signals(states), self.links(hidden)

    def point(self, reading: Reading, anchors: Sequence[Anchor]) -> Tensor:
        """Logits for the arguments' edges, as ``(n_anchors, EDGES, n_cells)``."""
        window, states, _ = reading
        features = [
            torch.from_numpy(each).to(states.device) for each in pointer_features(window, anchors)
        ]
        queries = average_rows(states, [anchor.cells for anchor in anchors])
        logits: Tensor = self.pointers(queries, states, features)
        return logits

    def senses(self, asked: Sequence[tuple[Reading, Question]]) -> dict[str, Tensor]:
        """Each task's logits, ``(n_questions, n_labels)``."""
        parts = [
            average_rows(reading.states, [anchor.cells, arg1, arg2]).flatten()
            for reading, (anchor, arg1, arg2) in asked
        ]
        features = torch.stack(parts)
        types = [RELATION_TYPES.index(question.anchor.type) for _, question in asked]
        hidden = self.relation(features) + self.relation_type.weight[types]
        hidden = self.dropout(nn.functional.gelu(hidden))
        logits = {task: head(hidden) for task, head in self.tasks.items()}
        if self.cues:
            logits["implicit"] = logits["implicit"] + self._suggested(asked)
        return logits

    def _suggested(self, asked: Sequence[tuple[Reading, Question]]) -> Tensor:
        """``w log(sum over cues of P(cue at the slot) exp(M[cue, sense]))``; 0 away from a slot."""
        cells = [(reading, question.anchor.cells[0]) for reading, question in asked]
        cues = torch.stack([reading.cues[at] for reading, at in cells]).log_softmax(-1)
        at_slot = cues.new_tensor([each.window.cells[at].shape == SLOT for each, at in cells])
        mixed = (cues.unsqueeze(-1) + self.cue_senses).logsumexp(dim=1)
        return self.cue_weight * mixed * at_slot.unsqueeze(-1)
