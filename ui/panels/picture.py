"""The tree picture, and the features' importances."""

from dtree.plots.importances import MAX_BARS, importances_figure
from ui import state
from ui.chart import chart
from ui.experiment import Experiment
from ui.text import say
from ui.tree_viewer import tree_viewer


def picture(experiment: Experiment, height: str) -> None:
    tree_viewer(
        experiment.tree,
        key="tree",
        selected=experiment.node.path,
        on_select=lambda path: state.change(node=path),
        height=height,
    )


def importances(experiment: Experiment) -> None:
    names, shares = experiment.tree.schema.names, experiment.model.feature_importances_
    if not shares.any():
        say("No split of this tree removes any impurity, so no feature is important.", "note")
        return
    say(
        "A feature's importance is its share of all the impurity that the tree's splits remove "
        "from the training rows, each split counted by the rows that reach it."
    )
    height = 70 + 34 * min(len(names), MAX_BARS)
    key = experiment.keys.model
    chart(experiment, "importances", key, lambda: importances_figure(names, shares), height)
    say(
        "It describes this tree, not causes: a feature scores 0% when a similar one was asked "
        "instead, and one with many values can score by fitting noise.",
        "caption",
    )
