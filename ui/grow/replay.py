"""Watching the algorithm grow its tree, one split at a time."""

import streamlit as st

from dtree.explain.by_hand import HandTree
from dtree.explain.replay import Replay
from dtree.tree.reasons import Reason
from dtree.tree.tree import Node
from ui.choices import GROW_MODE
from ui.errors import plain_errors
from ui.experiment import Experiment
from ui.grow import guess, stage
from ui.grow.bench import Bench, explanation_at, obstacle, replay_of, showing
from ui.panels.place import place
from ui.text import say

_MOST_BRANCHES_TOLD = 4


def replay(experiment: Experiment, bench: Bench) -> None:
    growth, can_search = replay_of(experiment), obstacle(experiment) is None
    guessing = guess.is_on() and can_search
    step = bench.controls("replay", range(growth.n_steps + 1), "split", can_play=not guessing)
    tree = experiment.cached(("step", experiment.keys.model, step), lambda: growth.after(step))
    # A guess is about the next split; otherwise the eye belongs on the last.
    focus = min(step + 1 if guessing else max(step, 1), growth.n_steps)
    path = growth.split_at(focus).path if focus else ()
    view = showing(experiment, tree, path if bench.selected is None else bench.selected)
    awaited = guessing and guess.is_awaited(view, bench)

    pictures, words = st.columns([60, 40])
    with pictures:
        stage.scores(view)
        stage.pictures(view, bench, awaited, {})
    with words, plain_errors():
        _story(growth, step)
        if experiment.tree.leaf_models:
            say(
                "The replay shows the splits, with plain answers as stand-ins. In the finished "
                "tree, on Explore, leaves answer by their own equations.",
                "note",
            )
        _pruning_note(experiment, growth)
        if can_search:
            _node(view, bench, awaited)
        else:
            say(f"{obstacle(experiment)} So it can be replayed, but not taken over.", "note")
    bench.play_on()


def _story(growth: Replay, step: int) -> None:
    if step:
        say(f"Split {step:,} of {growth.n_steps:,}", "heading")
        say(_told(growth.split_at(step)))
    else:
        say("Before the first split", "heading")
        row, answer = growth.tree.training.noun, growth.tree[0].label
        say(f"One leaf holds every {row}, and answers {answer} for all.")
        if growth.n_steps:
            say(
                "Or press Next, for one split at a time.",
                "note",
                lead="Press Play to grow it.",
            )
    if step == growth.n_steps:
        say("Growth ends here. Click a leaf to see why it stopped.", "caption")


def _told(node: Node) -> str:
    question, schema = node.question, node.tree.schema
    assert question
    branches = [
        f"If {question.condition(child.branch).describe(schema)} "
        f"({child.size}), the answer is {child.label}."
        for child in node.children[:_MOST_BRANCHES_TOLD]
    ]
    if rest := question.n_branches - len(branches):
        branches.append(f"And so on, for {rest:,} more.")
    return " ".join([f"The tree asks about {question.title(schema)}.", *branches])


def _pruning_note(experiment: Experiment, growth: Replay) -> None:
    grown, kept = growth.tree.n_leaves, experiment.tree.n_leaves
    if experiment.model.pruning or kept != grown:
        outcome = f"keeps {kept:,} of the {grown:,} leaves" if kept < grown else "cuts nothing here"
        say(f"This is growth before pruning. The algorithm then prunes, and {outcome}.", "note")


def _node(view: Experiment, bench: Bench, awaited: bool) -> None:
    node = view.node
    is_waiting = node.is_leaf and node.reason == Reason.BY_HAND
    title = "Why is this a leaf?" if node.is_leaf else "Why this split?"
    say("What splits this leaf?" if is_waiting or awaited else title, "heading")
    place(node)
    if awaited:
        guess.ask(view, bench)
    else:
        guess.verdict(view, bench)
        explanation = explanation_at(view)
        if is_waiting:
            say("The algorithm scores each feature's best split, and takes the top one.")
        else:
            say(explanation.reason)
        if node.impurity > 0:
            stage.gains(view)

    def take_over() -> None:
        start = HandTree(view.tree)
        bench.edit(start, node.path if node.is_leaf else start.open_leaf(node.path))
        bench.playing = False
        GROW_MODE.choose("hand")

    st.button(
        "Take over at this leaf" if node.is_leaf else "Take over from here",
        key="take_over",
        icon=":material/pan_tool_alt:",
        help="Carry on by hand from the tree as it stands. Undo brings back any earlier tree.",
        on_click=take_over,
    )
