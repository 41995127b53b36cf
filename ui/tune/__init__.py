"""The tabs of the Tune page."""
