"""The most that Tacitly takes. Each is far above real use; docs/limits.md gives the reasons."""

DOCUMENT = 10_000_000
"""Characters in one text. War and Peace has three million."""
SENTENCE = 250_000
"""Characters in one sentence. An hour of speech without a full stop has 60,000."""
LINE = 64_000_000
"""Characters in one line of a file, which holds the longest document with its relations."""
NESTING = 100
"""Levels of a JSON record."""
UNPACKED = 250_000_000
"""Bytes that a .docx or .xlsx file unpacks to."""
