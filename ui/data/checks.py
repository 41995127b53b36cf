"""The checks' findings, each with a button that acts on it."""

import streamlit as st

from dtree.errors import DataError
from dtree.explain.checks import Finding, check_table
from dtree.explain.checks.findings import constant_columns
from dtree.wording import shorten
from ui import state
from ui.inspector.steps import table_html
from ui.plan import Plan
from ui.progress import spinner
from ui.text import say


def findings(plan: Plan) -> None:
    say("What could mislead a tree?", "heading")
    key = "checks", plan.source.key, plan.target, plan.task, plan.trained_features
    with spinner(plan.source, "Checking the table"):
        results = plan.source.cache.get(key, lambda: _check(plan))
    for finding in results:
        if finding.found:
            with st.container(border=True):
                _warning(plan, finding)
    for finding in results:
        if not finding.found:
            say(finding.text, lead=f"✓ {finding.title}.")
    if len(results) == 1:
        say("The other checks run once the settings give a tree.", "caption")


def _check(plan: Plan) -> list[Finding]:
    frame, ids = plan.source.frame, list(plan.source.unhelpful(plan.target))
    try:
        return check_table(frame, plan.target, plan.trained_features, plan.task, ids)
    except DataError:
        return [constant_columns(frame)]


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else shorten(str(value), 16)


def _warning(plan: Plan, finding: Finding) -> None:
    say("", lead=f"⚠ {finding.title}")
    say(finding.text, "caption")
    if (figures := finding.figures) is not None:
        st.html(table_html(figures.map(_cell)))
    key, them = f"act_{finding.kind}", "it" if len(finding.columns) == 1 else "them"
    rest = tuple(name for name in plan.features if name not in finding.columns)
    if rest and rest != plan.features:
        st.button(f"Leave {them} out", key, on_click=lambda: state.change(features=rest))
    elif rest and finding.kind == "id":
        say(f"So dtree leaves {them} out of the features.", "caption")
        st.button(
            f"Put {them} back and see",
            key,
            on_click=lambda: state.change(features=(*rest, *finding.columns)),
        )
    elif finding.kind == "imbalance" and "class_weight" in plan.learner.active_knobs():
        st.toggle(
            "Weight the classes equally",
            help="Each rare row then counts for more, so the tree gives up some accuracy on the "
            "common class to find the rare one.",
            **state.bind(
                key,
                plan.settings.knobs.get("class_weight") == "balanced",
                lambda on: state.turn(class_weight="balanced" if on else None),
            ),
        )
