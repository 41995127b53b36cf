"""The searches of the trees that cut at a slant."""
