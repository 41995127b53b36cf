"""The parts of the Grow page."""
