"""What is written on each node of the tree picture, and how much room it takes."""

from dataclasses import dataclass
from itertools import accumulate
from unicodedata import east_asian_width

import numpy as np

from dtree.criteria import CRITERIA
from dtree.plots.palette import CLASS_GLYPHS, class_glyph
from dtree.plots.text import (
    counted,
    format_number,
    format_percent,
    format_size,
    format_weight,
    shorten,
)
from dtree.tree.conditions import OneOf
from dtree.tree.tree import Node

TITLE_FONT, SMALL_FONT = 15, 13
PADDING = 7
THIN_SPACE, _WIDE_SPACE = "\u200a", "\u2002"  # a glyph stays nearest to its own count
_MIN_WIDTH = 72
_TITLE_CHARS, _TARGET_CHARS, _ANSWER_CHARS, _DETAIL_CHARS = 28, 10, 22, 400
_CLASSES_ON_CARD, _LINES_IN_DETAILS = 3, 8

# In ems, from Arial. Measuring with the server's fonts would fail where it lacks the script.
_EMS = {
    **dict.fromkeys("ijl'|" + THIN_SPACE, 0.22),
    **dict.fromkeys(" .,:;!ftI/\\[]·", 0.28),
    **dict.fromkeys('r()-"*{}', 0.36),
    **dict.fromkeys("cksvxyzJ" + _WIDE_SPACE, 0.51),
    **dict.fromkeys("abdeghnopqu0123456789_$#?≤<>=+", 0.57),
    **dict.fromkeys("wABCDEFGHKLNOPQRSTUVXYZ&", 0.72),
    **dict.fromkeys([*"mM%", *CLASS_GLYPHS], 0.87),
    **dict.fromkeys("W@…", 1.0),
}


def text_width(text: str, font: int, bold: bool = False) -> float:
    ems = sum(_EMS.get(c) or (1.0 if east_asian_width(c) in "WF" else 0.72) for c in text)
    return ems * font * (1.08 if bold else 1)


@dataclass(frozen=True)
class Card:
    answer: str  # to the parent's question
    title: str
    mix: tuple[tuple[int, str], ...]  # (class, its count or share)
    size: str

    @property
    def summary(self) -> str:
        return "".join(f"{class_glyph(c)}{THIN_SPACE}{text}" for c, text in self.mix) + self.size

    @property
    def width(self) -> float:
        title = text_width(self.title, TITLE_FONT, bold=True)
        return max(_MIN_WIDTH, max(title, text_width(self.summary, SMALL_FONT)) + 2 * PADDING)

    @property
    def answer_width(self) -> float:
        return text_width(self.answer, SMALL_FONT, bold=True) + PADDING


def card(node: Node, brief: bool = False) -> Card:
    """A brief card gives the largest class's share in place of each class's count."""
    size = format_size(node.weight, node.n_rows)
    if not node.tree.schema.classes and not node.is_leaf:
        size = f"{_average(node)} {prediction(node)} · {size}"
    schema, text = node.tree.schema, title(node)
    if node.is_leaf and schema.classes and not isinstance(schema.classes[0], str):
        text = f"{shorten(schema.target, _TARGET_CHARS)} = {text}"  # a bare 0 or 1 says nothing
    return Card(_short_answer(node), shorten(text, _TITLE_CHARS), _mix(node, brief), size)


def title(node: Node) -> str:
    question = node.question
    return question.title(node.tree.schema) if question else prediction(node)


def prediction(node: Node) -> str:
    return node.label if node.tree.schema.classes else format_number(node.tree.prediction[node.id])


def answer(node: Node) -> str:
    question = node.parent.question if node.parent else None
    return question.answer(node.branch, node.tree.schema) if question else ""


def details(node: Node) -> list[str]:
    """The lines of a node's tooltip."""
    schema, criterion = node.tree.schema, CRITERIA.get(node.tree.criterion)
    lines = [f"{'Predicts' if node.is_leaf else 'Splits on'} {title(node)}"]
    rule = [condition.describe(schema) for condition in node.rule]
    lines += _first_lines([f"{'and' if i else 'if'} {text}" for i, text in enumerate(rule)])
    size, rows = format_size(node.weight, node.n_rows), counted(node.n_rows, "row")
    share = format_percent(node.weight / node.tree[0].weight)
    lines.append(f"{size if size == rows else f'{size} from {rows}'}, {share} of the training data")
    if schema.classes:
        lines += _first_lines([_class_line(node, c) for c in _classes_by_count(node)])
    else:
        lines.append(f"{_average(node)} {schema.target}: {node.label}")
    measure = criterion.impurity_label if criterion else "Impurity"
    lines.append(f"{measure}: {format_number(node.impurity)}")
    lines = [shorten(line, _DETAIL_CHARS) for line in lines]
    if len(branch := answer(node)) > _ANSWER_CHARS and not any(branch in line for line in lines):
        lines.append(shorten(f"This branch: {branch}", 4 * _DETAIL_CHARS))
    return lines


def _average(node: Node) -> str:
    return "median" if node.tree.criterion == "absolute_error" else "mean"


def _first_lines(lines: list[str]) -> list[str]:
    extra = len(lines) - _LINES_IN_DETAILS
    return lines if extra <= 1 else [*lines[:_LINES_IN_DETAILS], f"and {extra} more"]


def _class_line(node: Node, position: int) -> str:
    name, count = node.tree.schema.class_labels[position], node.counts[position]
    share = format_percent(count / node.weight)
    return f"{class_glyph(position)} {name}: {format_weight(count)} ({share})"


def _classes_by_count(node: Node) -> list[int]:
    return [int(c) for c in np.argsort(-node.counts, kind="stable") if node.counts[c] > 0]


def _mix(node: Node, brief: bool) -> tuple[tuple[int, str], ...]:
    if not node.tree.schema.classes:
        return ()
    present, counts = _classes_by_count(node), node.counts
    if len(present) <= 1:
        return tuple((c, " ") for c in present)
    if brief or len(present) > _CLASSES_ON_CARD:
        top = int(node.tree.prediction[node.id])
        return ((top, f"{format_percent(counts[top] / node.weight)} · "),)
    ends = [_WIDE_SPACE] * (len(present) - 1) + [" · "]
    pairs = zip(sorted(present), ends, strict=True)
    return tuple((c, format_weight(counts[c]) + end) for c, end in pairs)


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
