"""Architectures by name. A saved model can name only what is installed, never code to import."""

from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from tacitly.errors import TacitlyError, suggest

if TYPE_CHECKING:
    from tacitly.models.network import Network

GROUP = "tacitly.architectures"


def architecture(name: str) -> "type[Network]":
    """The network class that some installed package, ours included, offers under ``name``."""
    from tacitly.models.network import Network

    installed = entry_points(group=GROUP)
    if name not in installed.names:
        raise TacitlyError(
            f"unknown architecture {name!r}. {suggest(name, sorted(installed.names))} "
            "Another package's architecture works once that package is installed."
        )
    found = installed[name].load()
    if not (isinstance(found, type) and issubclass(found, Network)):
        raise TacitlyError(
            f"the architecture {name!r} points at {installed[name].value}, which is not a "
            "subclass of tacitly.Network. Correct its entry point."
        )
    return found
