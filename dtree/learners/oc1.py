"""OC1 (Murthy, Kasif and Salzberg, 1994)."""

from collections.abc import Sequence
from dataclasses import dataclass

from dtree.criteria.gini import Gini
from dtree.criteria.twoing import Twoing
from dtree.grow.oblique.oc1 import OC1Search
from dtree.grow.search import Search
from dtree.learners.estimator import fixed
from dtree.learners.knobs import Knob, Span
from dtree.learners.own_rules import OwnRulesClassifier
from dtree.prune.base import Pruner
from dtree.prune.cost_complexity import COST_COMPLEXITY
from dtree.prune.held_out_alpha import HELD_OUT_ALPHA
from dtree.table.examples import Examples
from dtree.tree.route import Entries

MIN_ROWS_TO_VALIDATE = 50


@dataclass(kw_only=True, eq=False, repr=False)
class OC1Classifier(OwnRulesClassifier):
    """Splits on weighted sums of the numeric columns, wherever that beats CART's split.

    A question has the form

        a₁x₁ + a₂x₂ + … + aₙxₙ <= t

    The search moves one coefficient at a time to its best value, and tries random directions when
    none can improve.

    References
    ----------
    Murthy, Kasif and Salzberg (1994).

    Examples
    --------
    >>> import dtree
    >>> X, y = dtree.load_dataset("diagonal")
    >>> model = dtree.OC1Classifier(max_depth=1, random_state=0).fit(X, y)
    >>> model.get_n_leaves(), model.score(X, y) > 0.95
    (2, True)
    """

    max_rows = 5_000
    own_knobs = (
        Knob(
            "measure",
            "Split measure",
            "Gini rewards pure branches. Twoing rewards branches whose mixes of classes differ.",
            {"gini": "Gini gain", "twoing": "Twoing value"},
        ),
        Knob(
            "n_restarts",
            "Runs per node",
            "The first run starts from the best split on one column, and the others at random.",
            spans=(Span(1, 100, whole=True),),
        ),
        Knob(
            "n_jumps",
            "Random jumps",
            "How many random directions a run tries when no single coefficient can improve it.",
            spans=(Span(0, 50, whole=True),),
        ),
    )

    criterion: str = fixed("gini")
    measure: str = "gini"
    n_restarts: int = 20
    n_jumps: int = 5
    min_samples_split: int | float = 2
    pruning: str | None = HELD_OUT_ALPHA.name
    ccp_alpha: float = 0.0
    validation_fraction: float = 0.1

    @classmethod
    def pruners(cls) -> Sequence[Pruner]:
        return HELD_OUT_ALPHA, COST_COMPLEXITY

    def search(self, growing: Examples, seed: int) -> Search:
        measure = Twoing() if self.measure == "twoing" else Gini()
        return OC1Search(self._rules(growing, seed), measure, self.n_restarts, self.n_jumps)

    def divide_rows(self, data: Examples, seed: int) -> tuple[Examples, Examples | None]:
        """A small table is left unpruned: a row or two would prune it by luck."""
        if len(Entries.of(data).rows) < MIN_ROWS_TO_VALIDATE:
            return self.training(data).for_learner(data), None
        return super().divide_rows(data, seed)
