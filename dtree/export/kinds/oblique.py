"""Saving and exporting the questions of the oblique trees."""

from typing import Any

from dtree.export import fields
from dtree.export.kinds.base import Language, QuestionKind
from dtree.table.schema import Schema
from dtree.tree.hyperplane import Hyperplane, Terms
from dtree.tree.nearest_mean import NearestMean, Prototype


class Hyperplanes(QuestionKind[Hyperplane]):
    name = "hyperplane"

    def store(self, question: Hyperplane) -> dict[str, Any]:
        return {
            "features": list(question.features),
            "coefficients": [coefficient for _, coefficient in question.terms],
            "threshold": question.threshold,
        }

    def restore(
        self, saved: dict[str, Any], feature: int, blank: int, schema: Schema
    ) -> Hyperplane:
        features = _features(saved, feature, schema)
        coefficients = fields.numbers(saved, "coefficients", len(features)).tolist()
        terms = tuple(zip(features, coefficients, strict=True))
        return Hyperplane(feature, terms, fields.number(saved, "threshold"), blank)

    def tests(self, question: Hyperplane, language: Language) -> list[str | None]:
        total = _sum(question.terms, language)
        return [f"{total} {sign} {question.threshold!r}" for sign in ("<=", ">")]


class NearestMeans(QuestionKind[NearestMean]):
    name = "nearest mean"

    def store(self, question: NearestMean) -> dict[str, Any]:
        means = [p._asdict() | {"coefficients": list(p.coefficients)} for p in question.prototypes]
        return {"features": list(question.columns), "means": means}

    def restore(
        self, saved: dict[str, Any], feature: int, blank: int, schema: Schema
    ) -> NearestMean:
        features, means = _features(saved, feature, schema), fields.list_of(saved, "means", dict)
        prototypes = tuple(
            Prototype(
                fields.whole(mean, "position", 0, len(schema.classes) - 1),
                fields.whole(mean, "branch", 0, len(means) - 1),
                tuple(fields.numbers(mean, "coefficients", len(features)).tolist()),
                fields.number(mean, "offset"),
            )
            for mean in means
        )
        positions = {prototype.position for prototype in prototypes}
        fields.require(len(positions) == len(prototypes), "a class has two means")
        branches = {prototype.branch for prototype in prototypes}
        fields.require(branches and len(branches) > max(branches), "a branch has no class")
        return NearestMean(feature, features, prototypes, blank)

    def tests(self, question: NearestMean, language: Language) -> list[str | None]:
        nearness = [
            f"{_sum(question.terms(p), language)} {_signed(p.offset)}" for p in question.prototypes
        ]
        wins: list[list[str]] = [[] for _ in range(question.n_branches)]
        for i, own in enumerate(nearness):
            beats = [f"{own} > {earlier}" for earlier in nearness[:i]]
            beats += [f"{own} >= {later}" for later in nearness[i + 1 :]]
            wins[question.prototypes[i].branch].append(language.all_of(beats))
        return [language.either(ways) for ways in wins]


def _features(saved: dict[str, Any], feature: int, schema: Schema) -> tuple[int, ...]:
    features = tuple(fields.list_of(saved, "features", int))
    usable = feature in features and set(features) <= set(schema.numeric)
    fields.require(usable, "a sum names a column that is missing or holds categories")
    return features


def _signed(number: float) -> str:
    return f"{'-' if number < 0 else '+'} {abs(number)!r}"


def _sum(terms: Terms, language: Language) -> str:
    parts = [f"{_signed(factor)} * {language.number(feature)}" for feature, factor in terms]
    return " ".join(parts).removeprefix("+ ")
