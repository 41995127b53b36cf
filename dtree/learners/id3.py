"""ID3 (Quinlan, 1986)."""

from dataclasses import dataclass, replace

from dtree.grow.search import Search
from dtree.learners.tree_classifier import TreeClassifier
from dtree.table.examples import Examples


@dataclass(kw_only=True, eq=False, repr=False)
class ID3Classifier(TreeClassifier):
    """Splits on the greatest information gain, with a branch per category present at the node.

    Numeric columns get thresholds, and a row with a blank goes down every branch in part.

    The gain is the fall in entropy:

        H(S) = −Σ p log₂ p                   over the classes' shares p of the rows S
        Gain = H(S) − Σ |Sᵥ| / |S| × H(Sᵥ)   over the branches Sᵥ

    References
    ----------
    Quinlan (1986).

    Examples
    --------
    >>> import dtree
    >>> X, y = dtree.load_dataset("loan")
    >>> model = dtree.ID3Classifier().fit(X, y)
    >>> print(dtree.export_text(model), end="")
    house = no
    |   job = no: no (6 rows)
    |   job = yes: yes (3 rows)
    house = yes: yes (6 rows)
    """

    criterion: str = "entropy"

    def search(self, growing: Examples, seed: int) -> Search:
        return Search(replace(self._rules(growing, seed), multiway=True, blend_blanks=True))
