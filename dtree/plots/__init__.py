"""DOT and Plotly figures, usable from a notebook."""
