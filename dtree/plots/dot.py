"""A whole tree in Graphviz's DOT language, for any program that reads it."""

from dtree.plots.cards import answer, average, size, title
from dtree.plots.colours import Colours
from dtree.plots.palette import NEUTRAL
from dtree.plots.svg import edge_width
from dtree.plots.text import quote_dot
from dtree.tree.tree import Node, Tree
from dtree.wording import format_weight

_TINT = "3D"  # the opacity of a leaf's colour
_STYLE = (
    "graph [ordering=out];",
    f'node [shape=box, style="rounded,filled", fontname=Helvetica, color="{NEUTRAL}", '
    "fillcolor=white];",
    f'edge [fontname=Helvetica, arrowhead=none, color="{NEUTRAL}"];',
)


def tree_dot(tree: Tree) -> str:
    """Nothing is folded or shortened, and nodes keep their ids."""
    colours, lines = Colours(tree), list(_STYLE)
    for node in tree.walk():
        fill = f', fillcolor="{colours.of(node)}{_TINT}"' if node.is_leaf else ""
        lines.append(f"{node.id} [label={quote_dot(*_label(node))}{fill}];")
        if node.parent:
            style = f"label={quote_dot(' ' + answer(node))}, penwidth={edge_width(node):.1f}"
            lines.append(f"{node.parent.id} -> {node.id} [{style}];")
    return "digraph Tree {\n" + "".join(f"    {line}\n" for line in lines) + "}\n"


def _label(node: Node) -> list[str]:
    names = node.tree.schema.class_labels
    if not names:
        return [title(node), size(node) if node.is_leaf else f"{average(node)} · {size(node)}"]
    counts = zip(names, node.counts, strict=True)
    mix = [f"{name}: {format_weight(count)}" for name, count in counts if count]
    return [title(node), size(node), *mix]
