"""IBLE (Chen Wenwei): each node is a vote of many columns, weighted by channel capacity."""

from dataclasses import dataclass

import numpy as np

from dtree.grow.level import Level
from dtree.grow.node_by_node import Choice, NodeByNode
from dtree.grow.rules import Rules
from dtree.grow.search import Search
from dtree.learners.ible.election import Election
from dtree.learners.knobs import Knob, Span
from dtree.learners.own_rules import OwnRulesClassifier
from dtree.table.examples import Examples
from dtree.tree.reasons import Reason


class VoteSearch(NodeByNode):
    def __init__(self, rules: Rules, whole_columns: bool, max_voters: int | None) -> None:
        super().__init__(rules)
        self.whole_columns, self.max_voters = whole_columns, max_voters

    def election(self, node: Level) -> Election:
        """Of two classes the last is positive; of more, the one whose vote decides most."""
        rows, classes = node.data.take(node.entries.rows), np.unique(node.y)[::-1].tolist()
        elections = (
            Election(rows, positive, self.whole_columns, self.max_voters)
            for positive in (classes if len(classes) > 2 else classes[:1])
        )
        return max(elections, key=lambda election: round(election.decided, 9))

    def decide(self, node: Level) -> Choice | Reason:
        election = self.election(node)
        if election.vote is None:
            return Reason.NO_GAIN if election.voters else Reason.NO_SPLIT
        return Choice(election.vote, election.channels[0].capacity)


@dataclass(kw_only=True, eq=False, repr=False)
class IBLEClassifier(OwnRulesClassifier):
    """A low score is negative and a high one positive. The rows between get another vote.

    A column's weight in the vote comes from its channel capacity C:

        C      = the greatest mutual information of class and outcome, over all class priors
        weight = floor(1000 C), for a column with C above 0.01 bits
        score  = Σ weight, over the conditions that the row meets

    References
    ----------
    Chen Wenwei. The details are recalled, not checked against the paper. IBLE-R is a
    reconstruction.

    Examples
    --------
    >>> import dtree
    >>> X, y = dtree.load_dataset("loan")
    >>> model = dtree.IBLEClassifier().fit(X, y)
    >>> model.get_depth(), model.score(X, y)
    (1, 1.0)
    """

    max_rows = 20_000
    own_knobs = (
        Knob(
            "variant",
            "Variant",
            "IBLE measures a column by its best yes/no feature, IBLE-R by all its categories.",
            {"ible": "IBLE", "ible_r": "IBLE-R"},
        ),
        Knob(
            "max_voters",
            "Columns per vote",
            "Only this many columns vote at a node: those of the greatest capacity.",
            {None: "All"},
            (Span(1, 1000, whole=True),),
        ),
    )

    variant: str = "ible"
    max_voters: int | None = None

    def search(self, growing: Examples, seed: int) -> Search:
        return VoteSearch(self._rules(growing, seed), self.variant == "ible_r", self.max_voters)
