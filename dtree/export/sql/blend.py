"""The answer to a row with blanks, which ID3 and C4.5 send down every branch in part."""

import numpy as np

from dtree.arrays import TIE, Floats
from dtree.export.branching import cases
from dtree.export.sql.conditions import Conditions
from dtree.export.sql.dialects import STANDARD
from dtree.tree.questions import BLEND
from dtree.tree.route import SMALLEST_SHARE
from dtree.tree.tree import Node, Tree

_MOST_TERMS = 16  # in one bracket, as SQLite refuses an expression 1,000 operators deep


def blend(tree: Tree, sql: Conditions) -> str:
    ways = {node.id: _ways(node, sql) for node in tree.walk() if not node.is_leaf}
    if not tree.schema.classes:
        total, weight = (_sum(ways, v) for v in (tree.output[:, 0], np.ones(tree.n_nodes)))
        return f"({total}) / ({weight})"
    dialect = sql.dialect
    shares = {
        dialect.value(name): _sum(ways, output)
        for name, output in zip(tree.schema.classes, tree.output.T, strict=True)
        if output.any()
    }
    if dialect is STANDARD:
        return _greatest({answer: f"({share})" for answer, share in shares.items()})
    names = {answer: f"share_{n}" for n, answer in enumerate(shares, 1)}
    values = {names[answer]: ("number", share) for answer, share in shares.items()}
    return dialect.let(values, _greatest(names))


def _greatest(shares: dict[str, str]) -> str:
    """The first answer whose share ties with the greatest."""
    lines, later = ["CASE"], [*shares.values()]
    for answer in shares:
        own = later.pop(0)
        test = " AND ".join(f"{own} >= {other} - {TIE}" for other in later)
        lines.append(f"  WHEN {test or '1 = 1'} THEN {answer}")
    return "\n".join([*lines, "END"])


def _ways(node: Node, sql: Conditions) -> dict[int, str]:
    """For each child, and the node itself if a row can stop there: how much of a row goes there."""
    question = node.question
    assert question
    if question.blank != BLEND:
        found = cases(node, sql, {int(node.tree.blank_branch[node.id])})
        return {case.node.id: sql.points(case.test, 1) for case in found}
    blank = sql.either([sql.blank(feature) for feature in question.features])
    total = sum(child.weight for child in node.children)
    shares = {child.id: child.weight / total for child in node.children}
    tests = dict.fromkeys(shares, "0 = 1") | {c.node.id: c.test for c in cases(node, sql, set())}
    ways = {}
    for to, test in tests.items():
        share = _float(shares[to]) if shares.get(to, 0) > SMALLEST_SHARE else "0"
        ways[to] = f"CASE WHEN {blank} THEN {share} WHEN {test} THEN 1 ELSE 0 END"
    return ways


def _sum(ways: dict[int, dict[int, str]], output: Floats) -> str:
    """The outputs of the nodes where a row ends, each times the part of the row that does."""
    sums: dict[int, str] = {}
    for node in sorted(ways, reverse=True):
        terms = []
        for to, part in ways[node].items():
            if to in ways and to != node:
                if below := sums.pop(to):
                    terms.append(f"({below}) * {part}")
            elif output[to]:
                terms.append(f"{_float(output[to])} * {part}".removeprefix("1.0e0 * "))
        terms.sort(key=len, reverse=True)  # brackets that open first cost a parser least
        while len(terms) > _MOST_TERMS:
            starts = range(0, len(terms), _MOST_TERMS)
            terms = ["(" + "\n    + ".join(terms[i : i + _MOST_TERMS]) + ")" for i in starts]
        sums[node] = "\n    + ".join(terms)
    return sums[0] or "0"


def _float(value: float) -> str:
    """Without an exponent, MySQL would multiply decimals and round them."""
    text = repr(float(value))
    return text if "e" in text else f"{text}e0"
