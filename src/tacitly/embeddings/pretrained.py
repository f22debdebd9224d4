"""Opening a Hugging Face encoder quietly, without running any code or pickle that it brings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from tacitly.embeddings.settings import fetch_encoder
from tacitly.errors import TacitlyError
from tacitly.files import stamp
from tacitly.text.subwords import Subwords, positions_of

_ATTENTION_DROPOUT = ("attention_probs_dropout_prob", "attention_dropout")


class Pretrained:
    """An encoder cut off after ``layer`` layers (all, if None), with its tokenizer.

    With ``masked_words`` the model keeps the head that fills in a masked word.
    """

    def __init__(
        self, folder: Path, layer: int | None, masked_words: bool, attention_dropout: bool
    ) -> None:
        from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM, AutoTokenizer

        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if layer is not None and layer > config.num_hidden_layers:
            raise ValueError(f"layer is {layer}, but it has {config.num_hidden_layers} layers")
        config.num_hidden_layers = layer or config.num_hidden_layers
        for name in () if attention_dropout else _ATTENTION_DROPOUT:
            setattr(config, name, 0.0)
        loaded: Any = (AutoModelForMaskedLM if masked_words else AutoModel).from_pretrained(
            folder,
            config=config,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float,
            output_loading_info=True,
        )
        self.model, report = loaded
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            hint = "; without a masked-word head, set model.cues = []" if masked_words else ""
            raise ValueError(f"its weights lack {missing[0]}{hint}")
        self.model.eval().requires_grad_(False)
        tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self.subwords = Subwords(
            tokenizer.backend_tokenizer,
            positions=positions_of(config.max_position_embeddings, tokenizer.model_max_length),
            padding=tokenizer.pad_token_id or 0,
            mask=tokenizer.mask_token_id,
        )
        weights = (folder / "model.safetensors").resolve()
        # The Hub's cache names a file after its content, without a suffix.
        content = stamp(weights) if weights.suffix else f"{weights.name} "
        self.identity = f"{content} {config.num_hidden_layers}"


def open_pretrained(
    name: str,
    revision: str | None,
    layer: int | None,
    *,
    masked_words: bool = False,
    attention_dropout: bool = True,
) -> Pretrained:
    """Fetch and open an encoder."""
    folder = fetch_encoder(name, revision)
    try:
        # An unused pooler gets random weights, which must not move the seeded ones drawn next.
        with _quiet(), torch.random.fork_rng(devices=[]):
            return Pretrained(folder, layer, masked_words, attention_dropout)
    except Exception as error:  # Each library that reads the files has errors of its own.
        cause = str(error).partition("\n")[0]
        raise TacitlyError(
            f"{folder}: cannot open the encoder {name} ({cause}). Check the recipe; if a file is "
            "damaged, delete it and run again."
        ) from error


open_frozen = lru_cache(maxsize=2)(open_pretrained)
"""The four networks of a one-versus-rest model share an encoder that none of them changes."""


def pad(
    rows: Sequence[Sequence[int]], subwords: Subwords, device: torch.device
) -> dict[str, Tensor]:
    """An encoder's inputs for some rows of ids, each between its special tokens."""
    framed = [torch.tensor([*subwords.opening, *ids, *subwords.closing]) for ids in rows]
    ids = pad_sequence(framed, batch_first=True, padding_value=subwords.padding)
    mask = pad_sequence([torch.ones_like(row) for row in framed], batch_first=True)
    return {"input_ids": ids.to(device), "attention_mask": mask.to(device)}


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the report that lists the layers we leave out on purpose."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
