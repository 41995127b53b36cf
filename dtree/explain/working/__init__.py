"""The arithmetic at a node as a student would write it, as plain data.

A learner with its own arithmetic adds a file here holding an `Explainer` marked with
`@explains(ItsSearch)` or `@explains(ItsModel)`, and imports that file below.
"""

from dtree.explain.node_search import NodeSearch
from dtree.explain.working import (  # noqa: F401 (they register themselves)
    c45,
    c45_rules,
    chaid,
    forest,
    greedy,
    ible,
    incremental,
    linear,
    mbdt,
    medgen,
    oc1,
    sliq,
)
from dtree.explain.working.explainer import Explainer, explainer, explains
from dtree.explain.working.steps import Step, Working
from dtree.learners.single_tree import TreeEstimator
from dtree.tree.questions import Question

__all__ = ["Explainer", "Step", "Working", "explainer", "explains", "working"]


def working(
    model: TreeEstimator, found: NodeSearch, feature: int, question: Question | None = None
) -> Working:
    """How the feature's best split scores at this node, or how `question` on it does."""
    return explainer(model, found).working(feature, question)
