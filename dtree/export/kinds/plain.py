"""Saving and exporting thresholds and categories."""

from math import inf
from typing import Any

from dtree.export import fields
from dtree.export.kinds.base import Language, QuestionKind
from dtree.table.schema import Schema
from dtree.tree.questions import Categories, Threshold

FIRST_SECOND, LAST_SECOND = -62_135_596_800, 253_402_300_799  # of the years 1 and 9999


class ThresholdKind(QuestionKind[Threshold]):
    name = "threshold"

    def store(self, question: Threshold) -> dict[str, Any]:
        return {"threshold": None if question.threshold == inf else question.threshold}

    def restore(self, saved: dict[str, Any], feature: int, blank: int, schema: Schema) -> Threshold:
        column = schema.features[feature]
        fields.require(not column.is_nominal, "a threshold is put to a column of categories")
        if fields.get(saved, "threshold", object) is None:
            return Threshold(feature, inf, blank)
        bounds = (FIRST_SECOND, LAST_SECOND) if column.kind == "date" else (-inf, inf)
        return Threshold(feature, fields.number(saved, "threshold", *bounds), blank)

    def tests(self, question: Threshold, language: Language) -> list[str | None]:
        if question.threshold == inf:
            return [language.known(question.feature), None]
        return [language.compare(question.feature, s, question.threshold) for s in ("<=", ">")]


class CategoriesKind(QuestionKind[Categories]):
    name = "categories"

    def store(self, question: Categories) -> dict[str, Any]:
        return {"groups": [[int(code) for code in group] for group in question.groups]}

    def restore(
        self, saved: dict[str, Any], feature: int, blank: int, schema: Schema
    ) -> Categories:
        groups = fields.list_of(saved, "groups", list)
        codes = [code for group in groups for code in group]
        size = len(schema.features[feature].categories)
        known = all(type(code) is int and 0 <= code < size for code in codes)
        fields.require(known, "a branch names a category that its column lacks")
        fields.require(len(set(codes)) == len(codes), "a category has two branches")
        reached = all(group or branch == blank for branch, group in enumerate(groups))
        fields.require(reached, "a branch has no category")
        return Categories(feature, tuple(map(tuple, groups)), blank)

    def tests(self, question: Categories, language: Language) -> list[str | None]:
        return [language.among(question.feature, g) if g else None for g in question.groups]

    def no_branch(self, question: Categories, language: Language) -> str:
        return language.among(question.feature, tuple(sorted(question.branch_of)), negate=True)
