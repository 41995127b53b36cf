"""What a tree predicts across a Plane, under the rows themselves."""

from dtree.plots.boundary.chart import boundary_figure, model_figure

__all__ = ["boundary_figure", "model_figure"]
