"""Predictions for every row of a file."""

import pandas as pd
import streamlit as st

from dtree.export.predictions import predictions_table, read_rows_for, to_csv_bytes
from dtree.wording import counted, shorten
from ui.predict.models import Predictor
from ui.text import say

PREVIEW_ROWS = 100


def batch(predictor: Predictor) -> None:
    model = predictor.model
    say("Predict a whole file", "heading")
    names = shorten(", ".join(model.schema.names), 300)
    say(f"It needs these columns, in any order: {names}. Other columns are kept.", "caption")
    file = st.file_uploader("New rows (CSV, Excel, …)", key="new_rows")
    if file is None:
        return

    def predict() -> tuple[pd.DataFrame, int, tuple[str, ...]]:
        with st.spinner("Predicting"):
            reading = read_rows_for(model, file.getvalue(), file.name)
            return predictions_table(model, reading.frame), reading.frame.shape[1], reading.notes

    # Not in the predictor's cache, which all visitors share when the training table is bundled.
    key = file.file_id, predictor.key
    if st.session_state.get("predicted_file", (None,))[0] != key:
        st.session_state["predicted_file"] = key, predict()
    table, n_given, notes = st.session_state["predicted_file"][1]
    for note in notes:
        say(note, "note")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download predictions.csv",
            lambda: to_csv_bytes(table),
            "predictions.csv",
            "text/csv",
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )
        shown = f" The first {PREVIEW_ROWS} are shown." * (len(table) > PREVIEW_ROWS)
        say(f"{counted(len(table), 'row')} predicted.{shown}")
    answers_first = [*table.columns[n_given:], *table.columns[:n_given]]
    preview = table.head(PREVIEW_ROWS)[answers_first]
    st.dataframe(preview.set_axis(pd.RangeIndex(1, len(preview) + 1, name="row")))
