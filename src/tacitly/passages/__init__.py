"""From documents to what a model reads, and from its scores back to relations."""
