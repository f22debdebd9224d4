"""Opening a Hugging Face encoder quietly, without running any code or pickle that it brings."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import torch
from pydantic import ValidationInfo, model_validator

from tacitly.errors import TacitlyError
from tacitly.files import stamp
from tacitly.hub import fetch
from tacitly.settings import Settings, pinning

_NEEDED = ("config.json", "model.safetensors", "tokenizer.json")
_FILES = (*_NEEDED, "tokenizer_config.json", "special_tokens_map.json")
_SURROGATE = re.compile("[\ud800-\udfff]")


class PretrainedSettings(Settings):
    name: str
    """A Hub id or a folder."""
    revision: str | None = None

    @model_validator(mode="after")
    def _pin(self, info: ValidationInfo) -> Self:
        if pinning(info):
            folder = fetch(self.name, revision=self.revision, files=_FILES, needs=_NEEDED)
            local = Path(self.name).expanduser().is_dir()
            # The Hub's cache names a snapshot after its commit.
            vars(self).update(
                {"name": str(folder.resolve())} if local else {"revision": folder.name}
            )
        return self


class Pretrained:
    """An encoder cut off after ``layer`` layers (all, if None), with its tokenizer."""

    def __init__(self, folder: Path, layer: int | None) -> None:
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if layer is not None and layer > config.num_hidden_layers:
            raise ValueError(f"layer is {layer}, but it has {config.num_hidden_layers} layers")
        config.num_hidden_layers = layer or config.num_hidden_layers
        loaded: Any = AutoModel.from_pretrained(
            folder,
            config=config,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float,
            output_loading_info=True,
        )
        self.model, report = loaded
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ValueError(f"its weights lack {missing[0]}")
        self.model.eval().requires_grad_(False)
        tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # A user's "</s>" is text, not a command.
        self.opening, self.closing = self._special_tokens()
        self.padding: int = tokenizer.pad_token_id or 0
        # RoBERTa reserves two of its positions.
        positions = min(tokenizer.model_max_length, config.max_position_embeddings - 2, 512)
        self.window: int = positions - len(self.opening) - len(self.closing)
        weights = (folder / "model.safetensors").resolve()
        # The Hub's cache names a file after its content, without a suffix.
        content = stamp(weights) if weights.suffix else f"{weights.name} "
        self.identity = f"{content} {config.num_hidden_layers}"

    def subwords(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """Subword ids and their offsets, without special tokens."""
        # The space makes the first word look as it does in running text.
        encoding = self._tokenizer.encode(
            " " + _SURROGATE.sub("\ufffd", text), add_special_tokens=False
        )
        return encoding.ids, [(start - 1, end - 1) for start, end in encoding.offsets]

    def _special_tokens(self) -> tuple[list[int], list[int]]:
        sample = self._tokenizer.encode("a")
        inner = [index for index, part in enumerate(sample.sequence_ids) if part is not None]
        return sample.ids[: inner[0]], sample.ids[inner[-1] + 1 :]


@lru_cache(maxsize=2)
def open_pretrained(name: str, revision: str | None, layer: int | None) -> Pretrained:
    """Fetch and open an encoder. The four networks of a one-versus-rest model share it."""
    folder = fetch(name, revision=revision, files=_FILES, needs=_NEEDED)
    try:
        with _quiet():
            return Pretrained(folder, layer)
    except Exception as error:  # Each library that reads the files has errors of its own.
        cause = str(error).partition("\n")[0]
        raise TacitlyError(
            f"{folder}: cannot open the encoder {name} ({cause}). Check the recipe; if a file is "
            "damaged, delete it and run again."
        ) from error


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
