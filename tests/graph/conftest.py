import pytest

from tacitly.document import Document
from tacitly.passages.passage import Node, Passage


@pytest.fixture(scope="session")
def passage_of():
    """Make a passage with a node for each text, in a document with the given extra fields."""

    def passage_of(*texts, **fields):
        document = Document(text=" ".join(texts), **fields)
        nodes, start = [], 0
        for text in texts:
            nodes.append(Node.of(document, [(start, start + len(text))] if text else []))
            start += len(text) + 1
        return Passage(tuple(nodes), document)

    return passage_of
