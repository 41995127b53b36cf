"""Whole columns of cells as values. Training and new rows both come this way."""
