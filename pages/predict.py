"""Predict: what does the tree say for this row, and what would change that?"""

import streamlit as st

from dtree.paths import APP_DIR
from ui import shell
from ui.errors import plain_errors
from ui.experiment import Experiment
from ui.predict import answer, models
from ui.predict.batch import batch
from ui.predict.draft import current
from ui.predict.form import form
from ui.predict.picker import picker


def render(experiment: Experiment) -> None:
    st.html(APP_DIR / "ui" / "predict" / "style.css")
    predictor = models.choose(experiment)
    draft = current(predictor)

    left, right = st.columns([29, 71], gap="medium")
    with left, plain_errors():
        picker(predictor, draft)
        with st.container(key="fields"):
            form(predictor, draft)
    verdict, change = right.columns([5, 6], gap="medium")
    with verdict, plain_errors():
        answer.answer(predictor, draft)
    with right.container(key="path"), plain_errors():
        answer.path(predictor, draft)
    with change.container(key="change"), plain_errors():  # last, as it can be the slowest
        answer.what_would_change_it(predictor, draft)

    st.divider()
    with plain_errors():
        batch(predictor)


shell.show(render)
