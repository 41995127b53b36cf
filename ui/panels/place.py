"""Where a node is, in a line."""

from dtree.tree.tree import Node
from ui.text import say


def place(node: Node) -> None:
    size = node.size
    say(f"Where {node.rule_text}: {size}." if node.id else f"At the root: {size}.", "caption")
