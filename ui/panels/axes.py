"""The features that a boundary is drawn over."""

from dtree.explain.plane import Plane, default_axes
from ui.experiment import Experiment


def chart_axes(experiment: Experiment) -> tuple[int, ...]:
    """The visitor's choice, or else the uncut tree's, which stays while max depth moves."""
    if names := experiment.plan.axes:
        return tuple(map(experiment.train.schema.names.index, names))
    return default_axes(experiment.grown.tree)


def axis_names(experiment: Experiment) -> tuple[str, ...]:
    return tuple(experiment.train.schema.names[axis] for axis in chart_axes(experiment))


def whole_plane(experiment: Experiment) -> Plane:
    """The slice through all the rows, whichever node is selected."""
    axes = chart_axes(experiment)
    key = "plane", experiment.keys.rows, axes
    return experiment.cached(key, lambda: Plane.of(experiment.train, experiment.test, axes))
