"""A random forest of trees with least-squares leaves."""

from copy import copy
from dataclasses import dataclass
from typing import Self

from dtree.learners.estimator import Regressor, fixed
from dtree.learners.forest import FOREST_KNOBS, Forest
from dtree.learners.linear.rlse import RLSE_KNOBS, RLSETreeRegressor, Updatable, updated
from dtree.table.examples import Examples


@dataclass(kw_only=True, eq=False, repr=False)
class RLSEForestRegressor(Forest, Updatable, Regressor):
    """The mean of RLSE trees on resampled rows. A new row updates one leaf of every tree.

    Over B trees, where w(b) is the line in the leaf that the row's inputs u reach in tree b:

        prediction = Σ u'w(b) / B

    References
    ----------
    None: this is a reconstruction, dtree's own design around recursive least squares.

    Examples
    --------
    >>> import dtree
    >>> X, y = dtree.load_dataset("sine")
    >>> model = dtree.RLSEForestRegressor(n_estimators=5, random_state=0).fit(X, y)
    >>> len(model.estimators_), model.score(X, y) > 0.7
    (5, True)
    """

    member_kind = RLSETreeRegressor
    own_knobs = (FOREST_KNOBS[0], *RLSE_KNOBS, *FOREST_KNOBS[1:])  # type: ignore[assignment]

    n_estimators: int = 30
    min_samples_leaf: int | float = 15  # distinct rows, of which a resample has about 63%
    max_features: int | float | str | None = "sqrt"
    alpha: float = 1000.0
    forgetting: float = 1.0
    line_pruning: bool = True
    criterion: str = fixed("squared_error")
    min_samples_split: int | float = fixed(2)
    min_weight_fraction_leaf: float = fixed(0.0)
    min_gain: float = fixed(0.0)
    min_impurity_decrease: float = fixed(0.0)
    ccp_alpha: float = fixed(0.0)

    def update(self, data: Examples) -> Self:
        members = [
            copy(member).adopt(updated(member.tree, data, self.forgetting), member.seed_)
            for member in self.estimators_
        ]
        return self.adopt_members(members, self.seed_)
