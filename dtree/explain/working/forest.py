"""The working of a forest's member: CART's, on the rows and features that it drew."""

from dtree.explain.working.explainer import explains
from dtree.explain.working.greedy import Greedy
from dtree.learners.forest import Forest, RandomForestClassifier, RandomForestRegressor


@explains(RandomForestClassifier)
@explains(RandomForestRegressor)
class Member(Greedy):
    def why_split(self) -> str:
        forest = self.model
        assert isinstance(forest, Forest)
        rows = ", where a row counts as often as it was drawn" * forest.bootstrap
        place = f"This is tree {forest.shown + 1:,} of {len(forest.estimators_):,}{rows}."
        return f"{super().why_split()} {place}"
