"""The node and the feature under inspection, and what is cached about them."""

from collections.abc import Hashable, Sequence

import streamlit as st

from dtree.explain.node import Explanation, explain_search
from dtree.explain.node_search import NodeSearch
from ui import state
from ui.experiment import Experiment


def search(experiment: Experiment) -> NodeSearch | None:
    """Kept by the questions above the node, so that moving max depth searches nothing again."""
    return experiment.plan.source.cache.get(
        ("search", experiment.node_key),
        lambda: NodeSearch.of(experiment.model, experiment.train, experiment.node.id),
        optional=True,  # it is as large as the table
    )


def key(experiment: Experiment) -> Hashable:
    """A split's sentence also says whether its branches are leaves that all agree."""
    return experiment.explanation_key, all(child.is_leaf for child in experiment.node.children)


def explanation(experiment: Experiment) -> Explanation:
    return experiment.cached(
        ("explanation", key(experiment)),
        lambda: explain_search(experiment.model, experiment.node.id, search(experiment)),
    )


def pick(experiment: Experiment, name: str) -> None:
    st.session_state["inspected"] = experiment.node_key, name


def picked(experiment: Experiment) -> str | None:
    node, name = st.session_state.get("inspected", (None, None))
    return str(name) if node == experiment.node_key else None


def picker(experiment: Experiment, widget: str, label: str, names: Sequence[str]) -> int:
    """The feature picked at this node, or else the first of `names`."""
    wanted = picked(experiment)
    name = wanted if wanted is not None and wanted in names else names[0]
    chosen = explanation(experiment).chosen
    st.selectbox(
        label,
        names,
        format_func=lambda option: f"{option}  ★ chosen" if option == chosen else option,
        width=420,
        **state.bind(widget, name, lambda new: pick(experiment, new), among=names),
    )
    return experiment.tree.schema.names.index(name)
