"""Character sets, paragraphs, sentences and tokens, with offsets into the untouched text."""
