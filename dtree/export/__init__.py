"""A model as text, as a picture, as code or as a file."""
