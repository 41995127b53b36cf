"""A light view of one node of a Tree."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from dtree.arrays import Floats
from dtree.tree.conditions import Condition, join_conditions, merge_conditions
from dtree.tree.linear import LinearModel
from dtree.tree.questions import Question
from dtree.tree.reasons import Reason
from dtree.wording import format_number, format_size

if TYPE_CHECKING:
    from dtree.tree.tree import Tree


@dataclass(frozen=True)
class Node:
    """One node of a Tree, for reading."""

    tree: "Tree"
    id: int

    @property
    def is_leaf(self) -> bool:
        return bool(self.tree.is_leaf[self.id])

    @property
    def question(self) -> Question | None:
        return self.tree.splits.question(self.id)

    @property
    def children(self) -> list["Node"]:
        first = int(self.tree.first_child[self.id])
        return [Node(self.tree, first + i) for i in range(self.tree.splits.n_branches[self.id])]

    @property
    def parent(self) -> "Node | None":
        return Node(self.tree, int(self.tree.parent[self.id])) if self.id else None

    @property
    def branch(self) -> int:
        """Which of its parent's branches leads here; 0 for the root."""
        return int(self.id - self.tree.first_child[self.tree.parent[self.id]]) if self.id else 0

    @property
    def lineage(self) -> list["Node"]:
        """The nodes from the root down to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    @property
    def path(self) -> tuple[int, ...]:
        """The branches from the root. Unlike the id, it survives cuts elsewhere in the tree."""
        return tuple(node.branch for node in self.lineage[1:])

    @property
    def condition(self) -> Condition | None:
        """What the branch that leads here says."""
        question = self.parent.question if self.parent else None
        return question.condition(self.branch) if question else None

    @property
    def rule(self) -> list[Condition]:
        """The conditions from the root to here, merged."""
        return merge_conditions(c for node in self.lineage if (c := node.condition))

    @property
    def rule_text(self) -> str:
        """ "outlook = sunny and humidity = high"; empty at the root."""
        return join_conditions(self.rule, self.tree.schema)

    @property
    def depth(self) -> int:
        return int(self.tree.depth[self.id])

    @property
    def n_rows(self) -> int:
        return int(self.tree.stats.n_rows[self.id])

    @property
    def weight(self) -> float:
        return float(self.tree.stats.weight[self.id]) / self.tree.training.scale

    @property
    def counts(self) -> Floats:
        """The weight of each class, class weights included."""
        value = np.asarray(self.tree.stats.value[self.id])
        return value / self.tree.training.scale if self.tree.schema.classes else value

    @property
    def size(self) -> str:
        """ "12 rows", or "weight 3.75". Class weights never count."""
        weight = self.tree.given.weight[self.id]
        return format_size(weight, self.n_rows, self.tree.training.weighted)

    @property
    def impurity(self) -> float:
        return float(self.tree.stats.impurity[self.id])

    @property
    def reason(self) -> Reason:
        return Reason(self.tree.reason[self.id])

    @property
    def model(self) -> LinearModel | None:
        """What answers at this leaf in place of `label`, if anything does."""
        models = self.tree.leaf_models
        return models.get(self.path) if models and self.is_leaf else None

    @property
    def label(self) -> str:
        """The prediction as text."""
        prediction, schema = self.tree.prediction[self.id], self.tree.schema
        if schema.classes:
            return str(schema.class_labels[prediction])
        return format_number(prediction, self.tree.digits_for(prediction, 6), comma="")
