"""ID3 (Quinlan, 1986)."""

from dataclasses import dataclass, replace

from dtree.grow.search import Search
from dtree.learners.tree_classifier import TreeClassifier
from dtree.table.examples import Examples


@dataclass(kw_only=True, eq=False, repr=False)
class ID3Classifier(TreeClassifier):
    """Splits on the greatest information gain, with a branch per category present at the node.

    Numeric columns get thresholds, and a row with a blank goes down every branch in part.
    """

    criterion: str = "entropy"

    def search(self, growing: Examples, seed: int) -> Search:
        return Search(replace(self._rules(growing, seed), multiway=True, blend_blanks=True))
