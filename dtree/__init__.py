"""Decision trees that explain themselves."""
