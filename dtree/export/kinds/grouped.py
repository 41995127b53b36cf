"""Saving and exporting the questions that have a branch per range or per named group."""

from math import inf
from typing import Any

import numpy as np

from dtree.export import fields
from dtree.export.kinds.base import Language, QuestionKind
from dtree.export.kinds.plain import FIRST_SECOND, LAST_SECOND, CategoriesKind
from dtree.table.schema import Schema
from dtree.tree.concepts import Concepts
from dtree.tree.intervals import Intervals
from dtree.tree.questions import Categories


class IntervalsKind(QuestionKind[Intervals]):
    name = "intervals"

    def store(self, question: Intervals) -> dict[str, Any]:
        return {"cuts": list(question.cuts)}

    def restore(self, saved: dict[str, Any], feature: int, blank: int, schema: Schema) -> Intervals:
        column, largest = schema.features[feature], float(np.finfo(np.float64).max)
        fields.require(not column.is_nominal, "ranges are put to a column of categories")
        bounds = (FIRST_SECOND, LAST_SECOND) if column.kind == "date" else (-largest, largest)
        cuts = fields.numbers(saved, "cuts", len(fields.get(saved, "cuts", list)), *bounds)
        fields.require(len(cuts) and (cuts[:-1] < cuts[1:]).all(), "ranges are not in order")
        fields.require(blank <= len(cuts) + 1, "blanks go to a branch that is not there")
        return Intervals(feature, tuple(cuts.tolist()), blank)

    def tests(self, question: Intervals, language: Language) -> list[str | None]:
        tests: list[str | None] = [None] * question.n_branches
        for branch, (low, high) in enumerate(question.spans):
            ends = [(sign, cut) for sign, cut in ((">", low), ("<=", high)) if abs(cut) < inf]
            sides = [language.compare(question.feature, *end) for end in ends]
            tests[branch] = language.all_of(sides) if len(sides) > 1 else sides[0]
        return tests


class ConceptsKind(CategoriesKind):
    name = "concepts"

    def store(self, question: Categories) -> dict[str, Any]:
        assert isinstance(question, Concepts)
        return {**super().store(question), "names": list(question.names)}

    def restore(self, saved: dict[str, Any], feature: int, blank: int, schema: Schema) -> Concepts:
        groups = super().restore(saved, feature, blank, schema).groups
        names = tuple(map(fields.restore_value, fields.list_of(saved, "names", str)))
        fields.require(len(names) == len(groups), "a branch has no name")
        return Concepts(feature, groups, blank, names=names)
