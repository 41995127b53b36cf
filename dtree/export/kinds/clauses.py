"""Saving and exporting the questions that are made of clauses: rules and votes."""

from math import inf
from typing import Any

from dtree.export import fields
from dtree.export.kinds.base import Language, QuestionKind
from dtree.export.kinds.plain import CategoriesKind, ThresholdKind
from dtree.table.schema import Schema
from dtree.tree.clauses import Clause
from dtree.tree.conditions import OneOf
from dtree.tree.questions import OWN_WAY
from dtree.tree.rule_list import RuleApplies
from dtree.tree.vote import Vote, Voter

Saved = dict[str, Any]
_LARGEST = 2**31


class RuleKind(QuestionKind[RuleApplies]):
    name = "rule"

    def store(self, question: RuleApplies) -> Saved:
        return {
            "number": question.number,
            "conditions": [*map(_store, question.clauses)],
            "class": question.label,
            "default": question.default,
            "source": [*map(_store, question.source)],
        }

    def restore(self, saved: Saved, feature: int, blank: int, schema: Schema) -> RuleApplies:
        clauses, source = (_restore_all(saved, key, schema) for key in ("conditions", "source"))
        label, default = (_class(saved, key, schema) for key in ("class", "default"))
        return RuleApplies(
            fields.whole(saved, "number", 1, _LARGEST), clauses, label, default, source
        )

    def tests(self, question: RuleApplies, language: Language) -> list[str | None]:
        applies = language.all_of([_test(clause, language) for clause in question.clauses])
        return [applies, f"{language.points(applies, 1)} < 1"]


class VoteKind(QuestionKind[Vote]):
    name = "vote"

    def store(self, question: Vote) -> Saved:
        return {
            "voters": [_store(clause) | {"weight": weight} for clause, weight in question.voters],
            "positive": question.positive,
            "low": None if question.low == -inf else int(question.low),
            "high": None if question.high == inf else int(question.high),
        }

    def restore(self, saved: Saved, feature: int, blank: int, schema: Schema) -> Vote:
        clauses = _restore_all(saved, "voters", schema)
        weights = [fields.whole(voter, "weight", 1, _LARGEST) for voter in saved["voters"]]
        low, high = (
            absent
            if fields.get(saved, key, object) is None
            else float(fields.whole(saved, key, 0, _LARGEST))
            for key, absent in (("low", -inf), ("high", inf))
        )
        fields.require(low < high, "a vote's zones overlap")
        voters = tuple(map(Voter, clauses, weights))
        return Vote(voters, _class(saved, "positive", schema), low, high)

    def tests(self, question: Vote, language: Language) -> list[str | None]:
        score = " + ".join(
            language.points(_test(clause, language), weight) for clause, weight in question.voters
        )
        low, high, zones = f"{question.low:.0f}", f"{question.high:.0f}", question.zones
        between = [f"{score} > {low}"] * ("negative" in zones)
        between += [f"{score} < {high}"] * ("positive" in zones)
        tests = {
            "negative": f"{score} <= {low}",
            "undecided": language.all_of(between),
            "positive": f"{score} >= {high}",
        }
        return [tests[zone] for zone in zones]


def _test(clause: Clause, language: Language) -> str:
    if isinstance(clause, OneOf):
        return language.among(clause.feature, clause.codes)
    sign, bound = (">", clause.low) if clause.high == inf else ("<=", clause.high)
    return language.compare(clause.feature, sign, bound)


def _store(clause: Clause) -> Saved:
    """As the branch of a plain question. The Ranges of rules and votes have one bound."""
    if isinstance(clause, OneOf):
        return {"feature": int(clause.feature), "groups": [[*map(int, clause.codes)]]}
    above = clause.high == inf
    bound = clause.low if above else clause.high
    return {"feature": int(clause.feature), "threshold": float(bound), "above": above}


def _restore_all(saved: Saved, key: str, schema: Schema) -> tuple[Clause, ...]:
    items = fields.list_of(saved, key, dict)
    fields.require(items, f'"{key}" is empty')
    return tuple(_restore(item, schema) for item in items)


def _restore(saved: Saved, schema: Schema) -> Clause:
    feature = fields.whole(saved, "feature", 0, len(schema.features) - 1)
    is_nominal = schema.features[feature].is_nominal
    kind: QuestionKind[Any] = CategoriesKind() if is_nominal else ThresholdKind()
    question = kind.restore(saved, feature, OWN_WAY, schema)
    is_sound = question.n_branches == 1 if is_nominal else question.threshold < inf
    fields.require(is_sound, "a condition needs one set of categories or one threshold")
    clause: Clause = question.condition(0 if is_nominal else int(fields.get(saved, "above", bool)))
    return clause


def _class(saved: Saved, key: str, schema: Schema) -> int:
    return fields.whole(saved, key, 0, len(schema.classes) - 1)
