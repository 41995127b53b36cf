"""Pulling a test up to the top of a subtree, by swapping it with each test above it."""

from collections import defaultdict

from dtree.learners.incremental.choice import Test
from dtree.learners.incremental.live import LiveNode
from dtree.learners.incremental.rows import BLANK, Rows

# A subtree with a test at its top, written as what hangs from each branch of that test.
Parts = dict[float, LiveNode]


def pull_up(top: LiveNode, test: Test, store: Rows) -> None:
    """Make `top` ask `test`. Subtrees that the test does not divide move whole, counts and all."""
    done: dict[LiveNode, Parts] = {}
    to_transpose = [LiveNode(top.rows, top.test, top.children)]
    for node in to_transpose:
        for child in node.children.values():
            if parts := _without_transposing(child, test, store):
                done[child] = parts
            else:
                to_transpose.append(child)
    for node in reversed(to_transpose):  # children before their parents
        done[node] = _transposed(node, done, test, store)
    top.test, top.children = test, done[to_transpose[0]]
    staying = top.children.pop(BLANK, None)
    top.rows = rows_below(staying) if staying else []


def divide(rows: list[int], test: Test, store: Rows) -> dict[float, list[int]]:
    groups, values, feature = defaultdict(list), store.values, test.feature
    for row in rows:
        groups[test.branch(values[row][feature])].append(row)
    return groups


def rows_below(top: LiveNode) -> list[int]:
    return [row for node in top.walk() for row in node.rows]


def _without_transposing(node: LiveNode, test: Test, store: Rows) -> Parts | None:
    """A leaf is expanded on the test. A node may ask it already, or lie all on one side of it."""
    if node.test is None:
        if len(groups := divide(node.rows, test, store)) == 1:
            return dict.fromkeys(groups, node)
        return {branch: LiveNode(rows) for branch, rows in groups.items()}
    if node.test == test:
        return {**node.children, BLANK: LiveNode(node.rows)} if node.rows else node.children
    if test.kind == "at most" and (counts := node.counts):
        lowest = test.branch(counts.keys[counts.starts[test.feature]].imag)
        if lowest == test.branch(counts.keys[counts.starts[test.feature + 1] - 1].imag):
            return {float(lowest): node}
    return None


def _transposed(node: LiveNode, done: dict[LiveNode, Parts], test: Test, store: Rows) -> Parts:
    """The node asks A and its children B: what hung at A = a, B = b moves to B = b, A = a."""
    hanging: dict[float, Parts] = defaultdict(dict)
    for a, child in node.children.items():
        for b, subtree in done[child].items():
            hanging[b][a] = subtree
    staying = divide(node.rows, test, store) if node.rows else {}
    if len(sides := hanging.keys() | staying.keys()) == 1:
        return dict.fromkeys(sides, node)
    parts = {}
    for b in sides:
        children, rows = hanging[b], staying.get(b, [])
        if len(children) == 1 and not rows:  # A no longer parts anything here
            (parts[b],) = children.values()
        else:
            parts[b] = LiveNode(rows, node.test if children else None, children)
    return parts
