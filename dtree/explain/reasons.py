"""Why a node splits or stops, in plain words."""

import numpy as np
import pandas as pd

from dtree.criteria import CRITERIA
from dtree.explain.node_search import NodeSearch
from dtree.learners.single_tree import TreeEstimator
from dtree.tree.reasons import Reason
from dtree.tree.tree import Node

# Each text may use {setting} (the knob's label and value), {rows}, {best} and {answer}.
_STOPS: dict[Reason, tuple[str | None, str]] = {
    Reason.PURE: (None, "Every training row here is {answer}, so there is nothing left to split."),
    Reason.EMPTY: (None, "No training row takes this branch, so it gives its parent's answer."),
    Reason.BY_HAND: (None, "This leaf was left unsplit by hand."),
    Reason.RAISED: (
        "subtree_raising",
        "Subtree raising brought more rows to this leaf after it was grown, and C4.5 does not "
        "split again once it prunes.",
    ),
    Reason.PURE_ENOUGH: ("purity", "Enough of its rows are {answer}: {setting}."),
    Reason.MAX_DEPTH: ("max_depth", "It stopped at the depth limit: {setting}."),
    Reason.MIN_SAMPLES_SPLIT: ("min_samples_split", "It has too few rows ({rows}): {setting}."),
    Reason.TOO_LIGHT: (
        "min_samples_leaf",
        "Its rows ({rows}) are too few to fill two branches: {setting}.",
    ),
    Reason.SLIVERS: (None, "Only slivers of rows with blanks disagree here, too little to split."),
    Reason.NO_GAIN: (None, "No split that is allowed here gains anything."),
    Reason.MIN_GAIN: ("min_gain", "Its best split scores only {best}: {setting}."),
    Reason.MIN_IMPURITY_DECREASE: (
        "min_impurity_decrease",
        "Its best gain, times its share of all rows, is too small: {setting}.",
    ),
    Reason.MAX_LEAVES: ("max_leaf_nodes", "The leaves went to more useful splits: {setting}."),
    Reason.COLLAPSED: (None, "Its branches corrected no training row, so C4.5 collapsed them."),
    Reason.COST_COMPLEXITY: (
        "ccp_alpha",
        "It was pruned, as its branches did not pay for their leaves: {setting}.",
    ),
    Reason.REDUCED_ERROR: (
        "pruning",
        "It was pruned, as its branches did no better on the validation rows: {setting}.",
    ),
    Reason.PESSIMISTIC: (
        "confidence",
        "It was pruned, as its branches were not expected to do better on new rows: {setting}.",
    ),
    Reason.VALIDATION: (
        "pruning",
        "Its best split did no better on the validation rows: {setting}.",
    ),
}
_ALIKE = "Its rows differ in their target but in no feature, so no question can part them."
_TOO_SMALL = "No split leaves enough in each branch: {setting}."
_NOT_WORTH_IT = (
    "No split both leaves enough rows in two branches and gains more than its threshold costs: "
    "{setting}."
)


def why_leaf(
    model: TreeEstimator, node: Node, found: NodeSearch | None, table: pd.DataFrame
) -> tuple[str, str | None]:
    """The sentence, and the knob responsible."""
    if node.reason == Reason.NO_SPLIT:
        knob, text = _why_no_split(model, found)
    else:
        knob, text = _STOPS[node.reason]
    setting = ""
    if knob in model.knobs():
        described, value = model.knobs()[knob], getattr(model, knob)
        shown = (
            described.choices.get(value, value) if isinstance(value, str | bool) else f"{value:g}"
        )
        setting = f"“{described.label}” is {shown}"
    best = table["score"].iloc[0]
    return text.format(
        setting=setting, rows=f"{node.weight:,.6g}", best=f"{best:.3f}", answer=node.label
    ), knob


def _why_no_split(model: TreeEstimator, found: NodeSearch | None) -> tuple[str | None, str]:
    assert found is not None
    values = found.level.data.X[found.level.entries.rows]
    if not found.search.rules.blend_blanks:
        values = np.fmin(values, np.inf)  # a blank is a value like any other
    if not (np.fmin.reduce(values) < np.fmax.reduce(values)).any():
        return None, _ALIKE
    rules = found.search.rules
    if rules.min_weight:
        return "min_weight_fraction_leaf", _TOO_SMALL
    return "min_samples_leaf", _TOO_SMALL if rules.min_rows > 1 else _NOT_WORTH_IT


def why_split(node: Node, table: pd.DataFrame) -> str:
    """`table` has the node's own feature first."""
    sentences = [_provenance(node) or _victory(node, table)]
    children = node.children
    if node.tree.schema.classes and all(c.is_leaf and c.label == node.label for c in children):
        sentences.append(
            f"Every branch still predicts {node.label}: the split changes how sure the tree is, "
            "but not the majority in any branch."
        )
    return " ".join(sentences)


def origin(node: Node) -> Reason:
    """BY_HAND or RAISED if the node's question need not be the best for its rows."""
    if node.reason == Reason.BY_HAND:
        return Reason.BY_HAND
    raised = any(step.reason == Reason.RAISED for step in node.lineage)
    return Reason.RAISED if raised else Reason.BEST_SPLIT


def _provenance(node: Node) -> str | None:
    return {
        Reason.BY_HAND: "This question was set by hand.",
        Reason.RAISED: "Subtree raising kept this question: it was chosen lower down, on fewer "
        "rows, so it need not be the best for the rows now here.",
    }.get(origin(node))


def _victory(node: Node, table: pd.DataFrame) -> str:
    label = CRITERIA[node.tree.criterion].label
    name, score, rivals = table.index[0], table["score"].iloc[0], table.iloc[1:]
    label = label if label.startswith("Gini") else label.lower()
    if len(ties := rivals.index[rivals["tied"]]):
        others = ", ".join(ties[:3]) + (f" and {len(ties) - 3} more" if len(ties) > 3 else "")
        text = f"{name} ties with {others} on {label} ({score:.3f}); the leftmost column wins."
    elif (allowed := rivals[rivals["eligible"]]).empty:
        text = f"{name} is the only feature in the running, with {label} {score:.3f}."
    else:
        margin = score - allowed["score"].iloc[0]
        ahead = f"{margin:.3f}" if margin >= 0.0005 else f"{margin:.1g}"
        text = f"{name} has the best {label}, {score:.3f}: {ahead} ahead of {allowed.index[0]}."
    if len(higher := rivals.index[~rivals["eligible"] & (rivals["score"] > score)]):
        text += f" {higher[0]} scores more, but was passed over."
    if score == 0:
        text += " It gains nothing by itself, but may open the way for the splits below."
    return text
