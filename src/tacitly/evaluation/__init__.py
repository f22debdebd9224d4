"""Protocols, scores and significance tests. They see documents, never tensors."""

from tacitly.evaluation.comparison import compare
from tacitly.evaluation.protocol import Protocol
from tacitly.evaluation.report import Comparison, Report
from tacitly.evaluation.scoring import evaluate

__all__ = ["Comparison", "Protocol", "Report", "compare", "evaluate"]
