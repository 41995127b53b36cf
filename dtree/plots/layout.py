"""Where each box of the tree picture goes. Graphviz places them; svg.py draws them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate
from threading import Lock

import pygraphviz

from dtree.plots.cards import PADDING, SMALL_FONT, Card, card, text_width
from dtree.plots.fold import count_hidden, stub_parents
from dtree.plots.text import counted
from dtree.tree.tree import Node, Tree

CARD_HEIGHT, ANSWER_HEIGHT, STUB_HEIGHT = 42, 16, 21
MIN_PITCH, MAX_PITCH = 76, 124  # from the top of one level to the top of the next
GAP, MARGIN = 8, 6
_MAX_SPREAD = 1.25
_POINTS_PER_INCH = 72
_GRAPHVIZ = Lock()  # it keeps global state, and every visitor has a thread


@dataclass(frozen=True)
class Stub:
    node: Node
    text: str
    beside: bool  # it stands beside some children, rather than hang under the node for all

    @property
    def width(self) -> float:
        return text_width(self.text, SMALL_FONT) + 2 * PADDING


@dataclass(frozen=True)
class Layout:
    tree: Tree
    cards: dict[int, Card]
    stubs: dict[int, Stub]
    x: dict[int, float]  # centres by node id; node n's stub is ~n
    width: float

    def height(self, pitch: float = MIN_PITCH) -> float:
        bottoms = [self.tree.depth[node] * pitch for node in self.cards]
        bottoms += [s.node.depth * pitch + STUB_HEIGHT for s in self.stubs.values()]
        return float(max(bottoms)) + CARD_HEIGHT + 2 * MARGIN

    def scale(self, width: float, height: float) -> float:
        """The magnification at which it fills this room."""
        return min(width / self.width, height / self.height())

    def spread(self, width: float) -> "Layout":
        """With more air between the boxes, if this width leaves room for it."""
        factor = min(max(width / self.width, 1), _MAX_SPREAD)
        x = {box: place * factor for box, place in self.x.items()}
        return replace(self, x=x, width=self.width * factor)

    def pitch(self, height: float) -> float:
        """The spacing of levels that uses up this height."""
        spare = (height - self.height()) / max(self.tree[max(self.cards)].depth, 1)
        return min(MIN_PITCH + max(spare, 0), MAX_PITCH)


def lay_out(tree: Tree, shown: set[int], brief: bool) -> Layout:
    cards = {node: card(tree[node], brief) for node in sorted(shown)}
    widths = {node: max(c.width, c.answer_width) for node, c in cards.items()}
    children = defaultdict(list)
    for node in sorted(shown - {0}):
        children[int(tree.parent[node])].append(node)
    stubs = {}
    for node, on_show in stub_parents(tree, shown).items():
        text = counted(count_hidden(tree[node], shown), "more node")
        stubs[node] = stub = Stub(tree[node], text, beside=on_show > 0)
        children[node].append(~node)  # even a hanging stub keeps the place below it clear
        widths[~node] = stub.width
        if not stub.beside:
            widths[node] = max(widths[node], stub.width)
    x = dict(_place(_boxes_dot(widths, children)))
    _tidy(x, widths, children)
    left = min(x[box] - widths[box] / 2 for box in x) - MARGIN
    right = max(x[box] + widths[box] / 2 for box in x) + MARGIN
    return Layout(tree, cards, stubs, {box: x[box] - left for box in x}, right - left)


def _boxes_dot(widths: dict[int, float], children: dict[int, list[int]]) -> str:
    """Empty boxes of fixed size, so that no font of the server's has a say."""
    lines = [
        f"ordering=out; splines=false; nodesep={GAP / _POINTS_PER_INCH:.3f}",
        'node [shape=box, fixedsize=true, label=""]',
        *(f"{box} [width={width / _POINTS_PER_INCH:.3f}]" for box, width in widths.items()),
        *(f"{parent} -> {child}" for parent, family in children.items() for child in family),
    ]
    return "digraph {\n" + ";\n".join(lines) + "\n}"


@lru_cache(maxsize=256)
def _place(dot: str) -> tuple[tuple[int, float], ...]:
    with _GRAPHVIZ:
        graph = pygraphviz.AGraph(string=dot)
        try:
            plain = graph.draw(format="plain", prog="dot").decode()
        finally:
            graph.close()
    boxes = (line.split() for line in plain.splitlines() if line.startswith("node "))
    return tuple((int(box[1].strip('"')), float(box[2]) * _POINTS_PER_INCH) for box in boxes)


def _tidy(x: dict[int, float], widths: dict[int, float], children: dict[int, list[int]]) -> None:
    """Move each parent to the middle of its children, as far as its neighbours allow.

    To Graphviz, anywhere between two children is equally good, which looks lopsided.
    """
    levels = [[0]]
    while below := [child for box in levels[-1] for child in children.get(box, ())]:
        levels.append(below)
    for level in reversed(levels):
        families = [children.get(box, [box]) for box in level]
        wanted = [(x[family[0]] + x[family[-1]]) / 2 for family in families]
        # Less the room that the boxes to their left need, places need only be in rising order.
        ends = accumulate(widths[box] + GAP for box in level)
        needed = [end - widths[box] / 2 for end, box in zip(ends, level, strict=True)]
        free = [place - room for place, room in zip(wanted, needed, strict=True)]
        pushed_right = accumulate(free, max)
        pushed_left = list(accumulate(reversed(free), min))[::-1]
        for box, room, right, left in zip(level, needed, pushed_right, pushed_left, strict=True):
            x[box] = room + (left + right) / 2
