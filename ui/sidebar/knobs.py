"""A widget for any knob, made from its description."""

from collections.abc import Callable
from math import inf
from typing import Any

import streamlit as st

from dtree.learners.knobs import Knob, Span
from ui import state
from ui.experiment import USUAL_DEPTH
from ui.plan import Plan

_NONE = "none"  # to a widget, None means that nothing is chosen
_SMALLEST_SHARE = 0.01


def knob_widget(plan: Plan, knob: Knob) -> None:
    value = getattr(plan.learner, knob.name)
    if knob.name == "max_depth":
        depths = _with_current({n: str(n) for n in range(1, USUAL_DEPTH + 1)}, value, knob)
        _choice(st.select_slider, knob, value, {**depths, **knob.choices})
    elif knob.spans and set(knob.choices) <= {None}:
        _number(knob, knob.spans[0], value)
    elif knob.spans:  # named choices, or a count of features
        counts = {n: str(n) for n in range(1, len(plan.trained_features) + 1)}
        _choice(st.selectbox, knob, value, {**knob.choices, **_with_current(counts, value, knob)})
    else:
        _choice(st.selectbox, knob, value, dict(knob.choices))


def _with_current(numbers: dict[Any, str], value: Any, knob: Knob) -> dict[Any, str]:
    """A link or a tuner may set a number that the widget does not usually offer."""
    return (
        numbers if value in knob.choices else dict(sorted({**numbers, value: str(value)}.items()))
    )


def _choice(widget: Callable[..., Any], knob: Knob, value: Any, choices: dict[Any, str]) -> None:
    labels = {_NONE if choice is None else choice: label for choice, label in choices.items()}
    widget(
        knob.label,
        list(labels),
        format_func=labels.__getitem__,
        help=knob.help,
        **state.bind(
            f"knob_{knob.name}",
            _NONE if value is None else value,
            lambda new: state.turn(**{knob.name: None if new == _NONE else new}),
        ),
    )


def _number(knob: Knob, span: Span, value: Any) -> None:
    kind = int if span.whole else float
    numbers: dict[str, Any] = {
        "min_value": kind(span.low + _SMALLEST_SHARE * span.above_low),
        "max_value": None if span.high == inf else kind(span.high),
        "value": None if None in knob.choices else "min",  # None lets the box be cleared
        "step": 1 if span.whole else 0.01,
    }
    st.number_input(
        knob.label,
        format="%d" if span.whole else "%.4g",
        placeholder=knob.choices.get(None),
        help=knob.help,
        **numbers,
        **state.bind(f"knob_{knob.name}", value, lambda new: state.turn(**{knob.name: new})),
    )
