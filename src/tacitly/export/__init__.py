"""From a joint model's weights to graphs for ONNX Runtime. None of this needs PyTorch."""

VERSION = 1
"""Raise it when the graphs change, so that cached ones are written anew."""


class ExportError(Exception):
    """The model is not one that these graphs describe. PyTorch may run it, or say what is wrong."""
