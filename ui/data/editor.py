"""A small table edited in place, with the tree beside it."""

from dataclasses import dataclass, field
from uuid import uuid4

import pandas as pd
import streamlit as st

from dtree.table.edits import apply_edits, editable
from dtree.wording import counted
from ui import state
from ui.experiment import Experiment
from ui.plan import Plan
from ui.sources import Source
from ui.text import say
from ui.tree_viewer import tree_viewer

MAX_ROWS = 2_000
MAX_COLUMNS = 100


@dataclass
class Sheet:
    """The grid reports all edits since it appeared, so what it started from must stay fixed."""

    key: str
    start: pd.DataFrame
    result: Source
    refused: list[str] = field(default_factory=list)  # why some edits were not taken


def editor(plan: Plan, experiment: Experiment | None) -> None:
    table = state.table()
    if len((table.unedited or table).frame) > MAX_ROWS or table.frame.shape[1] > MAX_COLUMNS:
        limit = f"Tables of up to {MAX_ROWS:,} rows and {MAX_COLUMNS} columns can be edited here."
        say(f"{limit} Edit this one in a spreadsheet, and upload it again.", "note")
        return
    cells, picture = st.columns(2, gap="medium")
    with cells:
        say("Change a cell, and the tree follows", "heading")
        say(
            "Double-click a cell and type any value. Add a row at the bottom. To remove rows, "
            "tick them at the left and press Delete. Only your own copy changes.",
            "caption",
        )
        _grid(table)
        st.button(
            "Undo all edits",
            "undo_edits",
            icon=":material/undo:",
            disabled=table.unedited is None,
            on_click=state.revise,
            args=(table.unedited,),
        )
    if experiment:
        with picture:
            _tree(experiment)


def _grid(table: Source) -> None:
    sheet = st.session_state.get("sheet")
    if sheet is None or sheet.result is not table or sheet.key not in st.session_state:
        sheet = st.session_state["sheet"] = Sheet(f"cells_{uuid4().hex}", table.frame, table)
    st.data_editor(
        editable(sheet.start),
        key=sheet.key,
        num_rows="dynamic",
        height=min(560, 28 * len(sheet.start) + 100),
        row_height=28,
        placeholder="",
        on_change=_take_edits,
        args=(sheet,),
    )
    with st.container():
        for reason in sheet.refused[:3]:
            say(reason, "problem", lead="This edit was not taken.")


def _take_edits(sheet: Sheet) -> None:
    edits, table = st.session_state[sheet.key], sheet.result
    changed = {int(row): cells for row, cells in edits["edited_rows"].items()}
    original = (table.unedited or table).frame
    added, removed = edits["added_rows"], edits["deleted_rows"]
    sheet.refused.clear()
    frame = apply_edits(sheet.start, original, changed, added, removed, sheet.refused)
    sheet.result = table.edited(frame)
    state.revise(sheet.result)


def _tree(experiment: Experiment) -> None:
    say(f"The tree, with {counted(experiment.tree.n_nodes, 'node')}", "heading")
    text = f"It learns from {counted(len(experiment.train), 'row')}."
    if experiment.test is not None and experiment.test_frame is None:
        text += (
            f" The other {len(experiment.test):,} are held out to test it. Set the test share "
            "to 0 to make every row count."
        )
    say(text, "caption")
    tree_viewer(experiment.tree, key="edited_tree", height="520px")
