"""Grids of recipes, seeds and folds, and the tables that they fill."""
