"""Building a tree by hand: split a leaf, cut a branch, undo, or let the algorithm finish."""

import streamlit as st

from dtree.errors import DataError
from dtree.explain.by_hand import HandTree, History, Path
from ui.errors import plain_errors
from ui.experiment import Experiment
from ui.grow import guess, question, stage
from ui.grow.bench import (
    Bench,
    built_otherwise,
    explanation_at,
    obstacle,
    replay_of,
    search_at,
    showing,
)
from ui.panels.export import export_panel
from ui.panels.place import place
from ui.progress import spinner
from ui.text import say


def by_hand(experiment: Experiment, bench: Bench) -> None:
    if why_not := obstacle(experiment):
        say(f"{why_not} To build a tree by hand, choose ID3, C4.5 or CART.", "note")
        return
    growth = replay_of(experiment)
    editor = _Editor(experiment, bench, HandTree(growth.after(bench.step)))
    now = editor.history.now
    view = showing(
        experiment, now.tree, now.open_leaf(()) if bench.selected is None else bench.selected
    )
    awaited = guess.is_awaited(view, bench)

    _toolbar(editor, HandTree(growth.after(0)))
    pictures, words = st.columns([60, 40])
    with pictures:
        stage.scores(view, greedy=showing(experiment, growth.tree))
        stage.pictures(view, bench, awaited, dict.fromkeys(now.cuts, "cut by you"))
    with words, plain_errors():
        if note := bench.note:
            say(note, "note")
            bench.note = ""
        if built_otherwise(experiment):
            say("Your earlier tree returns when the algorithm is set as it was then.", "note")
        if view.node.is_leaf:
            _leaf(view, editor, awaited)
        else:
            _split(view, editor)
        if experiment.model.pruning or experiment.tree.n_leaves != growth.tree.n_leaves:
            say("Neither your tree nor the greedy one is pruned on this page.", "caption")
    section = st.expander("Export your tree", key="hand_export", on_change="rerun")
    if section.open:
        with section, plain_errors():
            say("You can also choose it as the model on the Predict page.", "caption")
            key = view.keys.model, repr(view.model)
            export_panel(view.model, lambda name, build: view.cached((name, key), build))


class _Editor:
    """The buttons' callbacks. Until its first edit, the tree is the replay's."""

    def __init__(self, experiment: Experiment, bench: Bench, start: HandTree) -> None:
        self.experiment, self.bench = experiment, bench
        self.history = bench.history or History(((start, ()),))

    def make(self, version: HandTree, at: Path, move_on: bool = False) -> None:
        self.bench.history = self.history.then(version, at)
        self.bench.selected = version.open_leaf(at) if move_on else at

    def move(self, by: int) -> None:
        self.bench.history = moved = self.history.moved(by)
        self.bench.selected = (moved if by > 0 else self.history).edited

    def finish(self, path: Path | None) -> None:
        experiment, now = self.experiment, self.history.now
        with plain_errors(), spinner(experiment.plan.source, "Growing"):
            done = now.finish(experiment.model, experiment.grown, path)
            if done.tree.n_nodes > now.tree.n_nodes:
                self.make(done, path or ())
            elif path is None:
                self.bench.note = (
                    "Nothing to add: every leaf is pure, cut by you, or stopped by a limit in "
                    "the sidebar, such as max depth."
                )
            else:
                why = explanation_at(showing(experiment, done.tree, path)).reason
                self.bench.note = f"The algorithm would not split this leaf. {why}"


def _toolbar(editor: _Editor, root: HandTree) -> None:
    history = editor.history
    with st.container(horizontal=True, vertical_alignment="center"):
        for name, by in ("undo", -1), ("redo", 1):
            st.button(
                name.capitalize(),
                key=name,
                icon=f":material/{name}:",
                disabled=not history.can_move(by),
                on_click=editor.move,
                args=(by,),
            )
        st.button(
            "Start again",
            key="start_again",
            icon=":material/restart_alt:",
            disabled=history.now.tree.n_nodes == 1,
            on_click=editor.make,
            args=(root, ()),
        )
        st.button(
            "Let the algorithm finish",
            key="finish",
            icon=":material/fast_forward:",
            help="Grow every leaf within the sidebar's limits. Your splits and cuts stay.",
            on_click=editor.finish,
            args=(None,),
        )
        say(
            "Click a leaf to split it, or a question to cut it. Greedy: the algorithm's own tree.",
            "caption",
        )


def _leaf(view: Experiment, editor: _Editor, awaited: bool) -> None:
    node, bench, found = view.node, editor.bench, search_at(view)
    can_split = found is not None and node.impurity > 0
    say("Split this leaf" if can_split else "This leaf is finished", "heading")
    place(node)
    if found is None or not can_split:
        say(explanation_at(view).reason)
        return
    if awaited:
        guess.ask(view, bench)
        return
    guess.verdict(view, bench)
    version = None
    try:
        proposal = question.choose(view, bench, found)
    except DataError as error:
        say(str(error), "problem")
    else:
        version = editor.history.now.split(node.path, proposal)
        question.preview(view, found, proposal, version.tree.follow(node.path))
    with st.container(horizontal=True):
        st.button(
            "Make this split",
            key="split",
            type="primary",
            disabled=version is None,
            on_click=editor.make,
            args=(version, node.path, True),
        )
        st.button(
            "Let it finish this leaf",
            key="finish_leaf",
            help="The algorithm grows this one leaf, within the sidebar's limits.",
            on_click=editor.finish,
            args=(node.path,),
        )
    stage.gains(view)


def _split(view: Experiment, editor: _Editor) -> None:
    node = view.node
    say("This node is split", "heading")
    place(node)
    say(explanation_at(view).reason)
    st.button(
        "Cut this branch",
        key="cut",
        type="primary",
        icon=":material/content_cut:",
        help="Make this node a leaf again. It stays one when the algorithm finishes the tree.",
        on_click=lambda: editor.make(editor.history.now.cut(node.path), node.path),
    )
    stage.gains(view)
