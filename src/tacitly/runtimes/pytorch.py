"""Run a network with PyTorch."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from tacitly.batching import batches
from tacitly.document import Document, Relation, RelationType
from tacitly.embeddings.tuned import TunedEncoder
from tacitly.errors import TacitlyError
from tacitly.evaluation.protocol import Context
from tacitly.models.grn import GRN
from tacitly.models.joint import Joint, Reading
from tacitly.models.model import Model, members
from tacitly.passages.decoding import Logits
from tacitly.passages.passage import Passage, count_tokens
from tacitly.passages.questions import Anchor, Question
from tacitly.passages.windows import Window
from tacitly.runtimes.interface import Answer, Precision, Runtime, Scores, answer, rows

_TOKENS_PER_BATCH = 6000


class PyTorchRuntime(Runtime):
    """Runs any model. It takes the model over: adapters are merged, so it cannot be saved again."""

    def __init__(self, model: Model, device: torch.device, precision: Precision = "auto") -> None:
        encoders = [each for each in model.modules() if isinstance(each, TunedEncoder)]
        if precision == "auto":
            precision = "float16" if encoders and device.type != "cpu" else "float32"
        if precision != "float32" and not encoders:
            raise TacitlyError(
                f"a {model.config.architecture} model runs in float32 only. Leave the precision "
                "out."
            )
        for encoder in encoders:
            encoder.merge(getattr(torch, precision))
        self.model, self.config, self.precision = model.to(device), model.config, precision
        self.network = network = model.members[0]
        self.reads, self.limit = network.reads, network.limit
        self.cutter = network.cutter if isinstance(network, Joint) else None
        self.linker = network.linker.name if network.linker else None

    def passages(
        self, document: Document, relations: Iterable[Relation], context: Context
    ) -> Iterator[Passage]:
        return self.network.passages(document, relations, context)

    def score(self, passages: Iterable[Passage]) -> Iterator[Scores]:
        return score(self.model, passages)

    def find(self, windows: Iterable[Window], types: Collection[RelationType]) -> Iterator[Answer]:
        assert isinstance(self.network, Joint)
        return find(self.network, windows, types)

    def relevance(self, document: Document, relation: Relation) -> dict[str, object] | None:
        # Of a one-versus-rest model, the network that said yes.
        named = dict(zip(members(self.config), self.model.members, strict=True))
        network = named.get(relation.sense or "", self.network)
        if not (isinstance(network, GRN) and network.relevance):
            return None
        [passage] = network.passages(document, [relation], "none")
        with _inferring(network):
            scores = network.word_pairs(passage).double().round(decimals=3).tolist()
        return {"arg1": passage.nodes[0].words, "arg2": passage.nodes[1].words, "scores": scores}


def choose_device(name: str | None) -> torch.device:
    """The device of that name, or by default a CUDA or Apple GPU if there is one."""
    found = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    try:
        return torch.empty(0, device=name or found).device
    except (RuntimeError, AssertionError) as error:
        cause = str(error).partition("\n")[0][:100]
        raise TacitlyError(f"cannot use the device {name!r} ({cause}). Try 'cpu'.") from None


def score(network: nn.Module, passages: Iterable[Passage]) -> Iterator[Scores]:
    """Yield each passage's logits for each task, lazily and in order."""
    for batch in batches(
        passages, size=lambda each: count_tokens(each.nodes), limit=_TOKENS_PER_BATCH
    ):
        with _inferring(network):
            logits = network(batch)
        yield from rows(_arrays(logits))


def find(
    network: Joint, windows: Iterable[Window], types: Collection[RelationType]
) -> Iterator[Answer]:
    """Yield each window's relations with their logits for each task, lazily and in order."""
    for batch in batches(windows, size=lambda each: len(each.ids), limit=_TOKENS_PER_BATCH):
        with _inferring(network):
            answers = [answer(_Heads(network, each), types) for each in network.read(batch)]
        yield from answers


class _Heads:
    def __init__(self, network: Joint, reading: Reading) -> None:
        self._network, self._reading, self.window = network, reading, reading.window

    def tag(self) -> tuple[Logits, Logits]:
        signals, links = self._network.tag(self._reading)
        return _array(signals), _array(links)

    def point(self, anchors: Sequence[Anchor]) -> Logits:
        return _array(self._network.point(self._reading, anchors))

    def senses(self, questions: Sequence[Question]) -> dict[str, Logits]:
        return _arrays(self._network.senses([(self._reading, each) for each in questions]))


def _arrays(logits: Mapping[str, Tensor]) -> dict[str, Logits]:
    return {task: _array(each) for task, each in logits.items()}


def _array(tensor: Tensor) -> Logits:
    return tensor.float().cpu().numpy()


@contextmanager
def _inferring(network: nn.Module) -> Iterator[None]:
    """oneDNN keeps a kernel for each shape of batch, which stops freed memory from being reused.

    So it is left on only for half precision, which crawls without it.
    """
    onednn: Any = torch.backends.mkldnn
    before = onednn.enabled
    halved = any(each.dtype != torch.float for each in network.parameters())
    onednn.enabled = before and (halved or torch.is_autocast_enabled("cpu"))
    network.eval()
    try:
        with torch.no_grad():
            yield
    finally:
        onednn.enabled = before
