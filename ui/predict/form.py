"""A field for each feature."""

import re
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
import streamlit as st

from dtree.table.schema import EPOCH, SECONDS_PER_DAY, UNSEEN, Feature
from dtree.wording import counted
from ui import state
from ui.predict import draft as drafts
from ui.predict.draft import Draft
from ui.predict.models import Predictor
from ui.text import say

MAX_UNFOLDED = 10
MAX_FOLDED = 40  # past this, fields are called up by name
_EARLIEST, _LATEST = datetime(1900, 1, 1), datetime(2100, 12, 31)


def form(predictor: Predictor, draft: Draft) -> None:
    tree = predictor.model.tree
    names = tree.schema.names
    used = predictor.model.features_asked()
    shown = list(range(len(names)))
    if len(names) > MAX_UNFOLDED:
        shown = used[:MAX_UNFOLDED]
    say("The row", "heading")
    for position in shown:
        _field(predictor, draft, position, position in used)
    hints = ["Empty a field to leave it blank."]
    hints += ["Type in a list to try a new category."] * bool(tree.schema.nominal)
    hints += ["The tree never asks about the grey ones."] * (not set(shown) <= set(used))
    say(" ".join(hints), "caption")
    rest = [i for i in dict.fromkeys([*used, *range(len(names))]) if i not in shown]
    if not rest:
        return
    section = st.expander("Other features", key="other_features", on_change="rerun")
    if section.open:
        with section:
            idle = counted(len(names) - len(used), "feature")
            say(f"Grey marks the {idle} that the tree never asks about.", "caption")
            if len(rest) > MAX_FOLDED:
                rest = st.multiselect("Features to edit", rest, format_func=names.__getitem__)
            for position in rest:
                _field(predictor, draft, position, position in used)


def _field(predictor: Predictor, draft: Draft, position: int, is_used: bool) -> None:
    feature = predictor.model.schema.features[position]
    value, profile = float(draft.row[position]), predictor.profiles[position]
    is_blank = np.isnan(value)

    def bind(shown: Any) -> dict[str, Any]:
        def report(new: Any) -> None:
            latest = drafts.current(predictor)
            drafts.keep(latest.with_value(position, _encode(feature, new), str(new)))

        # Labels are read as Markdown even when hidden, so only the name's words go there.
        words = re.sub(r"[\W_]+", " ", feature.name).strip() or f"Feature {position + 1}"
        bound = state.bind(f"field_{feature.kind}_{position}", shown, report)
        return {"label": words, "label_visibility": "collapsed", **bound}

    has_time = feature.kind == "date" and profile.step < SECONDS_PER_DAY
    if has_time:  # too wide to stand beside its name
        name = field = st.container()
    else:
        name, field = st.columns([9, 11], gap="xsmall", vertical_alignment="center")
    with name:
        say(feature.name, "body" if is_used else "caption")
    if feature.is_nominal:
        word = None if is_blank else draft.text(position, feature)
        field.selectbox(
            options=[*feature.labels, *[word] * (value == UNSEEN)],
            index=None,
            accept_new_options=True,
            placeholder="blank",
            **bind(word),
        )
    elif feature.kind == "date":
        moment = None if is_blank else EPOCH + timedelta(seconds=value)
        span = min(_EARLIEST, moment or EPOCH), max(_LATEST, moment or EPOCH)
        limits: dict[str, Any] = {"value": None, "min_value": span[0], "max_value": span[1]}
        if has_time:
            field.datetime_input(**limits, format="YYYY-MM-DD", **bind(moment))
        else:
            field.date_input(**limits, format="YYYY-MM-DD", **bind(moment and moment.date()))
    else:
        field.number_input(
            value=None,
            step=float(profile.tidy_step),
            format="%g",
            placeholder="blank",
            **bind(None if is_blank else value),
        )


def _encode(feature: Feature, entry: Any) -> float:
    if entry is None:
        return np.nan
    if isinstance(entry, date):
        moment = entry if isinstance(entry, datetime) else datetime.combine(entry, time())
        return (moment - EPOCH).total_seconds()
    if not feature.is_nominal:
        return float(entry)
    if entry in feature.labels:
        return feature.labels.index(entry)
    # As in a file, letter case and spacing make no new category, and "?" is a blank.
    typed, *known = (" ".join(text.casefold().split()) for text in (entry, *feature.labels))
    if typed in ("", "?"):
        return np.nan
    return known.index(typed) if typed in known else UNSEEN
