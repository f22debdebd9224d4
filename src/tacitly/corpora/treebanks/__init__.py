"""The formats in which corpora are published, and what their readers and writers share."""
