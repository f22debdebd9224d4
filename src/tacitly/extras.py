"""Optional libraries."""

from importlib import import_module
from typing import Any

from tacitly.errors import TacitlyError


def require(module: str, *, extra: str, purpose: str) -> Any:
    """Import a module that an extra installs, or say how to get it."""
    try:
        return import_module(module)
    except ImportError:
        raise TacitlyError(
            f"{purpose} needs {module.partition('.')[0]}. In Tacitly's clone, run "
            f"`pip install '.[{extra}]'`."
        ) from None
