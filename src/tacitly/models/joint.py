"""A whole discourse parser: one encoder pass over a window, and heads that all read that pass."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn

from tacitly.document import RELATION_TYPES, Document, Relation, Sense
from tacitly.embeddings.embedder import average_rows
from tacitly.embeddings.tuned import TunedEncoder, TunedSettings
from tacitly.errors import TacitlyError
from tacitly.evaluation.mapping import hierarchy_of, translate
from tacitly.evaluation.protocol import Context
from tacitly.layers.pointers import Pointers, bucket
from tacitly.layers.segments import Segments
from tacitly.models.network import Network
from tacitly.passages.layout import Layout
from tacitly.passages.passage import Passage
from tacitly.passages.questions import EDGES, LINKS, SIGNALS, Anchor, Question, WindowPassage
from tacitly.passages.windows import SHAPES, SLOT, Speller, Window
from tacitly.senses import lineage
from tacitly.settings import Settings

_TOKEN_REACH, _UNIT_REACH = 14, 4
_UNRELATED_CUE = -6.0


class JointSettings(Settings):
    encoder: TunedSettings
    window: int = Field(default=256, ge=8)
    """Subwords in a pass. Two neighbouring sentences are read together even if they have more."""
    overlap: NonNegativeInt = 48
    """Subwords that lead a window in. The sentence before is read even if it has more."""
    cues: tuple[tuple[Sense, str], ...] = ()
    """Senses, each with the words that suggest it when the masked-word head puts one in a slot."""
    head_width: PositiveInt = 384
    pointer_width: PositiveInt = 128
    dropout: float = Field(default=0.1, ge=0, lt=1)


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
        self.cues = {word: sense for sense, words in settings.cues for word in words.split()}
        self.encoder = TunedEncoder(settings.encoder, fillers=list(self.cues))
        if self.encoder.subwords.mask is None:
            raise TacitlyError(
                f"{settings.encoder.name} has no mask token. Name an encoder such as roberta-base."
            )
        self.speller = Speller(self.encoder.subwords)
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
            features=(len(RELATION_TYPES), len(SHAPES), 2 * _TOKEN_REACH + 1, 2 * _UNIT_REACH + 1),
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
        return f"{self.speller.longest:,} subwords"

    @torch.no_grad()
    def suggest_senses(self, senses: Sequence[str]) -> None:
        """Before training, point each cue at those of the implicit labels that it suggests."""
        hierarchy = hierarchy_of(senses)
        for row, suggested in enumerate(self.cues.values()):
            suggested = translate(suggested, hierarchy)
            for column, sense in enumerate(senses):
                related = sense in lineage(suggested) or suggested in lineage(sense)
                self.cue_senses[row, column] = 0 if related else _UNRELATED_CUE

    def layout(self, document: Document, *, first: int | None = None) -> Layout:
        size, overlap = self.settings.window, self.settings.overlap
        return Layout(document, self.speller, size=size, overlap=overlap, first=first)

    def passages(
        self, document: Document, relations: Iterable[Relation], context: Context
    ) -> Iterator[Passage]:
        layout = self.layout(document)
        for relation in relations:
            window = self.window_for(layout, relation, context)
            nodes = Passage.of(document, relation, context=0).nodes
            nodes = tuple(replace(node, cut=not window.holds(list(node.span))) for node in nodes)
            yield WindowPassage(nodes, document, window, Question.of(window, relation))

    def window_for(self, layout: Layout, relation: Relation, context: Context) -> Window:
        if context == "preceding":
            return layout.preceding(relation, room=self.settings.window // 2)
        return layout.shared(relation) if context == "all" else layout.alone(relation)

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
            rows = [start + cell.row for cell in window.cells]
            readings.append(Reading(window, self.dropout(states[rows].float()), fillers[rows]))
        return readings

    def tag(self, reading: Reading) -> tuple[Tensor, Tensor]:
        """Each cell's logits for ``SIGNALS``, and for ``LINKS``."""
        window, states, _ = reading
        units = Segments([1 + len(unit.tokens) for unit in window.units], device=states.device)
        means = units.mean(states)
        sides = torch.cat([nn.functional.pad(means[:-1], (0, 0, 1, 0)), means], dim=-1)
        shapes = torch.tensor([cell.shape for cell in window.cells], device=states.device)
        hidden = self.link_cell(states) + units.spread(self.link_units(sides))
        hidden = nn.functional.gelu(hidden + self.link_shape(shapes))
        return self.signals(states), self.links(hidden)

    def point(self, reading: Reading, anchors: Sequence[Anchor]) -> Tensor:
        """Logits for the arguments' edges, as ``(n_anchors, EDGES, n_cells)``."""
        window, states, _ = reading

        def tensor(values: Iterable[int]) -> Tensor:
            return torch.tensor(list(values), device=states.device)

        at = tensor(anchor.cells[0] for anchor in anchors).unsqueeze(1)
        units = tensor(cell.unit for cell in window.cells)
        features = (
            tensor(RELATION_TYPES.index(anchor.type) for anchor in anchors).unsqueeze(1),
            tensor(cell.shape for cell in window.cells),
            bucket(tensor(range(len(states))) - at, reach=_TOKEN_REACH),
            bucket(units - units[at], reach=_UNIT_REACH),
        )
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
        cues = torch.stack([reading.cues[at] for reading, at in cells]).float().log_softmax(-1)
        at_slot = cues.new_tensor([each.window.cells[at].shape == SLOT for each, at in cells])
        mixed = (cues.unsqueeze(-1) + self.cue_senses).logsumexp(dim=1)
        return self.cue_weight * mixed * at_slot.unsqueeze(-1)
