"""A Hugging Face encoder that learns, through low-rank adapters or in full."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from tacitly.batching import alike, batches
from tacitly.embeddings.pretrained import open_pretrained, pad
from tacitly.embeddings.settings import TunedSettings
from tacitly.errors import TacitlyError

_SUBWORDS_PER_CALL = 2048


class Encoded(NamedTuple):
    states: Tensor
    """``(n_subwords, width)``, from the opening special token on."""
    fillers: Tensor
    """``(n_subwords, n_fillers)``: the masked-word head's logits."""


class TunedEncoder(nn.Module):
    """Its state holds only what is trained, so a saved model leaves the rest on the Hub.

    ``fillers`` are the words that the masked-word head is asked about, if any.
    """

    def __init__(self, settings: TunedSettings, *, fillers: Sequence[str] = ()) -> None:
        super().__init__()
        opened = open_pretrained(
            settings.name,
            settings.revision,
            None,
            masked_words=bool(fillers),
            attention_dropout=settings.attention_dropout,
        )
        if settings.frozen_layers >= (depth := opened.model.config.num_hidden_layers):
            raise TacitlyError(
                f"model.encoder.frozen_layers is {settings.frozen_layers}, but {settings.name} "
                f"has {depth} layers. Leave at least one to train."
            )
        self.model, self.subwords = opened.model, opened.subwords
        for module in () if settings.dropout else self.model.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0
        self.width: int = self.model.config.hidden_size
        self.n_fillers = len(fillers)
        if fillers:
            self._narrow_head([self._only_subword(word, settings.name) for word in fillers])
        body = self.model.base_model
        body.pooler = None
        tuned = {n: m for n, m in body.named_modules() if settings.tunes(n)}
        if settings.rank:
            from peft import LoraConfig, inject_adapter_in_model

            linear = [name for name, each in tuned.items() if isinstance(each, nn.Linear)]
            config = LoraConfig(r=settings.rank, lora_alpha=settings.rank, target_modules=linear)
            inject_adapter_in_model(config, body)
        else:
            for module in tuned.values():
                for weight in module.parameters(recurse=False):
                    weight.requires_grad_(True)
        self.register_state_dict_post_hook(_leave_out_frozen)  # type: ignore[no-untyped-call]
        self.register_load_state_dict_pre_hook(_fill_in_frozen)  # type: ignore[no-untyped-call]

    def forward(self, rows: Sequence[Sequence[int]]) -> list[Encoded]:
        """Encode rows of ids, in calls that waste little on padding."""
        device, start = next(self.parameters()).device, len(self.subwords.opening)
        encoded = {}
        for call in _calls(list(map(len, rows))):
            inputs = pad([rows[index] for index in call], self.subwords, device)
            output = self.model(**inputs, output_hidden_states=True)
            states = output.hidden_states[-1].float()
            fillers = output.logits.float() if self.n_fillers else states[..., :0]
            for index, state, filler in zip(call, states, fillers, strict=True):
                end = start + len(rows[index])
                encoded[index] = Encoded(state[:end], filler[:end])
        return [encoded[index] for index in range(len(rows))]

    def merge(self, dtype: torch.dtype) -> None:
        """Add the adapters to their layers, and round to ``dtype``. It can then only be run."""
        for name, module in list(self.model.named_modules()):
            adapted: Any = module
            if hasattr(adapted, "base_layer"):
                adapted.merge()
                self.model.set_submodule(name, adapted.base_layer)
        self.model.to(dtype)

    def round_frozen(self) -> None:
        """Keep frozen matrices in bfloat16, which autocast would convert anew for every call."""
        for module in self.modules():
            if isinstance(module, nn.Linear) and not module.weight.requires_grad:
                module.weight.data = module.weight.bfloat16()
            if hasattr(module, "cast_input_dtype_enabled"):  # peft's detour through float32
                vars(module)["cast_input_dtype_enabled"] = False

    def _only_subword(self, word: str, name: str) -> int:
        ids, _ = self.subwords.spell(word)
        if len(ids) != 1:
            raise TacitlyError(
                f"model.cues: {name} spells {word!r} with {len(ids)} subwords, and a mask stands "
                "for one. Give the cues again, without it."
            )
        return ids[0]

    def _narrow_head(self, ids: Sequence[int]) -> None:
        """Scoring the whole vocabulary would cost almost half as much as the encoder."""
        whole = self.model.get_output_embeddings()
        narrow = nn.Linear(whole.in_features, len(ids), bias=whole.bias is not None)
        narrow.load_state_dict({name: each[list(ids)] for name, each in whole.state_dict().items()})
        self.model.set_output_embeddings(narrow.requires_grad_(False))


def _calls(lengths: Sequence[int]) -> Iterator[list[int]]:
    for group in alike(lengths, ratio=0.8):
        yield from batches(group, size=lambda index: lengths[index] + 2, limit=_SUBWORDS_PER_CALL)


def _frozen(module: nn.Module, prefix: str) -> dict[str, Tensor]:
    named = [*module.named_parameters(remove_duplicate=False), *module.named_buffers()]
    return {prefix + name: each for name, each in named if not each.requires_grad}


def _leave_out_frozen(module: nn.Module, state: dict[str, Tensor], prefix: str, _: Any) -> None:
    for name in _frozen(module, prefix):
        state.pop(name, None)


@torch.no_grad()
def _fill_in_frozen(module: TunedEncoder, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
    """Loading then stays strict about the weights that were trained."""
    frozen = _frozen(module, prefix)
    for name, weight in module.model.state_dict(prefix=f"{prefix}model.").items():
        if name in frozen:
            state[name] = weight
