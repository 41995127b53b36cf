"""SLIQ's way of growing: fixed attribute lists, read through one class list."""
