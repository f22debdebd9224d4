"""Tacitly finds how the parts of an English text relate."""
