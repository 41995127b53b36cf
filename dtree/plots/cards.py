"""What is written on each node of the tree picture, and how much room it takes."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import sqrt
from typing import Literal
from unicodedata import east_asian_width

import numpy as np

from dtree.arrays import Floats
from dtree.criteria import CRITERIA
from dtree.explain.histograms import has_histogram
from dtree.plots import overfit
from dtree.plots.colours import glyph_of
from dtree.plots.palette import CLASS_GLYPHS
from dtree.plots.view import PLAIN, View
from dtree.tree.conditions import OneOf
from dtree.tree.linear import LinearModel
from dtree.tree.tree import Node
from dtree.wording import (
    counted,
    format_number,
    format_percent,
    format_size,
    format_weight,
    shorten,
)

# Narrow stacks the counts on two lines. Brief gives the predicted class's share in their place.
Form = Literal["full", "narrow", "brief"]
Mix = tuple[tuple[int, str], ...]  # (class, its count or share)

TITLE_FONT, SMALL_FONT = 15, 13
PADDING, _NARROW_PADDING = 7, 4
TITLE_HEIGHT, LINE_HEIGHT, BAR_ROOM, BADGE_ROOM, CHART_HEIGHT = 20, 14, 8, 18, 76
THIN_SPACE, _WIDE_SPACE = "\u200a", "\u2002"  # a glyph stays nearest to its own count
_MIN_WIDTH, _CHART_WIDTH, _NARROW_CHART_WIDTH = 64, 176, 150
_LEAST_RADIUS, _ROOT_RADIUS = 3, 42
_TITLE_CHARS, _TARGET_CHARS, _ANSWER_CHARS, _DETAIL_CHARS = 28, 10, 22, 400
_TERM_CHARS, _QUESTION_CHARS, _TITLE_LINES = 18, 36, 4
_CLASSES_ON_CARD, _LINES_IN_DETAILS = 3, 8

# In ems, from Arial. Measuring with the server's fonts would fail where it lacks the script.
_EMS = {
    **dict.fromkeys("ijl'|" + THIN_SPACE, 0.22),
    **dict.fromkeys(" .,:;!ftI/\\[]·", 0.28),
    **dict.fromkeys('r()-"*{}', 0.36),
    **dict.fromkeys("cksvxyzJ" + _WIDE_SPACE, 0.51),
    **dict.fromkeys("abdeghnopqu0123456789_$#?≤<>=+−", 0.57),
    **dict.fromkeys("wABCDEFGHKLNOPQRSTUVXYZ&", 0.72),
    **dict.fromkeys([*"mM%", *CLASS_GLYPHS], 0.87),
    **dict.fromkeys("W@…⚠", 1.0),
}


def text_width(text: str, font: int, bold: bool = False) -> float:
    ems = sum(_EMS.get(c) or (1.0 if east_asian_width(c) in "WF" else 0.72) for c in text)
    return ems * font * (1.08 if bold else 1)


@dataclass(frozen=True)
class Line:
    mix: Mix
    text: str
    is_bold: bool = False  # the rest of a long title

    @property
    def width(self) -> float:
        mix = "".join(f"■{THIN_SPACE}{count}" for _, count in self.mix)
        return text_width(mix + self.text, SMALL_FONT, self.is_bold)


@dataclass(frozen=True)
class Card:
    answer: tuple[str, ...]  # to the parent's question, in lines
    title: str
    lines: tuple[Line, ...]
    badges: tuple[str, ...]
    is_narrow: bool
    has_chart: bool
    radius: float  # of a leaf's disc, whose area shows its rows; 0 for none

    @property
    def title_font(self) -> int:
        return SMALL_FONT if self.is_narrow else TITLE_FONT

    @cached_property
    def width(self) -> float:
        widths = [text_width(self.title, self.title_font, bold=True), 2 * self.radius]
        widths += [line.width for line in self.lines]
        widths += [text_width(badge, SMALL_FONT, bold=True) + 4 for badge in self.badges]
        padding = _NARROW_PADDING if self.is_narrow else PADDING
        chart = _NARROW_CHART_WIDTH if self.is_narrow else _CHART_WIDTH
        return max(chart if self.has_chart else _MIN_WIDTH, max(widths) + 2 * padding)

    @property
    def figure_top(self) -> float:
        """Below the words comes a chart, a disc or a bar, and below that the badges."""
        return TITLE_HEIGHT + LINE_HEIGHT * len(self.lines)

    @cached_property
    def height(self) -> float:
        figure = CHART_HEIGHT + 4 if self.has_chart else 2 * self.radius + BAR_ROOM
        return self.figure_top + figure + BADGE_ROOM * len(self.badges)

    @cached_property
    def room(self) -> float:
        """The width of the card, or of the answer over it."""
        answers = [text_width(line, SMALL_FONT, bold=True) + PADDING for line in self.answer]
        return max([self.width, *answers])


def card(node: Node, form: Form = "full", view: View = PLAIN) -> Card:
    schema, text = node.tree.schema, title(node)
    if node.is_leaf and schema.classes and not isinstance(schema.classes[0], str):
        text = f"{shorten(schema.target, _TARGET_CHARS)} = {text}"  # a bare 0 or 1 says nothing
    text, *more = _title_lines(node) or [text]
    has_disc = view.is_detailed and node.is_leaf
    is_brief = form == "brief" and not view.is_detailed  # charts leave room for the counts
    is_narrow = form == "narrow" or (has_disc and form == "brief")
    reply = [_short_answer(node)] if node.id else []
    if is_narrow and reply and reply[0].endswith(" or blank"):
        reply = [reply[0].removesuffix(" or blank"), "or blank"]
    badges = [shorten(mark, _TITLE_CHARS)] if (mark := view.mark(node)) else []
    if view.overfit and not node.is_leaf:
        badges.append(
            f"{overfit.WARNING} " * view.overfits(node)
            + ", ".join(overfit.figures(view.overfit, node.id))
        )
    return Card(
        tuple(reply),
        shorten(text, _TITLE_CHARS),
        tuple(Line((), shorten(line, _QUESTION_CHARS), is_bold=True) for line in more)
        + _equation(node)
        + _lines(node, view, is_brief, stacked=has_disc or (is_narrow and not view.is_detailed)),
        tuple(badges),
        is_narrow,
        has_chart=view.is_detailed and has_histogram(node),
        radius=max(_ROOT_RADIUS * sqrt(view.share(node)), _LEAST_RADIUS) if has_disc else 0,
    )


def size(node: Node, view: View = PLAIN) -> str:
    tally = view.tally(node.tree)
    return format_size(tally.weight[node.id], int(tally.n_rows[node.id]))


def counts(node: Node, view: View) -> Floats:
    return np.asarray(view.tally(node.tree).value[node.id])


def average(node: Node) -> str:
    return f"{_average(node)} {prediction(node)}"


def title(node: Node) -> str:
    question, schema = node.question, node.tree.schema
    if model := node.model:
        if schema.classes:
            return " or ".join(model.contest(schema))
        first, *rest = _formula(node, model)
        whole = f"{schema.target} = {first}"
        # An equation's start alone, in bold, would pass for a constant answer.
        return f"{schema.target} =" if rest or len(whole) > _TITLE_CHARS else whole
    return question.title(node.tree.schema) if question else prediction(node)


def prediction(node: Node) -> str:
    return node.label if node.tree.schema.classes else format_number(node.tree.prediction[node.id])


def answer(node: Node) -> str:
    question = node.parent.question if node.parent else None
    return question.answer(node.branch, node.tree.schema) if question else ""


def details(node: Node, view: View = PLAIN) -> list[str]:
    """The lines of a node's tooltip."""
    schema, criterion = node.tree.schema, CRITERIA.get(node.tree.criterion)
    lines = [f"{'Predicts' if node.is_leaf else 'Splits on'} {title(node)}"]
    if model := node.model:
        lines = ["Predicts by its own model", *_first_lines(model.equations(schema, 4, most=6))]
    rule = [condition.describe(schema) for condition in node.rule]
    lines += _first_lines([f"{'and' if i else 'if'} {text}" for i, text in enumerate(rule)])
    weight, rows = size(node, view), counted(int(view.tally(node.tree).n_rows[node.id]), "row")
    share = f"{format_percent(view.share(node))} of the {'test' if view.test else 'training'} data"
    lines.append(f"{weight if weight == rows else f'{weight} from {rows}'}, {share}")
    if schema.classes:
        weights = counts(node, view)
        lines += _first_lines([_class_line(node, weights, c) for c in _by_count(weights)])
    else:
        lines.append(
            f"{'training ' * bool(view.test)}{_average(node)} {schema.target}: {node.label}"
        )
    if not view.test:
        measure = criterion.impurity_label if criterion else "Impurity"
        lines.append(f"{measure}: {format_number(node.impurity)}")
    elif view.share(node):
        if not schema.classes:
            lines.append(f"test mean {schema.target}: {counts(node, view)[0]:.6g}")
        if not node.tree.leaf_models:  # the verdict is on a constant answer
            lines.append(f"{'' if node.is_leaf else 'As a leaf: '}{_verdict(node, view)}")
    if view.overfit and not node.is_leaf:
        lines += overfit.details(view.overfit, node.id)
    if mark := view.mark(node):
        lines.append(mark)
    lines = [shorten(line, _DETAIL_CHARS) for line in lines]
    if len(branch := answer(node)) > _ANSWER_CHARS and not any(branch in line for line in lines):
        lines.append(shorten(f"This branch: {branch}", 4 * _DETAIL_CHARS))
    return lines


def _formula(node: Node, model: LinearModel) -> list[str]:
    """The constant with the strongest term, then the next term, of a model's first sum."""
    schema = node.tree.schema
    weights = next(iter(model.sums(schema).values()))
    constant, *terms = model.pieces(weights, schema, 3, most=2, name_length=_TERM_CHARS)
    if terms and len(constant + terms[0]) <= _TERM_CHARS:
        return [f"{constant} {terms[0]}", *terms[1:]]
    return [constant, *terms]


def _equation(node: Node) -> tuple[Line, ...]:
    """What the title leaves unsaid of a leaf's own model."""
    if (model := node.model) is None:
        return ()
    schema, texts = node.tree.schema, _formula(node, model)
    if not schema.classes:
        texts = [] if title(node).endswith(texts[0]) else texts
    elif (n_rivals := len(model.rivals)) == 2:
        texts[0] = f"{shorten(model.contest(schema)[1], _TERM_CHARS)} if {texts[0]}"
        texts[-1] += " > 0"
    else:
        texts = [f"best of {n_rivals} linear scores"] * (n_rivals > 1)
    return tuple(Line((), text) for text in texts)


def _title_lines(node: Node) -> list[str]:
    """A question's title, on one line if it is short. Nothing for a leaf."""
    if (question := node.question) is None:
        return []
    lines = question.title_lines(node.tree.schema)
    if len(whole := " ".join(lines)) <= _TITLE_CHARS:
        return [whole]
    hidden = len(lines) - _TITLE_LINES
    return lines if hidden <= 1 else [*lines[:_TITLE_LINES], f"and {hidden} more"]


def _average(node: Node) -> str:
    return "median" if node.tree.criterion == "absolute_error" else "mean"


def _first_lines(lines: list[str]) -> list[str]:
    extra = len(lines) - _LINES_IN_DETAILS
    return lines if extra <= 1 else [*lines[:_LINES_IN_DETAILS], f"and {extra} more"]


def _class_line(node: Node, weights: Floats, position: int) -> str:
    schema, count = node.tree.schema, weights[position]
    name = (*schema.class_labels, "not in training")[position]
    share = format_percent(count / weights.sum())
    return f"{glyph_of(schema, position)} {name}: {format_weight(count)} ({share})"


def _by_count(weights: Floats) -> list[int]:
    return [int(c) for c in np.argsort(-weights, kind="stable") if weights[c] > 0]


def _verdict(node: Node, view: View, out_of: str = " of ") -> str:
    """How the node's prediction does on the test rows that reach it."""
    assert view.test
    weight = view.test.weight[node.id]
    if not node.tree.schema.classes:
        return f"RMSE {format_number(sqrt(view.test.loss[node.id] / weight))}"
    right = counts(node, view)[node.tree.prediction[node.id]]
    return f"{format_weight(right)}{out_of}{format_weight(weight)} right"


def _lines(node: Node, view: View, brief: bool, stacked: bool) -> tuple[Line, ...]:
    rows = size(node, view)
    if view.test and not view.share(node):
        return (Line((), "no test rows"),)
    judged = bool(view.test) and node.is_leaf and not node.model
    if not node.tree.schema.classes:
        if judged:
            return Line((), rows), Line((), _verdict(node, view))
        if node.is_leaf or view.test:
            return (Line((), rows),)
        if stacked:
            return Line((), average(node)), Line((), rows)
        return (Line((), f"{average(node)} · {rows}"),)
    weights = counts(node, view)
    present = sorted(_by_count(weights))
    if len(present) <= 1 and not judged:
        return (Line(tuple((c, " ") for c in present), rows),)
    mix = [(c, format_weight(weights[c])) for c in present]
    if len(present) > (1 if brief else _CLASSES_ON_CARD):
        top = int(node.tree.prediction[node.id])
        mix = [(top, format_percent(weights[top] / weights.sum()))]
    spaced = (*((c, text + _WIDE_SPACE) for c, text in mix[:-1]), mix[-1])
    if judged or stacked:
        out_of = "/" if stacked else " of "
        return Line(spaced, ""), Line((), _verdict(node, view, out_of) if judged else rows)
    return (Line(spaced, f" · {rows}"),)


def _short_answer(node: Node) -> str:
    text, condition = answer(node), node.condition
    if not isinstance(condition, OneOf):
        return shorten(text.replace("<=", "≤"), 2 * _ANSWER_CHARS)
    if len(text) <= _ANSWER_CHARS or len(condition.codes) + condition.or_blank == 1:
        return shorten(text, _ANSWER_CHARS)
    labels = node.tree.schema.features[condition.feature].labels
    room = _ANSWER_CHARS - len(" +9 more")
    lengths = accumulate(len(labels[code]) + 2 for code in condition.codes)
    named = condition.codes[: max(sum(length - 2 <= room for length in lengths), 1)]
    others = len(condition.codes) + condition.or_blank - len(named)
    return f"{shorten(', '.join(labels[code] for code in named), room)} +{others:,} more"
