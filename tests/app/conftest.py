"""Driving the app without a browser."""

import html
import re
from functools import partial
from urllib.parse import parse_qs

import pytest
from streamlit.testing.v1 import AppTest

from dtree.evaluate.metrics import assess
from dtree.learners.forest import Forest
from dtree.paths import APP_DIR


class Visitor:
    """One session. Every step checks that nothing was raised, shown or logged as a fault."""

    def __init__(self, caplog, script="app.py", query="", page=None):
        self.app = AppTest.from_file(str(APP_DIR / script), default_timeout=60)
        self.app.query_params = parse_qs(query, keep_blank_values=True)
        if page:
            self.app.switch_page(f"pages/{page}.py")
        self._caplog = caplog
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception
        assert not [record for record in self._caplog.records if record.name == "dtree"]
        return self

    def set(self, **values):
        """Set widgets by key, one after another."""
        for key, value in values.items():
            self.widget(key).set_value(value)
            self.run()
        return self

    def click(self, key):
        self.app.button(key).click()
        return self.run()

    def open(self, key, value=True):
        """Open a folded section or a tab, which AppTest cannot click."""
        self.app.session_state[key] = value
        return self.run()

    def upload(self, text, name="mine.csv"):
        data = text.encode() if isinstance(text, str) else text
        return self.set(file=(name, data, "text/csv"))

    def widget(self, key):
        return next(node for node in self.app._tree if getattr(node, "key", None) == key)

    def texts(self, style=""):
        bodies = [element.proto.body for element in self.app.get("html")]
        shown = [body for body in bodies if body.startswith(f'<div class="dt-{style}')]
        return [html.unescape(re.sub("<[^>]*>", "", body)) for body in shown]

    @property
    def text(self):
        return "\n".join(self.texts())

    @property
    def metrics(self):
        return {metric.label: metric.value for metric in self.app.metric}

    @property
    def query(self):
        """What the address bar is told to hold."""
        bodies = "".join(element.proto.body for element in self.app.get("html"))
        return re.search(r'\)\("([^"]*)", "\w+"\)</script>', bodies)[1]

    @property
    def settings(self):
        return self.app.session_state["settings"]


@pytest.fixture
def visit(caplog):
    return partial(Visitor, caplog)


@pytest.fixture
def visitor(visit):
    return visit()


@pytest.fixture
def scores_of():
    """The figures that a page must show for a fitted model, by their labels."""

    def scores(model, train, test):
        label, form = ("accuracy", "z.1%") if model.task == "classification" else ("R²", "z.3f")
        parts = {"Train": train, "Test": test}
        shown = {f"{k} {label}": f"{assess(model, v).score:{form}}" for k, v in parts.items() if v}
        shown["Depth"], leaves = str(model.get_depth()), f"{model.get_n_leaves():,}"
        if not isinstance(model, Forest):
            return shown | {"Leaves": leaves}
        if model.oob_score:
            shown[f"Out-of-bag {label}"] = f"{model.oob_score_:{form}}"
        return shown | {"Trees": f"{len(model.estimators_):,}", "Leaves in all": leaves}

    return scores
