"""Where a node is, in a line."""

from dtree.tree.tree import Node
from dtree.wording import format_size
from ui.text import say


def place(node: Node) -> None:
    size = format_size(node.weight, node.n_rows)
    say(f"Where {node.rule_text}: {size}." if node.id else f"At the root: {size}.", "caption")
