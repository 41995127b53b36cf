"""Guess first: nothing about a leaf's split is shown until a feature is picked."""

import streamlit as st

from dtree.explain.guess import judge
from ui import state
from ui.experiment import Experiment
from ui.grow.bench import Bench, explanation_at
from ui.text import say


def is_on() -> bool:
    return bool(st.session_state.get("guess_first_kept"))


def switch(bench: Bench) -> None:
    def keep(on: bool) -> None:
        st.session_state["guess_first_kept"] = on
        bench.playing = False

    st.toggle(
        "Guess first",
        help="Hide the gains at a leaf until you have picked the feature you think is best.",
        **state.bind("guess_first", is_on(), keep),
    )


def made(view: Experiment, bench: Bench) -> str | None:
    guess = bench.drafts.get(("guess", view.node_key))
    return guess if isinstance(guess, str) else None


def is_awaited(view: Experiment, bench: Bench) -> bool:
    node = view.node
    return is_on() and node.is_leaf and node.impurity > 0 and made(view, bench) is None


def ask(view: Experiment, bench: Bench) -> None:
    key, names = ("guess", view.node_key), view.tree.schema.names
    st.selectbox(
        "Which feature splits these rows best?",
        names,
        index=None,
        placeholder="Pick your guess",
        **state.bind("guess", None, lambda name: bench.drafts.update({key: name}), among=names),
    )
    say("The gains and the boundary stay hidden until you pick.", "caption")


def verdict(view: Experiment, bench: Bench) -> None:
    if is_on() and (guess := made(view, bench)) is not None:
        is_right, sentence = judge(explanation_at(view), guess)
        say(sentence, "note", lead="Right!" if is_right else "Not the algorithm's choice.")
