"""What each feature would score at a node, what the tree did there, and why."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from dtree.criteria import CRITERIA
from dtree.explain.division import Division
from dtree.explain.node_search import NodeSearch, no_candidates
from dtree.explain.reasons import origin, why_leaf, why_split
from dtree.explain.training_rows import training_rows
from dtree.explain.working import Explainer, explainer
from dtree.explain.working.notation import Digits
from dtree.learners.single_tree import TreeEstimator
from dtree.table.examples import Examples
from dtree.tree.questions import Question, Threshold
from dtree.tree.reasons import Reason


@dataclass(frozen=True, eq=False)
class Explanation:
    """`candidates` has a row per feature that competed, the tree's choice first.

    Its columns are score (the learner's own; NaN where the feature has no split), gain,
    threshold, split (in words), eligible (in the running) and tied (with the best).
    """

    candidates: pd.DataFrame
    chosen: str | None  # None at a leaf
    reason: str
    score_label: str
    cause: Reason  # why it is a leaf, or where its question came from
    knob: str | None = None  # the parameter that made it a leaf
    digits: Digits = field(default_factory=Digits)  # of the scores, in `reason` and on charts

    @property
    def ties(self) -> list[str]:
        """The features that are as good as the first."""
        others = self.candidates.iloc[1:]
        return list(others.index[others["tied"]])


def explain_node(
    model: TreeEstimator, X: Any, y: Any, node: int = 0, sample_weight: Any = None
) -> Explanation:
    """Explain one node of a model, given the rows that it was fitted on. Others are refused."""
    return explain(model, training_rows(model, X, y, sample_weight), node)


def explain(model: TreeEstimator, train: Examples, node: int) -> Explanation:
    return explain_search(model, node, NodeSearch.of(model, train, node))


def explain_search(model: TreeEstimator, node: int, found: NodeSearch | None) -> Explanation:
    """`explain`, for callers that keep the search: it is the costly part."""
    view, schema = model.tree[node], model.schema
    teller = explainer(model, found) if found else None
    table = teller.table if teller else no_candidates(schema.names)
    label = teller.score_label if teller else CRITERIA[model.tree.criterion].label
    if (question := view.question) is None or teller is None:
        reason, knob = why_leaf(model, view, teller)
        if view.model:
            reason += f" It answers by its own model: {view.model.describe(schema, 4, most=3)}."
        digits = teller.digits if teller else Digits()
        return Explanation(table, None, reason, label, view.reason, knob, digits)
    if origin(view) != Reason.BEST_SPLIT:
        table = _led_by(question, teller)
    chosen = schema.names[question.feature]
    reason = why_split(view, teller)
    return Explanation(table, chosen, reason, label, origin(view), digits=teller.digits)


def _led_by(question: Question, teller: Explainer) -> pd.DataFrame:
    """The table with this very question first, in place of its feature's best."""
    name, value = (
        teller.schema.names[question.feature],
        teller.working(question.feature, question).value,
    )
    own = no_candidates((name,)).assign(
        score=np.nan if value is None else value,
        gain=Division.of(teller.found, question).gain,
        threshold=question.threshold if isinstance(question, Threshold) else np.nan,
        split=question.summary(teller.schema),
        eligible=True,
    )
    rivals = teller.table.drop(index=name, errors="ignore").assign(tied=False)
    return pd.concat([own, rivals]) if len(rivals) else own
