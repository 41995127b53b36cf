"""A fitted tree as a Python function that needs only the standard library."""

from dataclasses import dataclass
from typing import Any

from dtree.arrays import TIE
from dtree.export.branching import Case, blends, cases, moment, steps
from dtree.export.fields import literal
from dtree.export.kinds.base import require_number
from dtree.export.plain_tree import tree_of
from dtree.learners.estimator import Estimator
from dtree.table.schema import Schema
from dtree.tree.questions import BLEND
from dtree.tree.route import SMALLEST_SHARE
from dtree.tree.tree import Node, Tree

_INDENT = "    "
_MAX_INDENT = 20  # Python allows 100; a deeper part of the tree gets its own function
_DOCSTRING = '    """`row` maps column names to values. None, NaN or an absent key is a blank."""'
_IMPORTS = {
    "category": "from numbers import Integral, Real",
    "date": "from datetime import datetime, timezone",
}
_READERS = {
    "number": '''
def _number(value):
    """A blank becomes NaN, for which both <= and > are false."""
    return float("nan" if _blank(value) else value)
''',
    "category": '''
def _category(value):
    """Categories match by their text, so 1, 1.0 and "1" are the same."""
    if _blank(value):
        return None
    if isinstance(value, Real) and not isinstance(value, Integral):
        return str(float(value) + 0).removesuffix(".0")
    return str(value)
''',
    "date": '''
def _date(value):
    """Takes a date, a datetime or ISO text such as "2024-05-31"."""
    if _blank(value):
        return None
    value = datetime.fromisoformat(str(value))
    return value.astimezone(timezone.utc).replace(tzinfo=None) if value.tzinfo else value
''',
}
_BLANK = """
def _blank(value):
    return not isinstance(value, str) and str(value) in ("None", "nan", "NaN", "NaT", "<NA>")
"""
_BLEND = '''
def _blend(row):
    """A blank takes every branch, weighted by its share of the training rows."""
    ends, waiting = [], [_from_node_0]
    while waiting:
        for end in waiting.pop()(row):
            (waiting if callable(end) else ends).append(end)
    weights = []
    for node in ends:
        weight = 1.0
        while node:
            node, columns, share = _PARENT[node]
            if any(_blank(row[name]) for name in columns):
                weight *= share
        weights.append(weight)
    return [
        sum(weight * value for weight, value in zip(weights, values)) / sum(weights)
        for values in zip(*(_OUTPUT[node] for node in ends))
    ]
'''


def export_python(model: Estimator) -> str:
    """Source that defines `predict(row: dict)`, which answers as `model.predict` does."""
    tree = tree_of(model, "Python")
    python = _Python(tree.schema)
    body, rest = _blending(tree, python) if blends(tree) else (_nested_ifs(tree, python), [])
    questions = (question for node in tree.walk() if (question := node.question))
    positions = {feature for q in questions for feature in q.features}
    used = [tree.schema.features[position] for position in sorted(positions)]
    kinds = sorted({feature.kind for feature in used}, reverse=True)
    cleaned = [f"        {f.name!r}: _{f.kind}(row.get({f.name!r}))," for f in used]
    start = ["def predict(row):", _DOCSTRING, *["    row = {", *cleaned, "    }"] * bool(used)]
    parts = [
        "\n".join(_IMPORTS[kind] for kind in kinds if kind in _IMPORTS),
        "\n".join(start + body),
        *rest,
        *(_READERS[kind] for kind in kinds),
        _BLANK * bool(used),
    ]
    return "\n\n\n".join(part.strip() for part in parts if part) + "\n"


def _answer(node: Node) -> Any:
    prediction, classes = node.tree.prediction[node.id], node.tree.schema.classes
    return literal(classes[prediction]) if classes else float(prediction)


def _nested_ifs(tree: Tree, python: "_Python") -> list[str]:
    lines = []
    for kind, indent, case in steps(tree, python):
        text = f"if {case.test}:" if kind == "if" else "else:"
        text = f"return {_answer(case.node)!r}" if kind == "answer" else text
        lines.append(_INDENT * (indent + 1) + text)
    return lines


def _blending(tree: Tree, python: "_Python") -> tuple[list[str], list[str]]:
    """The body of `predict`, and the functions and tables behind it."""
    functions, starts = [], [tree[0]]
    parents = ["# node: (its parent, the columns tested there, its share if one is blank)"]
    outputs = ["# node: its share of each class, or its value"]
    parents.append("_PARENT = {")
    outputs.append("_OUTPUT = {")
    while starts:
        start = starts.pop()
        lines = [f"def _from_node_{start.id}(row):", '    """Yields where the row ends."""']
        waiting = [(0, Case("", start, False))]
        while waiting:
            indent, (test, node, stops) = waiting.pop()
            inside = _INDENT * (indent + 1)
            lines += [f"{_INDENT * indent}if {test}:"] * bool(test)
            if stops:
                lines.append(f"{inside}yield {node.id}  # {_answer(node)!r}")
                outputs.append(f"    {node.id}: {tree.output[node.id].tolist()},")
            elif indent == _MAX_INDENT:
                lines.append(f"{inside}yield _from_node_{node.id}")
                starts.append(node)
            else:
                ways = cases(node, python, _share_blanks(node, parents))
                waiting += [(indent + 1, way) for way in reversed(ways)]
        functions.append("\n".join(lines))
    body = ["    return _blend(row)[0]"]
    if tree.schema.classes:
        body = [
            f"    classes = {[literal(value) for value in tree.schema.classes]!r}",
            "    shares = _blend(row)",
            f"    return next(c for c, s in zip(classes, shares) if s >= max(shares) - {TIE})",
        ]
    return body, [*functions, _BLEND, "\n".join([*parents, "}", "", *outputs, "}"])]


def _share_blanks(node: Node, parents: list[str]) -> set[int]:
    """The branches that a blank takes. Adds the children's lines to `parents`."""
    question, children = node.question, node.children
    assert question
    if question.blank != BLEND:
        parents += [f"    {child.id}: ({node.id}, [], 1.0)," for child in children]
        return {int(node.tree.blank_branch[node.id])}
    names = [node.tree.schema.names[f] for f in question.features]
    total = sum(child.weight for child in children)
    parents += [f"    {c.id}: ({node.id}, {names!r}, {c.weight / total!r})," for c in children]
    return {b for b, child in enumerate(children) if child.weight / total > SMALLEST_SHARE}


@dataclass
class _Python:
    schema: Schema
    name: str = "Python"

    def cell(self, feature: int) -> str:
        return f"row[{self.schema.names[feature]!r}]"

    def blank(self, feature: int) -> str:
        return f"_blank({self.cell(feature)})"

    def known(self, feature: int) -> str:
        return f"not {self.blank(feature)}"

    def compare(self, feature: int, sign: str, value: float) -> str:
        cell = self.cell(feature)
        if self.schema.features[feature].kind == "date":
            return f"({cell} and {cell} {sign} {repr(moment(value)).removeprefix('datetime.')})"
        return f"{cell} {sign} {value!r}"

    def among(self, feature: int, codes: tuple[int, ...], negate: bool = False) -> str:
        labels = tuple(str(self.schema.features[feature].labels[code]) for code in codes)
        if negate:
            return f"{self.cell(feature)} not in {(*labels, None)!r}"
        return self.cell(feature) + (f" == {labels[0]!r}" if len(codes) == 1 else f" in {labels!r}")

    def either(self, tests: list[str]) -> str:
        return " or ".join(tests)

    def all_of(self, tests: list[str]) -> str:
        return f"({' and '.join(tests)})"

    def points(self, test: str, amount: int) -> str:
        return f"({amount} if {test} else 0)"

    def number(self, feature: int) -> str:
        require_number(self.schema, feature, self.name)
        return self.cell(feature)
