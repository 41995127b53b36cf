"""Choosing a leaf's question, with its gain and its children in view before it is made."""

from collections.abc import Container, Hashable
from math import inf, isnan
from typing import Any

import pandas as pd
import streamlit as st

from dtree.criteria import CRITERIA
from dtree.errors import DataError
from dtree.explain import proposal as propose
from dtree.explain.node_search import NodeSearch
from dtree.explain.proposal import Proposal
from dtree.explain.working.gain import in_sentence
from dtree.explain.working.notation import Digits
from dtree.plots.palette import class_glyph
from dtree.table.edits import encode_typed
from dtree.tree.questions import BLEND, Categories, Threshold
from dtree.tree.tree import Node
from dtree.wording import format_weight
from ui import state
from ui.experiment import Experiment
from ui.grow import guess
from ui.grow.bench import Bench, explanation_at
from ui.text import say

_SLIDER_STOPS = 200
_MOST_CHILDREN_SHOWN = 50
_MOST_CLASSES_SHOWN = 3


class _Draft:
    """Choices not yet made. Each belongs to one leaf, so none is carried to other rows."""

    def __init__(self, view: Experiment, bench: Bench) -> None:
        self._values, self._node = bench.drafts, view.node_key

    def get(self, name: Hashable, default: Any) -> Any:
        return self._values.get((name, self._node), default)

    def set(self, name: Hashable, value: Any) -> None:
        self._values[name, self._node] = value

    def bind(
        self, key: str, name: Hashable, value: Any, among: Container[Any] | None = None
    ) -> dict[str, Any]:
        return state.bind(key, value, lambda new: self.set(name, new), among)


def choose(view: Experiment, bench: Bench, found: NodeSearch) -> Proposal:
    """Raises DataError if what is chosen is no split. Each choice starts at the learner's."""
    schema, draft = view.tree.schema, _Draft(view, bench)
    first = guess.made(view, bench) if guess.is_on() else None
    name = draft.get(("feature", first), first or explanation_at(view).candidates.index[0])
    bound = draft.bind("hand_feature", ("feature", first), name, among=schema.names)
    st.selectbox("Feature", schema.names, **bound)
    feature = schema.names.index(name)
    if not schema.features[feature].is_nominal:
        return propose.by_threshold(
            view.model, found, feature, _threshold(view, draft, found, feature)
        )
    if found.search.rules.multiway:
        say("This algorithm gives each category a branch of its own.", "caption")
        return propose.by_category(view.model, found, feature)
    return propose.by_subset(view.model, found, feature, _subset(draft, found, feature))


def _threshold(view: Experiment, draft: _Draft, found: NodeSearch, feature: int) -> float:
    described, own = view.tree.schema.features[feature], found.question(feature)
    stops = view.cached(
        ("stops", view.node_key, feature),
        lambda: propose.thresholds_at(found, feature, _SLIDER_STOPS),
    )
    if not stops:
        raise DataError(
            f"The rows here do not differ in {described.name}, so it cannot split them."
        )
    start = own.threshold if isinstance(own, Threshold) else stops[len(stops) // 2]
    name = "threshold", feature
    value = start if (drafted := draft.get(name, None)) is None else float(drafted)

    def typed(text: str) -> None:
        try:
            number = encode_typed(described, text)
            draft.set(name, None if isnan(number) else number)
        except DataError as error:
            draft.set("problem", str(error))

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        if len(options := sorted({*stops, start, value})) > 1:
            st.select_slider(
                "Threshold",
                options,
                format_func=lambda stop: "is it blank?" if stop == inf else described.format(stop),
                **draft.bind("hand_slider", name, value),
            )
        st.text_input(  # a browser's number field turns 7,5 into 75
            "Or type it" if len(options) > 1 else "Threshold",
            width=110,
            **state.bind(
                "hand_threshold", "" if value == inf else described.as_typed(value), typed
            ),
        )
    with st.container():
        if problem := draft.get("problem", ""):
            draft.set("problem", "")
            say(problem, "problem")
    return value


def _subset(draft: _Draft, found: NodeSearch, feature: int) -> list[int]:
    here, own = propose.categories_at(found, feature), found.question(feature)
    labels = found.level.data.schema.features[feature].labels
    start = own.groups[0] if isinstance(own, Categories) else here[:1]
    left = draft.get(("left", feature), [labels[code] for code in start])
    st.multiselect(
        "Categories that go left; the rest go right",
        [labels[code] for code in here],
        **draft.bind("hand_left", ("left", feature), left),
    )
    chosen = set(left)
    return [code for code in here if labels[code] in chosen]


def preview(view: Experiment, found: NodeSearch, proposal: Proposal, split: Node) -> None:
    """`split` is the node as it would be."""
    explanation, question = explanation_at(view), proposal.question
    best, against = explanation.candidates["score"].iloc[0], "The algorithm allows no split here."
    figure = explanation.digits.text
    if pd.notna(best):
        against = f"The algorithm's best is {figure(best)}, on {explanation.candidates.index[0]}."
    say(against, lead=f"Your {in_sentence(explanation.score_label)}: {figure(proposal.score)}.")
    st.dataframe(_children(split), hide_index=True, row_height=28, height="auto")
    if pd.isna(found.level.data.X[found.level.entries.rows, question.feature]).any():
        shared = "go down every branch in part, so counts can be fractions"
        fate = shared if question.blank == BLEND else "go to the side where they do most good"
        say(f"Rows with a blank here {fate}.", "caption")


def _children(node: Node) -> pd.DataFrame:
    schema, question = node.tree.schema, node.question
    assert question
    size = "Weight" if node.tree.training.weighted else "Rows"
    digits = Digits.suiting(node.impurity)
    rows = [
        {
            "Branch": question.answer(child.branch, schema),
            size: _mix(child),
            CRITERIA[node.tree.criterion].impurity_label: digits.text(child.impurity),
            "Answer": child.label,
        }
        for child in node.children[:_MOST_CHILDREN_SHOWN]
    ]
    return pd.DataFrame(rows)


def _mix(node: Node) -> str:
    """The rows by class, marked as on the tree, where there is room."""
    given = node.tree.given
    counts = given.value[node.id]
    present = counts.nonzero()[0].tolist() if node.tree.schema.classes else []
    if not 0 < len(present) <= _MOST_CLASSES_SHOWN:
        return format_weight(given.weight[node.id])
    return "  ".join(f"{class_glyph(k)}{format_weight(counts[k])}" for k in present)
