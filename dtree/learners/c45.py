"""C4.5 (Quinlan, 1993), as Weka's J48 implements it."""

from dataclasses import dataclass, replace

from dtree.grow.c45 import C45Search
from dtree.grow.search import Search
from dtree.learners.single_tree import Grown
from dtree.learners.tree_classifier import TreeClassifier
from dtree.prune.base import Job
from dtree.prune.collapse import collapse
from dtree.table.examples import Examples
from dtree.tree.tree import Tree


@dataclass(kw_only=True, eq=False, repr=False)
class C45Classifier(TreeClassifier):
    """Gain ratio, fractional rows for blanks, and pessimistic pruning, with J48's defaults.

    `min_samples_leaf` is J48's -M, `confidence` its -C, `pruning=None` its -U, and
    `subtree_raising=False` its -S.

    Of the features with at least average gain, that of greatest gain ratio is chosen:

        Gain      = ID3's, less log₂(allowed thresholds) / |S| for a column of numbers
        SplitInfo = −Σ |Sᵥ| / |S| × log₂(|Sᵥ| / |S|)   over the branches Sᵥ of the rows S
        GainRatio = Gain / SplitInfo

    References
    ----------
    Quinlan (1993), as Weka 3.6.14's J48 implements it.

    Examples
    --------
    >>> import dtree
    >>> X, y = dtree.load_dataset("weather_numeric")
    >>> model = dtree.C45Classifier().fit(X, y)
    >>> print(dtree.export_text(model), end="")
    outlook = sunny
    |   humidity <= 75: yes (2 rows)
    |   humidity > 75: no (3 rows)
    outlook = overcast: yes (4 rows)
    outlook = rainy
    |   windy = true: no (2 rows)
    |   windy = false: yes (3 rows)
    """

    criterion: str = "gain_ratio"
    min_samples_leaf: int | float = 2
    pruning: str | None = "pessimistic"
    subtree_raising: bool = True

    @classmethod
    def criteria(cls) -> tuple[str, ...]:
        """The penalty on thresholds is in bits, so only criteria in bits make sense."""
        return "gain_ratio", "entropy"

    def search(self, growing: Examples, seed: int) -> Search:
        rules = replace(self._rules(growing, seed), multiway=True, blend_blanks=True)
        return C45Search(replace(rules, min_rows=1), growing, max(rules.min_rows, rules.min_weight))

    def cuts_by_depth_alone(self) -> bool:
        return False  # what collapses depends on what is below

    def unpruned(self, grown: Grown) -> Tree:
        return collapse(super().unpruned(grown))

    def _job(self, grown: Grown) -> Job:
        return replace(super()._job(grown), subtree_raising=self.subtree_raising)
