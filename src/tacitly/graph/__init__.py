"""The paragraph association graph: which sentences of a passage bear on each other."""
