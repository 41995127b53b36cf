"""A tree in Graphviz's DOT language, for any program that reads it."""

from dtree.plots.captions import answer, average, size, title
from dtree.plots.colours import Colours
from dtree.plots.fold import count_hidden, stub_parents
from dtree.plots.palette import NEUTRAL
from dtree.plots.svg import edge_width
from dtree.plots.text import quote_dot
from dtree.tree.tree import Node, Tree
from dtree.wording import counted, format_weight

_TINT = "3D"  # the opacity of a leaf's colour
_STYLE = (
    "graph [ordering=out];",
    f'node [shape=box, style="rounded,filled", fontname=Helvetica, color="{NEUTRAL}", '
    "fillcolor=white];",
    f'edge [fontname=Helvetica, arrowhead=none, color="{NEUTRAL}"];',
)


def tree_dot(tree: Tree, shown: set[int] | None = None) -> str:
    """Nothing is shortened, and nodes keep their ids. Any not in `shown` fold into stubs."""
    colours, lines = Colours(tree), list(_STYLE)
    for node in tree.walk():
        if shown is not None and node.id not in shown:
            continue
        fill = f', fillcolor="{colours.of(node)}{_TINT}"' if node.is_leaf else ""
        lines.append(f"{node.id} [label={quote_dot(*_label(node))}{fill}];")
        if node.parent:
            style = f"label={quote_dot(' ' + answer(node))}, penwidth={edge_width(node):.1f}"
            lines.append(f"{node.parent.id} -> {node.id} [{style}];")
    if shown is not None:
        lines += [_stub(tree[parent], shown) for parent in stub_parents(tree, shown)]
    return "digraph Tree {\n" + "".join(f"    {line}\n" for line in lines) + "}\n"


def _stub(parent: Node, shown: set[int]) -> str:
    name, text = f"more{parent.id}", counted(count_hidden(parent, shown), "more node")
    return f'{name} [label="{text}", style=dashed]; {parent.id} -> {name};'


def _label(node: Node) -> list[str]:
    names = node.tree.schema.class_labels
    if not names:
        return [title(node), size(node) if node.is_leaf else f"{average(node)} · {size(node)}"]
    counts = zip(names, node.counts, strict=True)
    mix = [f"{name}: {format_weight(count)}" for name, count in counts if count]
    return [title(node), size(node), *mix]
