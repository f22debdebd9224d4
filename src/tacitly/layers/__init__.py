"""Neural layers. They know nothing of models, documents or text."""
