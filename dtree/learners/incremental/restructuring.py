"""What ID5R and ITI share: keep every row, and restructure until each test is the best again."""

from abc import abstractmethod

import numpy as np

from dtree.arrays import Floats
from dtree.learners.incremental.choice import Best
from dtree.learners.incremental.counts import Counts
from dtree.learners.incremental.live import LiveNode, LiveTree
from dtree.learners.incremental.rows import BLANK
from dtree.learners.incremental.transpose import divide, pull_up, rows_below


class RestructuringTree(LiveTree):
    @abstractmethod
    def best(self, counts: Counts) -> Best | None:
        """None if no test parts the rows."""

    def insert(self, rows: list[int]) -> None:
        self._send_down(rows)
        waiting = [self.root]
        while waiting:
            self._revise(node := waiting.pop())
            waiting += [child for child in node.children.values() if child.stale]

    def _send_down(self, new_rows: list[int]) -> None:
        """Count the rows at each node on their way, and mark those nodes stale."""
        waiting = [(self.root, new_rows)]
        while waiting:
            node, rows = waiting.pop()
            node.stale = True
            if node.counts:
                node.counts = node.counts.plus(rows, self.store)
            groups = divide(rows, node.test, self.store) if node.test else {BLANK: rows}
            node.rows += groups.pop(BLANK, [])
            waiting += [(node.children.setdefault(b, LiveNode()), r) for b, r in groups.items()]

    def _revise(self, node: LiveNode) -> None:
        node.stale, node.counts = False, node.counts or self._counts_if_impure(node)
        if best := node.counts and self.best(node.counts):
            node.gain, node.score = best.gain, best.score
            if best.test != node.test:
                pull_up(node, best.test, self.store)
        elif node.test:
            node.rows, node.test, node.children = rows_below(node), None, {}

    def _counts_if_impure(self, top: LiveNode) -> Counts | None:
        """Sum the subtrees' counts. Pure nodes keep none, so their rows are counted instead."""
        nodes, parts, rows = [top], [], []
        for node in nodes:
            if node.counts:
                parts.append(node.counts)
            else:
                rows += node.rows
                nodes += node.children.values()
        if not parts and len(set(map(self.store.y.__getitem__, rows))) < 2:
            return None
        return Counts.total(parts, rows, self.store)

    def amounts(self, node: LiveNode, parent: LiveNode | None, branch: float) -> Floats:
        if node.counts:
            return node.counts.amounts
        return np.asarray(self.store.amounts.take(node.rows, axis=0).sum(axis=0))
