"""The charts of the tree's depth and of the selected node's gains."""

from plotly.graph_objects import Figure

from dtree.plots.curves import sweep_figure
from dtree.plots.gains import gains_figure
from dtree.tree.tree import Node
from ui.chart import chart
from ui.experiment import Experiment
from ui.panels.picture import picture as picture
from ui.progress import spinner
from ui.text import say


def depth_curve(experiment: Experiment, height: int) -> None:
    depth = experiment.model.max_depth
    say("How deep is too deep?", "heading")

    def build() -> Figure:
        with spinner(experiment.plan.source, "Scoring every depth"):
            return sweep_figure(experiment.sweep, depth)

    chart(experiment, "depth", (experiment.sweep_key, depth), build, height)
    if experiment.test is None:
        say("Raise the test share to add the test curve.", "caption")
    else:
        say("Train rising while test does not is overfitting.", "caption")


def gains(experiment: Experiment, height: int) -> None:
    node = experiment.node
    say("Why is this a leaf?" if node.is_leaf else "Why this split?", "heading")
    say(place(node), "caption")
    say(experiment.explanation.reason)
    key = experiment.explanation_key
    chart(experiment, "gains", key, lambda: gains_figure(experiment.explanation), height)


def place(node: Node) -> str:
    if node.id == 0:
        return "At the root. Click any node of the tree to look there."
    return f"Where {' and '.join(condition.describe(node.tree.schema) for condition in node.rule)}"
