"""Readers and writers, one module for each format."""

from tacitly.corpora.corpus import Corpus
from tacitly.corpora.reading import read_corpus
from tacitly.corpora.writing import write_documents

__all__ = ["Corpus", "read_corpus", "write_documents"]
