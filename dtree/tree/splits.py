"""The questions of many nodes as flat arrays, so that all their rows are answered at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from dtree.arrays import Array, Columns, Floats, Ints
from dtree.tree.questions import NO_BRANCH, Categories, Question, Threshold

_CODE_BITS = 32


@dataclass(frozen=True, eq=False)
class Splits(Columns):
    """One item per node. Thresholds, the common kind, live in the arrays alone."""

    n_branches: Ints  # 0 at a leaf
    feature: Ints  # -1 at a leaf
    threshold: Floats  # NaN unless the question is a Threshold
    blank: Ints
    other: Array  # the Question, unless it is a Threshold
    gain: Floats  # the fall in impurity
    score: Floats  # what the learner compared features by: the gain, the gain ratio...

    @classmethod
    def leaves(cls, count: int) -> Self:
        return cls(
            n_branches=np.zeros(count, dtype=np.int64),
            feature=np.full(count, -1),
            threshold=np.full(count, np.nan),
            blank=np.full(count, NO_BRANCH),
            other=np.empty(count, dtype=object),
            gain=np.zeros(count),
            score=np.zeros(count),
        )

    @classmethod
    def of(cls, questions: Sequence[Question | None]) -> Self:
        splits = cls.leaves(len(questions))
        for node, question in enumerate(questions):
            if question is not None:
                splits.set_question(node, question)
        return splits

    def set_question(self, node: int, question: Question) -> None:
        self.n_branches[node] = question.n_branches
        self.feature[node] = question.feature
        self.blank[node] = question.blank
        self.threshold[node] = question.threshold if isinstance(question, Threshold) else np.nan
        self.other[node] = None if isinstance(question, Threshold) else question

    def question(self, node: int) -> Question | None:
        if not self.n_branches[node]:
            return None
        other: Question | None = self.other[node]
        return other or Threshold(
            int(self.feature[node]), float(self.threshold[node]), int(self.blank[node])
        )

    def readings(self) -> tuple[Ints, Ints]:
        """The node and the feature, for each column that each question reads, in node order."""
        nodes = (~np.isnan(self.threshold)).nonzero()[0]
        others = [(node, f) for node in self._others for f in self.other[node].features]
        pairs = np.array(others, dtype=np.int64).reshape(-1, 2)
        pairs = np.concatenate([np.column_stack([nodes, self.feature[nodes]]), pairs])
        pairs = pairs[pairs[:, 0].argsort(kind="stable")]
        return pairs[:, 0], pairs[:, 1]

    def features_asked(self) -> list[int]:
        """Each once, the root's first."""
        return list(dict.fromkeys(self.readings()[1].tolist()))

    def branches(self, X: Floats, rows: Ints, nodes: Ints) -> Ints:
        """`Question.branches` for each of the rows at its node, none of them a leaf."""
        values = cells(X, rows, self.feature.take(nodes))
        branch = (values > self.threshold.take(nodes)).astype(np.int64)
        if len(blanks := np.isnan(values).nonzero()[0]):
            branch[blanks] = self.blank[nodes[blanks]]
        if self._others:
            is_nominal, keys, key_branch = self._category_index
            asked = (is_nominal.take(nodes) & ~np.isnan(values)).nonzero()[0]
            wanted = (nodes[asked] << _CODE_BITS) + values[asked].astype(np.int64)
            found = keys.searchsorted(wanted)
            branch[asked] = np.where(keys[found] == wanted, key_branch[found], NO_BRANCH)
            if is_nominal.sum() < len(self._others):
                self._ask_one_by_one(X, rows, nodes, branch)
        return branch

    def _ask_one_by_one(self, X: Floats, rows: Ints, nodes: Ints, branch: Ints) -> None:
        asked = (np.isnan(self.threshold) & ~self._category_index[0])[nodes].nonzero()[0]
        asked = asked[nodes[asked].argsort(kind="stable")]
        present, starts = np.unique(nodes[asked], return_index=True)
        for node, here in zip(present, np.split(asked, starts)[1:], strict=True):
            branch[here] = self.other[node].branches(X[rows[here]])

    @cached_property
    def _others(self) -> list[int]:
        return list((np.isnan(self.threshold) & (self.n_branches > 0)).nonzero()[0].tolist())

    @cached_property
    def _category_index(self) -> tuple[Array, Ints, Ints]:
        """Which nodes test categories, their sorted (node, category) keys, and the branches."""
        nominal = [node for node in self._others if isinstance(self.other[node], Categories)]
        keys, branches = [np.iinfo(np.int64).max], [NO_BRANCH]  # so that every search lands
        for node in nominal:
            branch_of = self.other[node].branch_of
            keys += [(node << _CODE_BITS) + code for code in branch_of]
            branches += branch_of.values()
        is_nominal = np.zeros(len(self), dtype=bool)
        is_nominal[nominal] = True
        order = np.argsort(keys)
        return is_nominal, np.array(keys)[order], np.array(branches)[order]


def cells(X: Floats, rows: Ints, features: Ints) -> Floats:
    """X[rows, features], by one flat index because that is faster."""
    if X.flags.c_contiguous:
        return np.asarray(X.take(rows * X.shape[1] + features))
    return np.asarray(X.T.take(features * X.shape[0] + rows))
