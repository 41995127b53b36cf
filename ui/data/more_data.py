"""Two more ways to bring data: a separate test file, and pasted cells."""

from typing import Any

import streamlit as st

from dtree.table.schema import UNSEEN
from dtree.wording import counted
from ui import state
from ui.choices import DATA_TAB
from ui.data.columns import show_rows
from ui.data.reading import second_file
from ui.experiment import Experiment
from ui.panels import summary
from ui.plan import Plan
from ui.sources import File
from ui.text import say


def separate_test(plan: Plan, experiment: Experiment | None) -> None:
    say("Test on a separate file", "heading")
    say(
        "Normally some of the table's rows are held out to test the tree. With a test file, the "
        "tree learns from the whole table, and every page tests it on that file instead. The file "
        "needs the same feature columns and the target, in any order."
    )
    if (file := plan.source.test_file) is None:
        st.file_uploader("Test file", key="test_upload", on_change=_take_test_file, width=420)
        return
    st.button("Remove the test file", "remove_test", on_click=state.set_test_file, args=(None,))
    if experiment is None or experiment.test is None or experiment.test_frame is None:
        return
    test, frame = experiment.test, experiment.test_frame
    summary.scores(experiment)
    say(f"{file.name}: {counted(len(test), 'test row')}", "heading")
    for note in experiment.notes:
        say(note, "note")
    if n_blank := len(frame) - len(test):
        say(f"Left out, as the target is blank: {counted(n_blank, 'row')}.", "note")
    if test.schema.classes and (n_new := int((test.y == UNSEEN).sum())):
        say(f"Of a class that the table lacks, so always wrong: {counted(n_new, 'row')}.", "note")

    def change(values: dict[str, Any]) -> None:
        other = file.read_with(values)
        other.read_for(test.schema, with_target=True)  # The file stays as it is if this fails.
        state.set_test_file(other)

    second_file("test", file, experiment.test_reading, change)
    show_rows(frame, "test_page", height=280)


def _take_test_file() -> None:
    if file := st.session_state["test_upload"]:
        state.set_test_file(state.take(file))


def paste() -> None:
    say("Paste cells from a spreadsheet", "heading")
    with st.form("paste", border=False):
        st.text_area(
            "Select the cells in Excel or any spreadsheet, with their column names. Copy them, "
            "and paste them here.",
            key="pasted",
            height=280,
            placeholder="outlook\twindy\tplay\nsunny\tno\tyes\nrainy\tyes\tno",
        )
        st.form_submit_button("Use these cells", key="use_pasted", type="primary", on_click=_take)


def _take() -> None:
    state.load(File(st.session_state["pasted"]))
    if not state.refusal():
        DATA_TAB.choose("columns")
