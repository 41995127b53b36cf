"""A link sets up a session once, on arrival. From then on the address bar follows the session."""

import json
from pathlib import Path

import streamlit as st

from ui import state
from ui.compare import contenders
from ui.links.link import CHOICES, Link
from ui.links.writing import shareable
from ui.plan import Plan
from ui.sources import bundled
from ui.text import say

_SCRIPT = Path(__file__).with_name("address_bar.js").read_text(encoding="utf-8")
_MOST_FAULTS = 8


def arriving_query() -> list[tuple[str, str]]:
    """The URL's keys and values on a session's first run, and nothing after that."""
    if st.session_state.get("arrived"):
        return []
    st.session_state["arrived"] = True
    return [(key, text) for key in st.query_params for text in st.query_params.get_all(key)]


def follow(link: Link, faults: list[str]) -> None:
    """Make the session what the link says. Call it before any widget is drawn."""
    state.start_afresh(link.settings)
    for key, choice in CHOICES.items():
        choice.choose(link.views.get(key, choice.default))
    if link.contenders is not None:
        task = Plan.of(link.settings, bundled(link.settings.dataset)).task
        contenders.keep(task, link.contenders)
    sides = zip(contenders.SIDES, link.pair, strict=False)
    st.session_state[contenders.PAIR] = {side: letter for side, letter in sides if letter}
    st.session_state["lesson"] = link.lesson
    st.session_state["link_faults"] = faults, link.settings


def current(plan: Plan, page: str) -> Link:
    """The experiment, and the views of this page alone."""
    views = {key: choice.chosen for key, choice in CHOICES.items() if choice.page == page}
    listed = None
    pair: tuple[str, ...] = ()
    if page == "compare":
        listed = contenders.listed(plan.task)
        letters = st.session_state.get(contenders.PAIR, {})
        pair = tuple(letters.get(side, "") for side in contenders.SIDES)
    return Link(
        shareable(plan),
        views,
        None if listed == contenders.USUAL[plan.task] else listed,
        pair if any(pair) else (),
        st.session_state.get("lesson"),
    )


def show_in_address_bar(query: str, page: str) -> None:
    """Not by `st.query_params`, which adds an entry to the browser's history for every change."""
    # A page switch empties the query. Naming the page makes the script differ, and so run again.
    script = f"<script>({_SCRIPT})({json.dumps(query)}, {json.dumps(page)})</script>"
    st.html(script, unsafe_allow_javascript=True)


def fault_note() -> None:
    """Shown until the settings change."""
    faults, said_at = st.session_state.get("link_faults", ((), None))
    if faults and said_at == state.settings():
        more = f"; and {len(faults) - _MOST_FAULTS:,} more" * (len(faults) > _MOST_FAULTS)
        listed = "; ".join(faults[:_MOST_FAULTS])
        say(f"{listed}{more}.", "note", lead="Defaults stand in for these parts of the link:")
