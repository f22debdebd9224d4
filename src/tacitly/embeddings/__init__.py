"""Token vectors: from characters, vector files and pre-trained encoders."""
