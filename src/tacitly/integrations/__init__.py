"""Tacitly inside other programs: spaCy, Ray Data and HTTP. Each needs its extra."""
